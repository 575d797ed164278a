// A rigid object's points go back by one matrix. On a deformed one, the ray is cast again to find its triangle, and the
// same barycentrics give the point on that triangle as it was.
#include "engine/truth/point_motion.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

#include "core/error.h"
#include "core/parallel.h"
#include "engine/truth/intersector.h"
#include "pack/geometry/geometry_queries.h"
#include "pack/geometry/shape_frame.h"
#include "pack/kernel/encoding.h"
#include "scene/geometry/reshaping.h"
#include "scene/graph/tree.h"

namespace raywalk {
namespace {

constexpr std::size_t kPointsPerTask = 1 << 14;

// The corners, in the world, of each object's triangles by their numbers.
class TriangleCorners {
public:
    TriangleCorners(const PackedGeometry& geometry, std::size_t objectCount) : corners_(objectCount) {
        for (const BlasInstance& placed : geometry.blasInstances) {
            const shader::Instance& instance = geometry.instances[placed.instance];
            const mat4 world = matrixOf(instance.worldFromObject);
            const Blas& blas = geometry.blases[placed.blas];
            std::vector<std::optional<mat3>>& own = corners_[instance.object];
            for (std::uint32_t index = 0; index < blas.triangles.size(); ++index) {
                if (blas.triangles[index].isCollapsed()) continue;
                const BlasSpan& span = *(std::ranges::upper_bound(blas.spans, index, {}, &BlasSpan::first) - 1);
                const std::size_t number =
                    geometry.instanceSources[placed.instance].firstTriangle + span.numbers.of(index - span.first);
                uvec3 vertices = blas.triangles[index].corners;
                if (span.mirrored) std::swap(vertices.y, vertices.z);
                const auto at = [&](int corner) { return transformPoint(world, blas.positions[vertices[corner]]); };
                if (number >= own.size()) own.resize(number + 1);
                own[number] = mat3(at(0), at(1), at(2));
            }
        }
    }

    [[nodiscard]] std::optional<mat3> of(const HitPlace& place) const {
        const std::vector<std::optional<mat3>>& own = corners_[place.object];
        return place.triangle < own.size() ? own[place.triangle] : std::nullopt;
    }

private:
    std::vector<std::vector<std::optional<mat3>>> corners_;
};

bool haveSamePose(const ModelUse& first, const ModelUse& second) {
    return first.model == second.model && first.clip == second.clip && first.seconds == second.seconds &&
           first.parts == second.parts;
}

// Without its name and materials, and with nothing hidden.
Node bareObject(const Node& object, const Transform& world) {
    Node bare{.shape = object.shape, .transform = world};
    if (auto* use = std::get_if<ModelUse>(&bare.shape)) {
        use->materials.clear();
        for (PartOverride& edit : use->parts) edit = {.entry = edit.entry, .transform = edit.transform};
        std::erase_if(use->parts, [](const PartOverride& edit) { return edit.transform == Transform{}; });
    }
    return bare;
}

class MatchedObjects {
public:
    MatchedObjects(const NumberedNodes& now, const NumberedNodes& earlier) : motions_(now.nodes.size()) {
        std::unordered_map<std::uint32_t, Node> before;
        forEachObject(earlier.nodes, [&](std::size_t index, const Node& object, const Transform& world) {
            before.emplace(earlier.ids[index], bareObject(object, world));
        });
        forEachObject(now.nodes, [&](std::size_t index, const Node& object, const Transform& world) {
            const auto old = before.find(now.ids[index]);
            if (old != before.end() && !object.hidden && old->second.shape.index() == object.shape.index())
                motions_[index] = match(bareObject(object, world), old->second, old->first);
        });
    }

    [[nodiscard]] std::vector<vec3> motionOf(std::span<const SeenPoint> points) const {
        std::vector<vec3> motion(points.size());
        parallelRanges(points.size(), kPointsPerTask, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                const auto& [node, ray, distance] = points[i];
                if (node < motions_.size())
                    motion[i] = motions_[node].shift * glm::dvec4(ray.origin + distance * ray.direction, 1);
            }
        });
        if (!deformed_.empty()) followTriangles(points, motion);
        return motion;
    }

private:
    struct ObjectMotion {
        glm::dmat4 shift{0};  // Takes a point to its rigid motion.
        bool isDeformed = false;
    };

    ObjectMotion match(const Node& object, const Node& old, std::uint32_t id) {
        ObjectMotion motion;
        if (const auto* use = std::get_if<ModelUse>(&object.shape)) {
            const auto& oldUse = std::get<ModelUse>(old.shape);
            if (!haveSameTriangles(*use->model, *oldUse.model)) {
                if (!use->model->file.empty() || !oldUse.model->file.empty()) return motion;  // Another model.
                throw InputError(
                    fmt::format("node {} has other triangles in the other state of the scene, so it has no motion; add "
                                "the mesh as a new node",
                                id));
            }
            motion.isDeformed = !haveSamePose(*use, oldUse);
        }
        if (motion.isDeformed) {
            deformed_.push_back(object);
            undeformed_.push_back(old);
        }
        const auto frameOf = [](const Node& node) {
            return glm::dmat4(node.transform.matrix()) * glm::dmat4(shapeFrame(node.shape));
        };
        const glm::dmat4 frame = frameOf(object);
        if (frame != frameOf(old) && glm::determinant(frame) != 0)
            motion.shift = frameOf(old) * glm::inverse(frame) - glm::dmat4(1);
        return motion;
    }

    // Only a short stretch of each ray is cast, which passes what the renderer has seen through. On a silhouette
    // rounding may make it miss, so it is tried again a hair to each side.
    void followTriangles(std::span<const SeenPoint> points, std::span<vec3> motion) const {
        constexpr float kStretch = 2e-4f;  // How far before and behind the point is searched, relative to `size`.
        constexpr float kHair = 1e-5f;     // How far aside the ray goes, relative to `size`.
        Intersector intersector(nullptr, {});
        intersector.setObjects(deformed_);
        const TriangleCorners now(intersector.geometry(), deformed_.size());
        PackedGeometry geometry;
        GeometryPacker().update(geometry, undeformed_);
        const TriangleCorners before(geometry, undeformed_.size());

        std::vector<std::size_t> open;
        for (std::size_t i = 0; i < points.size(); ++i) {
            if (points[i].node < motions_.size() && motions_[points[i].node].isDeformed) open.push_back(i);
        }
        for (const vec2 side : {vec2(0), vec2(1, 1), vec2(-1, -1), vec2(1, -1), vec2(-1, 1)}) {
            const auto rayAt = [&](std::size_t index) {
                const auto& [node, ray, distance] = points[open[index]];
                const float size = distance + glm::length(ray.origin);
                const vec3 aside = shader::basisAround(ray.direction) * vec3(kHair * size * side, 0);
                return Segment{ray.origin + aside, std::max(distance - kStretch * size, 0.0f), ray.direction,
                               distance + kStretch * size};
            };
            intersector.cast(0, open.size(), false, rayAt, [&](std::size_t index, const shader::HitRecord& hit) {
                const std::size_t point = std::exchange(open[index], SIZE_MAX);
                const HitPlace place = placeOfHit(intersector.geometry(), hit);
                const std::optional<mat3> from = now.of(place);
                const std::optional<mat3> to = before.of(place);
                const vec2 weights = place.barycentrics;
                if (from && to) motion[point] = (*to - *from) * vec3(1 - weights.x - weights.y, weights);
            });
            std::erase(open, SIZE_MAX);
        }
    }

    std::vector<ObjectMotion> motions_;  // For each node.
    Collection<Node> deformed_;
    Collection<Node> undeformed_;  // The same objects, as they were.
};

}  // namespace

std::vector<vec3> pointMotion(const NumberedNodes& now, const NumberedNodes& earlier,
                              std::span<const SeenPoint> points) {
    return MatchedObjects(now, earlier).motionOf(points);
}

}  // namespace raywalk
