#include "formats/gltf/primitive.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include <fmt/core.h>

#include "formats/gltf/accessor.h"
#include "formats/gltf/draco_mesh.h"

namespace raywalk::gltf {
namespace {

std::vector<uvec3> assemble(std::span<const std::uint32_t> indices, int mode) {
    std::vector<uvec3> triangles;
    const std::size_t step = mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1;
    triangles.reserve(indices.size() / step);
    for (std::size_t at = 0; at + 2 < indices.size(); at += step) {
        uvec3 triangle(indices[at], indices[at + 1], indices[at + 2]);
        if (mode == TINYGLTF_MODE_TRIANGLE_STRIP && at % 2 == 1) std::swap(triangle.y, triangle.z);
        if (mode == TINYGLTF_MODE_TRIANGLE_FAN) triangle.x = indices[0];
        triangles.push_back(triangle);
    }
    return triangles;
}

class PrimitiveReader {
public:
    PrimitiveReader(const Document& document, const tinygltf::Primitive& primitive)
        : document_(document), primitive_(primitive) {
        if (const Extension extension(document, primitive.extensions, kDraco); extension) {
            draco_ = decodeDraco(document, primitive, extension);
        }
    }

    Mesh read(const Pose& pose) {
        readTriangles();
        readAttribute("POSITION", 3, mesh_.positions);
        readAttribute("NORMAL", 3, mesh_.normals);
        if (!mesh_.normals.empty()) readAttribute("TANGENT", 4, mesh_.tangents);
        readAttribute("TEXCOORD_0", 2, mesh_.uvs);
        readAttribute("TEXCOORD_1", 2, mesh_.secondUvs);
        readAttribute("COLOR_0", 3, mesh_.colors);
        for (std::size_t target = 0; target < std::min(primitive_.targets.size(), pose.morphWeights.size()); ++target) {
            const float weight = document_.number(pose.morphWeights[target]);
            if (weight == 0) continue;
            morph(primitive_.targets[target], "POSITION", weight, mesh_.positions);
            morph(primitive_.targets[target], "NORMAL", weight, mesh_.normals);
        }
        if (!pose.joints.empty()) skin(pose.joints);
        return std::move(mesh_);
    }

private:
    [[nodiscard]] std::optional<Accessor> attribute(const std::string& name, int least, int most) const {
        const auto index = primitive_.attributes.find(name);
        if (index == primitive_.attributes.end()) return std::nullopt;
        if (draco_ && draco_->attributes.contains(name)) {
            return Accessor(document_, index->second, least, most, draco_->attributes.at(name));
        }
        return Accessor(document_, index->second, least, most);
    }

    void readTriangles() {
        const std::size_t stored = draco_ ? draco_->vertexCount : attribute("POSITION", 3, 3)->count();
        std::vector<std::uint32_t> indices;
        if (draco_) {
            indices = std::move(draco_->indices);
        } else if (const auto accessor = attribute(kIndices, 1, 1)) {
            indices = accessor->indices();
        } else {
            indices.resize(stored);
            std::iota(indices.begin(), indices.end(), 0U);
        }
        if (indices.size() < 3) document_.fail("a Draco mesh has no triangle");
        if (const std::uint32_t largest = std::ranges::max(indices); largest >= stored) {
            document_.fail(fmt::format("a primitive uses vertex {}, but has {}, counted from 0", largest, stored));
        }
        // Many small primitives may index one large list of vertices. Each then takes only its own.
        if (stored > indices.size()) {
            used_ = indices;
            std::ranges::sort(used_);
            used_.erase(std::unique(used_.begin(), used_.end()), used_.end());
            for (std::uint32_t& index : indices) index = std::ranges::lower_bound(used_, index) - used_.begin();
        } else {
            used_.resize(stored);
            std::iota(used_.begin(), used_.end(), 0U);
        }
        mesh_.triangles = assemble(indices, draco_ ? TINYGLTF_MODE_TRIANGLES : primitive_.mode);
    }

    template <int Count>
    void readAttribute(const std::string& name, int least, std::vector<glm::vec<Count, float>>& values) const {
        const auto accessor = attribute(name, least, Count);
        if (!accessor) return;
        values.reserve(used_.size());
        for (const std::uint32_t vertex : used_) values.push_back(accessor->read(vertex, glm::vec<Count, float>(1)));
    }

    void morph(const std::map<std::string, int>& target, const std::string& name, float weight,
               std::vector<vec3>& values) const {
        if (!target.contains(name)) return;
        const Accessor shifts(document_, target.at(name), 3, 3);
        for (std::size_t vertex = 0; vertex < values.size(); ++vertex) {
            values[vertex] = document_.point(values[vertex] + weight * shifts.read(used_[vertex], vec3(0)));
        }
    }

    void skin(std::span<const mat4> joints) {
        std::vector<std::pair<Accessor, Accessor>> influences;
        for (int set = 0;; ++set) {
            auto indices = attribute(fmt::format("JOINTS_{}", set), 4, 4);
            auto weights = attribute(fmt::format("WEIGHTS_{}", set), 4, 4);
            if (!indices || !weights) break;
            influences.emplace_back(std::move(*indices), std::move(*weights));
        }
        for (std::size_t vertex = 0; vertex < used_.size(); ++vertex) {
            mat4 blend(0);
            for (const auto& [indices, weights] : influences) {
                const vec4 joint = indices.read(used_[vertex], vec4(0));
                const vec4 weight = weights.read(used_[vertex], vec4(0));
                for (int slot = 0; slot < 4; ++slot) {
                    if (weight[slot] == 0) continue;
                    if (joint[slot] < 0 || joint[slot] >= float(joints.size())) {
                        document_.fail(
                            fmt::format("a vertex uses joint {}, but its skin has {}", joint[slot], joints.size()));
                    }
                    blend += weight[slot] * joints[std::size_t(joint[slot])];
                }
            }
            if (blend[3][3] != 0) move(vertex, blend / blend[3][3]);
        }
    }

    void move(std::size_t vertex, const mat4& matrix) {
        const mat3 linear(matrix);
        mesh_.positions[vertex] = document_.point(transformPoint(matrix, mesh_.positions[vertex]));
        if (!mesh_.normals.empty() && glm::determinant(linear) != 0) {
            mesh_.normals[vertex] = document_.point(glm::transpose(glm::inverse(linear)) * mesh_.normals[vertex]);
        }
        if (!mesh_.tangents.empty()) {
            mesh_.tangents[vertex] =
                vec4(document_.point(linear * vec3(mesh_.tangents[vertex])), mesh_.tangents[vertex].w);
        }
    }

    const Document& document_;
    const tinygltf::Primitive& primitive_;
    std::optional<DracoMesh> draco_;
    std::vector<std::uint32_t> used_;  // For each vertex of the mesh, its element in the accessors.
    Mesh mesh_;
};

}  // namespace

std::size_t triangleCount(const Document& document, const tinygltf::Primitive& primitive) {
    if (primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN) {
        document.fail(fmt::format("a primitive has the mode {}; expected 0 to 6", primitive.mode));
    }
    if (primitive.mode < TINYGLTF_MODE_TRIANGLES || !primitive.attributes.contains("POSITION")) return 0;
    const int accessor = primitive.attributes.at(primitive.attributes.contains(kIndices) ? kIndices : "POSITION");
    const tinygltf::Accessor& source = document.item(document.model.accessors, accessor, "accessor");
    const std::size_t corners = source.count;
    // An accessor with no buffer view is all zeros, so nothing in the file would bound its count.
    constexpr std::size_t kMaxZeros = 65'536;
    const std::size_t replaced = source.sparse.isSparse ? std::size_t(source.sparse.count) : 0;
    if (source.bufferView < 0 && !primitive.extensions.contains(kDraco) && corners > replaced + kMaxZeros) {
        document.fail(fmt::format("accessor {} claims {} elements, but has no buffer view", accessor, corners));
    }
    if (corners < 3) return 0;
    return primitive.mode == TINYGLTF_MODE_TRIANGLES ? corners / 3 : corners - 2;
}

Mesh readPrimitive(const Document& document, const tinygltf::Primitive& primitive, const Pose& pose) {
    return PrimitiveReader(document, primitive).read(pose);
}

}  // namespace raywalk::gltf
