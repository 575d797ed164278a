#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "cpu/embree_scene.h"

namespace raywalk {

// A point of a caster, and the area that its photon stands for.
struct PhotonTarget {
    vec3 position;
    vec3 normal;  // The geometric one, to either side.
    float errorBound = 0;
    float area = 0;
};

// A photon on a surface that gathers it.
struct Landing {
    vec3 position;
    vec3 normal;     // The geometric one, on the lit side.
    vec3 direction;  // Towards where it came from.
    vec3 flux;
};

// Follows photons from the lights by way of casters (shaders/caustics/claims.h). A photon starts at its first caster,
// where next-event estimation finds its light, so every kind of light is served and every photon is aimed.
// Any number of threads may use one.
class PhotonTracer {
public:
    PhotonTracer(const PackedScene& packed, const EmbreeScene& geometry, const shader::FrameRecord& frame,
                 shader::FrameFeatures wants);
    ~PhotonTracer();

    void trace(const PhotonTarget& target, shader::Sampler rng, std::vector<Landing>& landings) const;

    // The first place along an eye ray that gathers photons.
    [[nodiscard]] std::optional<vec3> seenThrough(uvec2 pixel, shader::Sampler rng) const;

private:
    class Walker;
    std::unique_ptr<const Walker> walker_;
};

}  // namespace raywalk
