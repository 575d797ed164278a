#include "formats/gltf/primitive.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include <fmt/core.h>

#include "core/limits.h"
#include "formats/geometry/point_cloud.h"
#include "formats/gltf/accessor.h"
#include "formats/gltf/draco_mesh.h"
#include "formats/gltf/tangents.h"

namespace raywalk::gltf {
namespace {

constexpr int kPoints = 0;
constexpr int kTriangles = 4;  // The modes between are lines.
constexpr int kTriangleStrip = 5;
constexpr int kTriangleFan = 6;
constexpr std::string_view kDraco = "KHR_draco_mesh_compression";

int modeOf(const Property& primitive) {
    const int mode = primitive["mode"].integer(kTriangles);
    if (mode > kTriangleFan) primitive["mode"].fail(fmt::format("a primitive has the mode {}; expected 0 to 6", mode));
    return mode;
}

std::vector<uvec3> assemble(std::span<const std::uint32_t> indices, int mode) {
    std::vector<uvec3> triangles;
    const std::size_t step = mode == kTriangles ? 3 : 1;
    triangles.reserve(indices.size() / step);
    for (std::size_t at = 0; at + 2 < indices.size(); at += step) {
        uvec3 triangle(indices[at], indices[at + 1], indices[at + 2]);
        if (mode == kTriangleStrip && at % 2 == 1) std::swap(triangle.y, triangle.z);
        if (mode == kTriangleFan) triangle.x = indices[0];
        triangles.push_back(triangle);
    }
    return triangles;
}

class PrimitiveReader {
public:
    PrimitiveReader(const Document& document, const Property& primitive)
        : document_(document), primitive_(primitive), isPoints_(modeOf(primitive) == kPoints) {
        if (const Property extension = primitive.extension(kDraco)) {
            draco_ = decodeDraco(document, primitive, extension, isPoints_);
        }
    }

    PrimitiveMesh read(const Pose& pose) {
        readVertices();
        const std::vector<Property> targets = primitive_["targets"].items();
        for (std::size_t target = 0; target < std::min(targets.size(), pose.morphWeights.size()); ++target) {
            const float weight = pose.morphWeights[target];
            if (weight == 0) continue;
            morph(targets[target]["POSITION"], Affects::Shape, weight, mesh_.positions);
            morph(targets[target]["NORMAL"], Affects::Shading, weight, mesh_.normals);
            morph(targets[target]["TANGENT"], Affects::Shading, weight, mesh_.tangents);
        }
        if (!pose.joints.empty()) skin(pose.joints);
        if (isPoints_) makePointCloud(mesh_);
        return {std::move(mesh_), isMended_, hasLooseVertex_};
    }

    PrimitiveMesh readBound(const Pose& pose, bool morphs) {
        readVertices();
        Deformation deformation;
        for (const Property& source : primitive_["targets"].items()) {
            const std::size_t index = deformation.targets.size();
            MorphTarget& target = deformation.targets.emplace_back();
            if (!morphs && (index >= pose.morphWeights.size() || pose.morphWeights[index] == 0)) continue;
            target.positions = shifts(source["POSITION"], Affects::Shape);
            if (!mesh_.normals.empty()) target.normals = shifts(source["NORMAL"], Affects::Shading);
            if (!mesh_.tangents.empty()) target.tangents = shifts(source["TANGENT"], Affects::Shading);
        }
        if (!pose.joints.empty()) addInfluences(deformation, pose.joints.size());
        return {std::move(mesh_), isMended_, hasLooseVertex_, std::move(deformation)};
    }

private:
    enum class Affects { Shape, Shading };
    using InfluenceSets = std::vector<std::pair<Accessor, Accessor>>;

    void readVertices() {
        if (isPoints_) {
            choosePoints();
        } else {
            readTriangles();
        }
        isCorner_.resize(used_.size(), isPoints_);
        for (const uvec3& triangle : mesh_.triangles)
            isCorner_[triangle.x] = isCorner_[triangle.y] = isCorner_[triangle.z] = true;
        readAttribute("POSITION", Affects::Shape, mesh_.positions);
        if (!isPoints_) readAttribute("NORMAL", Affects::Shading, mesh_.normals);
        if (!mesh_.normals.empty()) readAttribute("TANGENT", Affects::Shading, mesh_.tangents);
        readAttribute("TEXCOORD_0", Affects::Shading, mesh_.uvs);
        readAttribute("TEXCOORD_1", Affects::Shading, mesh_.secondUvs);
        readAttribute("COLOR_0", Affects::Shading, mesh_.colors, vec4(1), 3);
        if (isMended_) fillMissingTangents(mesh_);
    }

    // A value that is not finite gives `standIn`, unless a triangle's shape depends on it.
    template <int Count>
    [[nodiscard]] glm::vec<Count, float> valueAt(const Accessor& accessor, std::size_t vertex, Affects affects,
                                                 glm::vec<Count, float> standIn) {
        if (affects == Affects::Shape && isCorner_[vertex]) return accessor.read(used_[vertex], standIn);
        const auto value = accessor.readIfFinite(used_[vertex], standIn);
        if (!value && isCorner_[vertex]) isMended_ = true;
        return value.value_or(standIn);
    }

    [[nodiscard]] std::optional<Accessor> attribute(std::string_view name, int minComponents, int maxComponents) const {
        const Property reference = primitive_["attributes"][name];
        if (!reference) return std::nullopt;
        const bool isCompressed = draco_ && draco_->attributes.contains(name);
        return Accessor(document_, reference, minComponents, maxComponents,
                        isCompressed ? draco_->attributes.find(name)->second : std::string_view());
    }

    [[nodiscard]] std::size_t storedVertices() const {
        return draco_ ? draco_->vertexCount : attribute("POSITION", 3, 3)->count();
    }

    [[nodiscard]] std::vector<std::uint32_t> readIndices() {
        const std::size_t stored = storedVertices();
        std::vector<std::uint32_t> indices;
        if (draco_ && !isPoints_) {
            indices = std::move(draco_->indices);
        } else if (const Property reference = primitive_["indices"]; reference && !draco_) {
            indices = Accessor(document_, reference, 1, 1).indices();
        } else {
            indices.resize(stored);
            std::iota(indices.begin(), indices.end(), 0U);
        }
        if (indices.size() < (isPoints_ ? 1 : 3))
            primitive_.fail(isPoints_ ? "a Draco cloud has no point" : "a Draco mesh has no triangle");
        if (const std::uint32_t largest = std::ranges::max(indices); largest >= stored) {
            primitive_.fail(fmt::format("a primitive uses vertex {}, but has {}, counted from 0", largest, stored));
        }
        return indices;
    }

    // Depth scans hold NaN where they saw nothing.
    void choosePoints() {
        used_ = readIndices();
        const Accessor positions = *attribute("POSITION", 3, 3);
        std::erase_if(used_, [&](std::uint32_t vertex) { return !positions.readIfFinite(vertex, vec3(0)); });
    }

    void readTriangles() {
        const std::size_t stored = storedVertices();
        std::vector<std::uint32_t> indices = readIndices();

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
        mesh_.triangles = assemble(indices, draco_ ? kTriangles : modeOf(primitive_));
    }

    template <int Count>
    void readAttribute(std::string_view name, Affects affects, std::vector<glm::vec<Count, float>>& values,
                       glm::vec<Count, float> standIn = glm::vec<Count, float>(0), int minComponents = Count) {
        const auto accessor = attribute(name, minComponents, Count);
        if (!accessor) return;
        values.reserve(used_.size());
        for (std::size_t vertex = 0; vertex < used_.size(); ++vertex) {
            values.push_back(valueAt(*accessor, vertex, affects, standIn));
        }
    }

    [[nodiscard]] std::vector<vec3> shifts(const Property& reference, Affects affects) {
        if (!reference) return {};
        const Accessor accessor(document_, reference, 3, 3);
        std::vector<vec3> values(used_.size());
        for (std::size_t vertex = 0; vertex < values.size(); ++vertex)
            values[vertex] = document_.point(valueAt(accessor, vertex, affects, vec3(0)));
        return values;
    }

    template <typename Vector>
    void morph(const Property& reference, Affects affects, float weight, std::vector<Vector>& values) {
        const std::vector<vec3> full = values.empty() ? std::vector<vec3>() : shifts(reference, affects);
        for (std::size_t vertex = 0; vertex < full.size(); ++vertex) {
            const vec3 moved = document_.point(vec3(values[vertex]) + weight * full[vertex]);
            for (int axis = 0; axis < 3; ++axis) values[vertex][axis] = moved[axis];
        }
    }

    [[nodiscard]] InfluenceSets influenceSets() const {
        InfluenceSets sets;
        while (true) {
            auto indices = attribute(fmt::format("JOINTS_{}", sets.size()), 4, 4);
            auto weights = attribute(fmt::format("WEIGHTS_{}", sets.size()), 4, 4);
            if (!indices || !weights) return sets;
            sets.emplace_back(std::move(*indices), std::move(*weights));
        }
    }

    // Calls visit(Influence) for each of the vertex's joints that has a weight, and returns the sum of the weights.
    template <typename Visit>
    float forEachInfluence(const InfluenceSets& sets, std::size_t vertex, std::size_t jointCount, const Visit& visit) {
        float total = 0;
        for (const auto& [indices, weights] : sets) {
            const vec4 joint = indices.read(used_[vertex], vec4(0));
            const vec4 weight = valueAt(weights, vertex, Affects::Shape, vec4(0));
            for (int slot = 0; slot < 4; ++slot) {
                if (weight[slot] == 0) continue;
                if (joint[slot] < 0 || joint[slot] >= float(jointCount))
                    primitive_.fail(
                        fmt::format("a vertex uses joint {}, but its skin has {}", joint[slot], jointCount));
                visit(Influence{std::uint32_t(joint[slot]), weight[slot]});
                total += weight[slot];
            }
        }
        if (total == 0 && isCorner_[vertex]) hasLooseVertex_ = true;
        return total;
    }

    void skin(std::span<const mat4> joints) {
        const InfluenceSets sets = influenceSets();
        for (std::size_t vertex = 0; vertex < used_.size(); ++vertex) {
            mat4 blend(0);
            forEachInfluence(sets, vertex, joints.size(),
                             [&](Influence each) { blend += each.weight * joints[each.joint]; });
            if (blend[3][3] != 0) move(vertex, blend / blend[3][3]);
        }
    }

    void addInfluences(Deformation& deformation, std::size_t jointCount) {
        const InfluenceSets sets = influenceSets();
        if (4 * sets.size() > limits::kInfluences)
            primitive_.fail(fmt::format("a vertex has too many joints; the limit is {}", limits::kInfluences));
        deformation.influencesPerVertex = std::uint32_t(4 * sets.size());
        deformation.influences.resize(used_.size() * deformation.influencesPerVertex);
        for (std::size_t vertex = 0; vertex < used_.size(); ++vertex) {
            const auto own = std::span(deformation.influences).subspan(vertex * 4 * sets.size(), 4 * sets.size());
            auto next = own.begin();
            const float total = forEachInfluence(sets, vertex, jointCount, [&](Influence each) { *next++ = each; });
            for (Influence& each : own) each.weight = total != 0 ? document_.number(each.weight / total) : 0;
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
    const Property& primitive_;
    bool isPoints_;
    std::optional<DracoMesh> draco_;
    std::vector<std::uint32_t> used_;  // For each vertex of the mesh, its element in the accessors.
    std::vector<bool> isCorner_;       // For each, whether it is drawn.
    Mesh mesh_;
    bool isMended_ = false;
    bool hasLooseVertex_ = false;
};

}  // namespace

bool isLines(const Property& primitive) {
    return modeOf(primitive) > kPoints && modeOf(primitive) < kTriangles;
}

bool isPoints(const Property& primitive) {
    return modeOf(primitive) == kPoints;
}

std::size_t primitiveCount(const Document& document, const Property& primitive) {
    const Property positions = primitive["attributes"]["POSITION"];
    if (isLines(primitive) || !positions) return 0;
    const int index = document.accessors.indexOf(primitive["indices"] ? primitive["indices"] : positions);
    const Property& accessor = document.accessors[index];
    const std::size_t corners = accessor.at("count").integer();
    // An accessor with no buffer view is all zeros, so nothing in the file would bound its count.
    constexpr std::size_t kMaxZeros = 65'536;
    const std::size_t replaced = accessor["sparse"]["count"].integer();
    if (!accessor["bufferView"] && !primitive.extension(kDraco) && corners > replaced + kMaxZeros) {
        accessor.fail(fmt::format("accessor {} claims {} elements, but has no buffer view", index, corners));
    }
    if (modeOf(primitive) == kPoints && corners > 0) return corners;
    if (corners < 3) return primitive.extension(kDraco) ? 1 : 0;  // Only decoding tells how many Draco has.
    return modeOf(primitive) == kTriangles ? corners / 3 : corners - 2;
}

PrimitiveMesh readPrimitive(const Document& document, const Property& primitive, const Pose& pose) {
    return PrimitiveReader(document, primitive).read(pose);
}

PrimitiveMesh readBoundPrimitive(const Document& document, const Property& primitive, const Pose& pose, bool morphs) {
    return PrimitiveReader(document, primitive).readBound(pose, morphs);
}

}  // namespace raywalk::gltf
