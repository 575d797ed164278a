#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "cpu/embree_scene.h"
#include "engine/truth/masked_scene.h"
#include "gpu/ray_caster.h"
#include "pack/geometry/geometry_packer.h"
#include "scene/scene.h"

namespace raywalk {

// Finds where a caller's own rays hit a scene's geometry.
class Intersector {
public:
    // Without a device, Embree does it.
    Intersector(Device* device, GpuOptions options) : device_(device), options_(std::move(options)) {}

    // Each rebuilds only what differs from the last. The first takes all geometry as solid. With `passesHoles`, rays
    // pass through the holes of masked materials, as the camera's do. `describes` allows cast() an `onSurface`.
    void setObjects(const Collection<Node>& objects);
    void setScene(const Scene& scene, bool passesHoles = true, bool describes = false);
    [[nodiscard]] const PackedGeometry& geometry() const { return masked_ ? masked_->geometry() : packed_.geometry; }

    // Few enough for one short submit.
    static constexpr std::size_t kMaxRays = 1 << 18;
    using RayAt = std::function<Segment(std::size_t)>;
    using OnHit = std::function<void(std::size_t, const shader::HitRecord&)>;
    using OnSurface = std::function<void(std::size_t, const HitSurface&)>;

    // Casts the rays from `first` to before `end`. Both functions are called on many threads, the second only for hits.
    // With `anyHit`, it is told nothing of them.
    void cast(std::size_t first, std::size_t end, bool anyHit, const RayAt& rayAt, const OnHit& onHit,
              const OnSurface& onSurface = {});

private:
    void castWithEmbree(std::size_t first, std::size_t end, bool anyHit, const RayAt& rayAt, const OnHit& onHit) const;

    Device* device_;
    GpuOptions options_;
    PackedScene packed_;
    GeometryPacker packer_;
    std::optional<Revision> revision_;
    std::optional<EmbreeScene> embree_;
    std::optional<RayCaster> caster_;
    std::vector<Segment> rays_;
    std::optional<MaskedScene> masked_;  // It takes the place of all that, where materials count.
    bool passesHoles_ = true;
};

}  // namespace raywalk
