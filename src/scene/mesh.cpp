#include "scene/mesh.h"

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
    if (zeros != vec3(0)) throw InputError("a mesh has a position that is not finite");
    return bounds;
}

}  // namespace

std::shared_ptr<const Model> makeModel(std::vector<ModelPart> parts, std::filesystem::path file) {
    Model model{.file = std::move(file), .parts = std::move(parts)};
    std::unordered_map<const Mesh*, Aabb> meshBounds;
    for (const ModelPart& part : model.parts) {
        const Mesh& mesh = *part.mesh;
        const auto [entry, isNew] = meshBounds.try_emplace(&mesh);
        if (isNew) {
            entry->second = validatedBounds(mesh);
            const std::uint32_t lastSlot = mesh.slots.empty() ? mesh.slot : std::ranges::max(mesh.slots);
            if (lastSlot >= limits::kMaterials)
                throw InputError(fmt::format("a slot is past the limit of {}", limits::kMaterials));
            model.slotCount = std::max(model.slotCount, lastSlot + 1);
        }
        model.bounds.add(transformBounds(part.modelFromPart, entry->second));
    }
    return std::make_shared<const Model>(std::move(model));
}

std::shared_ptr<const Model> makeModel(Mesh mesh, std::filesystem::path file) {
    return makeModel({ModelPart{std::make_shared<const Mesh>(std::move(mesh))}}, std::move(file));
}

}  // namespace raywalk
