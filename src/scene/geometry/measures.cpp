#include "scene/geometry/measures.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "scene/graph/tree.h"

namespace raywalk {
namespace {

using glm::dvec3;

// With more copied triangles than this, each mesh that repeats is welded on its own, and once.
constexpr std::size_t kMaxWeldedCopies = 1 << 22;

// Sorting needs less memory than a hash table, and no input makes it slow.
std::vector<Edge> weldedOpenEdges(std::span<const Submesh> submeshes) {
    std::vector<std::pair<vec3, std::uint32_t>> vertices;
    for (const Submesh& submesh : submeshes) {
        for (const vec3 own : submesh.mesh->triangles.empty() ? std::span<const vec3>() : submesh.mesh->positions) {
            const vec3 position = transformPoint(submesh.modelFromMesh, own);
            // No triangle uses one that is not finite.
            vertices.emplace_back(position * 0.0f == vec3(0) ? position : vec3(0), std::uint32_t(vertices.size()));
        }
    }
    std::ranges::sort(vertices, [](const auto& a, const auto& b) {
        return std::tie(a.first.x, a.first.y, a.first.z) < std::tie(b.first.x, b.first.y, b.first.z);
    });
    std::vector<std::uint32_t> welded(vertices.size());
    for (std::uint32_t place = 0, first = 0; place < vertices.size(); ++place) {
        if (vertices[place].first != vertices[first].first) first = place;
        welded[vertices[place].second] = first;
    }

    std::vector<std::uint64_t> edges;
    std::size_t offset = 0;
    for (const Submesh& submesh : submeshes) {
        for (const uvec3 own : submesh.mesh->triangles) {
            std::array corners{welded[offset + own.x], welded[offset + own.y], welded[offset + own.z]};
            std::ranges::sort(corners);
            const auto [a, b, c] = corners;
            if (a != b && b != c)
                edges.insert(edges.end(),
                             {std::uint64_t(a) << 32 | b, std::uint64_t(a) << 32 | c, std::uint64_t(b) << 32 | c});
        }
        if (!submesh.mesh->triangles.empty()) offset += submesh.mesh->positions.size();
    }
    std::ranges::sort(edges);
    std::vector<Edge> open;
    for (std::size_t i = 0; i < edges.size(); ++i) {
        if ((i > 0 && edges[i - 1] == edges[i]) || (i + 1 < edges.size() && edges[i + 1] == edges[i])) continue;
        open.push_back({vertices[edges[i] >> 32].first, vertices[std::uint32_t(edges[i])].first});
    }
    return open;
}

// Calls visit(edges, the matrix that takes them into the model).
template <typename Visit>
void visitOpenEdges(const Model& model, const Visit& visit) {
    std::map<const Mesh*, std::vector<mat4>> uses;
    std::size_t copies = 0;
    for (const Submesh& submesh : model.submeshes) {
        std::vector<mat4>& own = uses[submesh.mesh.get()];
        copies += own.empty() ? 0 : submesh.mesh->triangles.size();
        own.push_back(submesh.modelFromMesh);
    }
    std::vector<Submesh> together;
    for (const Submesh& submesh : model.submeshes) {
        std::vector<mat4>& own = uses[submesh.mesh.get()];
        if (copies <= kMaxWeldedCopies || own.size() == 1) {
            together.push_back(submesh);
        } else if (!own.empty()) {
            const std::vector<Edge> edges = weldedOpenEdges(std::array{Submesh{submesh.mesh}});
            for (const mat4& matrix : std::exchange(own, {})) visit(edges, matrix);
        }
    }
    visit(weldedOpenEdges(together), mat4(1));
}

// Of a mesh under a linear map. With the sum of its triangles' normals, the volume can be had about any point.
struct MeshSums {
    double area = 0;
    double volume = 0;
    dvec3 normals{0};
};

MeshSums sumsOf(const Mesh& mesh, const glm::dmat3& matrix) {
    MeshSums sums;
    for (const uvec3 corners : mesh.triangles) {
        const dvec3 a = matrix * dvec3(mesh.positions[corners.x]);
        const dvec3 normal =
            glm::cross(matrix * dvec3(mesh.positions[corners.y]) - a, matrix * dvec3(mesh.positions[corners.z]) - a);
        sums.area += glm::length(normal) / 2;
        sums.volume += glm::dot(a, normal) / 6;
        sums.normals += normal;
    }
    return sums;
}

class Measurer {
public:
    void add(const Model& model, const glm::dmat4& world) {
        const auto [edges, isNew] = openEdges_.try_emplace(&model);
        if (isNew)
            visitOpenEdges(model, [&count = edges->second](const auto& open, const mat4&) { count += open.size(); });
        total.openEdges += edges->second;
        const dvec3 center(world * glm::dvec4(model.bounds.empty() ? vec3(0) : model.bounds.center(), 1));
        double volume = 0;
        for (const Submesh& submesh : model.submeshes) {
            const glm::dmat4 matrix = world * glm::dmat4(submesh.modelFromMesh);
            const MeshSums sums = sumsUnder(*submesh.mesh, glm::dmat3(matrix));
            total.area += sums.area;
            const double own = sums.volume + glm::dot(dvec3(matrix[3]) - center, sums.normals) / 6;
            volume += glm::determinant(matrix) < 0 ? -own : own;
        }
        total.volume += std::abs(volume);
    }

    Measures total;

private:
    // Instances that are only turned and evenly scaled share one pass over their mesh.
    MeshSums sumsUnder(const Mesh& mesh, const glm::dmat3& matrix) {
        const glm::dmat3 gram = glm::transpose(matrix) * matrix;
        const double squared = gram[0][0];
        const glm::dmat3 excess = gram - glm::dmat3(squared);
        if (!(glm::length(excess[0]) + glm::length(excess[1]) + glm::length(excess[2]) < 1e-6 * squared))
            return sumsOf(mesh, matrix);
        const auto [own, isNew] = sums_.try_emplace(&mesh);
        if (isNew) own->second = sumsOf(mesh, glm::dmat3(1));
        const double determinant = glm::determinant(matrix);
        return {squared * own->second.area, determinant * own->second.volume,
                determinant / squared * (matrix * own->second.normals)};
    }

    std::map<const Model*, std::uint64_t> openEdges_;
    std::map<const Mesh*, MeshSums> sums_;
};

}  // namespace

std::vector<Edge> openEdges(const Model& model, std::size_t limit) {
    std::vector<Edge> all;
    visitOpenEdges(model, [&](const std::vector<Edge>& edges, const mat4& matrix) {
        for (const auto& [from, to] : std::span(edges).first(std::min(edges.size(), limit - all.size())))
            all.push_back({transformPoint(matrix, from), transformPoint(matrix, to)});
    });
    return all;
}

Measures measure(const Scene& scene) {
    Measurer measurer;
    forEachObject(scene.nodes, [&](std::size_t, const Node& object, const Transform& world) {
        const auto* use = std::get_if<ModelUse>(&object.shape);
        if (use != nullptr && !object.hidden) measurer.add(*use->model, world.matrix());
    });
    return measurer.total;
}

}  // namespace raywalk
