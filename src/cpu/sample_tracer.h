#pragma once

#include <optional>

#include "cpu/embree_scene.h"
#include "render/statistics.h"

namespace raywalk {

// Follows one sample's rays by plain recursion. One thread uses each.
class SampleTracer {
public:
    SampleTracer(const shader::Kernel& kernel, const EmbreeScene& scene) : kernel_(kernel), scene_(scene) {}

    // What goes on the film.
    [[nodiscard]] vec3 trace(uvec2 pixel, std::uint32_t sampleIndex);

    shader::Kernel::Aovs aovs{};  // Of the last sample.
    RayCounts rays;
    std::uint64_t badSamples = 0;
    std::vector<shader::RayLog>* logs = nullptr;  // If set, rays are added to it.

private:
    struct Interaction {
        float distance;
        shader::Surface surface;
        const shader::MaterialRecord* material;
        shader::Shading shading;
    };

    [[nodiscard]] bool findInteraction(const shader::Ray& ray, Interaction& interaction);
    [[nodiscard]] vec3 shadowTransmittance(const shader::ShadowRay& shadow);
    void whitted(const shader::Ray& ray);
    void path(const shader::Ray& ray);
    void missed(const shader::Ray& ray, vec3 light);
    [[nodiscard]] bool logging() const { return logs != nullptr && logs->size() <= shader::kMaxRayLogs; }

    shader::Kernel kernel_;
    const EmbreeScene& scene_;
    shader::Sampler rng_{};
    vec3 light_{};  // Of this sample, so far.
};

}  // namespace raywalk
