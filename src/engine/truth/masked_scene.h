#pragma once

#include <optional>

#include "cpu/embree_scene.h"
#include "pack/packer.h"
#include "scene/scene.h"

namespace raywalk {

// What a ray's hit looks like.
struct HitSurface {
    std::uint32_t material = 0;
    vec2 uv{0};
    vec3 albedo{0};
};

// A scene's geometry with its materials, for rays that must pass through the holes of cut-outs or tell what they hit.
// They are cast on the CPU, where the alpha test can follow each hit on any kind of shape.
class MaskedScene {
public:
    [[nodiscard]] static bool isNeededFor(const Scene& scene);

    // At the scene's own moment. Rebuilds only what differs from the last.
    void update(const Scene& scene);
    [[nodiscard]] const PackedGeometry& geometry() const { return packer_.packed().geometry; }

    // Each thread needs one of its own for nearest().
    [[nodiscard]] shader::Kernel kernel() const { return shader::Kernel(packer_.packed()); }
    [[nodiscard]] std::optional<shader::HitRecord> nearest(shader::Kernel& kernel, Segment ray, bool passesHoles,
                                                           HitSurface* seen) const;

private:
    Packer packer_;
    std::optional<EmbreeScene> embree_;
};

}  // namespace raywalk
