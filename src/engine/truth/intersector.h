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

    // Each rebuilds only what differs from the last. The first takes all geometry as solid. With the second, rays pass
    // through the holes of masked materials, as the camera's do.
    void setObjects(const Collection<Node>& objects);
    void setScene(const Scene& scene);
    [[nodiscard]] const PackedGeometry& geometry() const { return masked_ ? masked_->geometry() : packed_.geometry; }

    // Few enough for one short submit.
    static constexpr std::size_t kMaxRays = 1 << 18;
    using RayAt = std::function<Segment(std::size_t)>;
    using OnHit = std::function<void(std::size_t, const shader::HitRecord&)>;

    // Casts the rays from `first` to before `end`. Both functions are called on many threads, the second only for hits.
    // With `anyHit`, it is told nothing of them.
    void cast(std::size_t first, std::size_t end, bool anyHit, const RayAt& rayAt, const OnHit& onHit);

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
    std::optional<MaskedScene> masked_;  // It takes the place of all that, for a scene with cut-outs.
};

}  // namespace raywalk
