#include "scene/geometry/mesh.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "core/error.h"
#include "core/limits.h"

namespace raywalk {

namespace {

void validateLengths(const Mesh& mesh) {
    const auto require = [](const char* what, std::size_t count, std::size_t wanted) {
        if (count != 0 && count != wanted)
            throw InputError(fmt::format("a mesh has {} {}; expected {}", count, what, wanted));
    };
    require("normals", mesh.normals.size(), mesh.positions.size());
    require("tangents", mesh.tangents.size(), mesh.positions.size());
    require("texture coordinates", mesh.uvs.size(), mesh.positions.size());
    require("second texture coordinates", mesh.secondUvs.size(), mesh.positions.size());
    require("colours", mesh.colors.size(), mesh.positions.size());
    require("slots", mesh.slots.size(), mesh.triangles.size());
    require("radii", mesh.radii.size(), mesh.triangles.empty() ? mesh.positions.size() : 0);
}

Aabb validatedBounds(const Mesh& mesh) {
    validateLengths(mesh);
    Aabb bounds;
    vec3 zeros(0);
    for (const uvec3& triangle : mesh.triangles) {
        for (int corner = 0; corner < 3; ++corner) {
            if (triangle[corner] >= mesh.positions.size()) {
                throw InputError(fmt::format("a triangle uses vertex {}, but there are {}, counted from 0",
                                             triangle[corner], mesh.positions.size()));
            }
            bounds.add(mesh.positions[triangle[corner]]);
            zeros += 0.0f * mesh.positions[triangle[corner]];
        }
    }
    for (std::size_t point = 0; point < mesh.radii.size(); ++point) {
        if (mesh.radii[point] == 0) continue;
        const Aabb sphere = Aabb::around(mesh.positions[point], vec3(mesh.radii[point]));
        bounds.add(sphere);
        zeros += 0.0f * sphere.upper;
    }
    if (zeros != vec3(0)) throw InputError("a mesh has a position that is not finite");
    return bounds;
}

void validateNodeIndex(const Model& model, std::uint32_t node) {
    if (node < model.nodes.size()) return;
    throw InputError(fmt::format("node {} is used, but the model has {}, counted from 0", node, model.nodes.size()));
}

void validateTree(const Model& model) {
    // Each walk up ends at a node that an earlier one passed, or has met itself.
    std::vector<std::uint32_t> firstWalk(model.nodes.size(), kNoNode);
    for (std::uint32_t start = 0; start < model.nodes.size(); ++start) {
        for (std::uint32_t node = start; node != kNoNode; node = model.nodes[node].parent) {
            validateNodeIndex(model, node);
            if (firstWalk[node] == start) throw InputError(fmt::format("a model's node {} is its own ancestor", node));
            if (firstWalk[node] != kNoNode) break;
            firstWalk[node] = start;
        }
        const Transform& transform = model.nodes[start].transform;
        if (transform != Transform{} && transform.matrix() * 0.0f != mat4(0)) {
            throw InputError(fmt::format("a model's node {} has a transform that is not finite", start));
        }
    }
    for (const Submesh& submesh : model.submeshes) {
        if (submesh.node != kNoNode) validateNodeIndex(model, submesh.node);
    }
}

void validateRanges(const Model& model) {
    std::pair<std::uint32_t, std::size_t> end;  // The submesh and the triangle.
    for (const TriangleRange& range : model.ranges) {
        validateNodeIndex(model, range.node);
        if (std::pair(range.submesh, std::size_t(range.first)) < end) {
            throw InputError("a model's ranges of triangles overlap, or are out of order");
        }
        end = {range.submesh, std::size_t(range.first) + range.count};
        if (range.submesh >= model.submeshes.size() ||
            end.second > model.submeshes[range.submesh].mesh->triangles.size()) {
            throw InputError(fmt::format("a model's node {} names triangles that are not there", range.node));
        }
    }
}

}  // namespace

Mesh selectVertices(const Mesh& mesh, std::span<const std::uint32_t> vertices) {
    Mesh selected{.slot = mesh.slot, .singleSided = mesh.singleSided};
    const auto select = [&](auto list) {
        if ((mesh.*list).empty()) return;
        (selected.*list).reserve(vertices.size());
        for (const std::uint32_t vertex : vertices) (selected.*list).push_back((mesh.*list)[vertex]);
    };
    select(&Mesh::positions);
    select(&Mesh::normals);
    select(&Mesh::tangents);
    select(&Mesh::uvs);
    select(&Mesh::secondUvs);
    select(&Mesh::colors);
    select(&Mesh::radii);
    return selected;
}

std::shared_ptr<const Model> makeModel(std::vector<Submesh> submeshes, std::filesystem::path file,
                                       std::vector<ModelNode> nodes, std::vector<TriangleRange> ranges) {
    Model model{std::move(file), std::move(submeshes), std::move(nodes), std::move(ranges)};
    validateTree(model);
    validateRanges(model);
    std::unordered_map<const Mesh*, Aabb> meshBounds;
    std::size_t triangles = 0;
    for (Submesh& submesh : model.submeshes) {
        const Mesh& mesh = *submesh.mesh;
        const auto [entry, isNew] = meshBounds.try_emplace(&mesh);
        if (isNew) {
            entry->second = validatedBounds(mesh);
            const std::uint32_t lastSlot = mesh.slots.empty() ? mesh.slot : std::ranges::max(mesh.slots);
            if (lastSlot >= limits::kMaterials)
                throw InputError(fmt::format("a slot is past the limit of {}", limits::kMaterials));
            model.slotCount = std::max(model.slotCount, lastSlot + 1);
        }
        model.bounds.add(transformBounds(submesh.modelFromMesh, entry->second));
        submesh.meshBounds = entry->second;
        submesh.numbers = {std::uint32_t(std::min<std::size_t>(triangles, UINT32_MAX))};
        triangles += mesh.primitiveCount();
    }
    for (const TriangleRange& range : model.ranges) {
        const Mesh& mesh = *model.submeshes[range.submesh].mesh;
        Aabb& bounds = model.rangeBounds.emplace_back();
        for (const uvec3 corners : std::span(mesh.triangles).subspan(range.first, range.count))
            bounds.add(triangleBounds(mesh.positions[corners.x], mesh.positions[corners.y], mesh.positions[corners.z]));
    }
    return std::make_shared<const Model>(std::move(model));
}

std::shared_ptr<const Model> modelOfSubmeshes(std::vector<Submesh> submeshes) {
    for (Submesh& submesh : submeshes) submesh.node = kNoNode;
    Model model = *makeModel(submeshes);
    for (std::size_t submesh = 0; submesh < submeshes.size(); ++submesh)
        model.submeshes[submesh].numbers = std::move(submeshes[submesh].numbers);
    return std::make_shared<const Model>(std::move(model));
}

Submesh SubmeshCutter::cut(std::vector<std::uint32_t> triangles) {
    const Mesh& mesh = *part_.mesh;
    std::vector<std::uint32_t> vertices;
    std::vector<uvec3> corners(triangles.size());
    for (std::size_t i = 0; i < 3 * triangles.size(); ++i) {
        const std::uint32_t vertex = mesh.triangles[triangles[i / 3]][int(i % 3)];
        if (numbers_[vertex] == kUnused) {
            numbers_[vertex] = std::uint32_t(vertices.size());
            vertices.push_back(vertex);
        }
        corners[i / 3][int(i % 3)] = numbers_[vertex];
    }
    for (const std::uint32_t vertex : vertices) numbers_[vertex] = kUnused;
    Mesh piece = selectVertices(mesh, vertices);
    piece.triangles = std::move(corners);
    for (std::uint32_t& triangle : triangles) {
        if (!mesh.slots.empty()) piece.slots.push_back(mesh.slots[triangle]);
        triangle = part_.numbers.of(triangle) - part_.numbers.first;
    }
    return {.mesh = std::make_shared<const Mesh>(std::move(piece)),
            .modelFromMesh = part_.modelFromMesh,
            .numbers = {part_.numbers.first, std::make_shared<const std::vector<std::uint32_t>>(std::move(triangles))}};
}

std::shared_ptr<const Model> makeModel(Mesh mesh, std::filesystem::path file) {
    return makeModel({Submesh{std::make_shared<const Mesh>(std::move(mesh))}}, std::move(file));
}

}  // namespace raywalk
