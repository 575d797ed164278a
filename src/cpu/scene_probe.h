#pragma once

#include <memory>
#include <optional>

#include "scene/scene.h"

namespace raywalk {

struct ProbeHit {
    float distance = 0;
    vec3 position{0};
    vec3 normal{0};  // Of the geometric surface, facing the ray.
    std::uint32_t object = 0;
    std::uint32_t material = 0;
    std::uint32_t triangle = 0;  // See HitPlace.
};

// Casts single rays at a scene's geometry, for picking and collisions. Both sides of everything are solid, unless the
// section plane cuts it away.
class SceneProbe {
public:
    SceneProbe();
    ~SceneProbe();
    SceneProbe(const SceneProbe&) = delete;
    SceneProbe& operator=(const SceneProbe&) = delete;

    // Rebuilds only what differs from the last scene.
    void setScene(const Scene& scene);
    [[nodiscard]] std::optional<ProbeHit> cast(vec3 origin, vec3 unitDirection, float reach = kInfinity) const;

    // Where the scene's floor would lie.
    [[nodiscard]] float floorHeight() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace raywalk
