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

    shader::Kernel::Guide guide{};  // Of the last sample.
    RayCounts rays;
    std::uint64_t badSamples = 0;
    std::vector<shader::RayLog>* logs = nullptr;  // If set, rays are added to it.

private:
    struct Contact {
        float distance;
        shader::Surface surface;
        const shader::MaterialRecord* material;
        shader::Shading shading;
    };

    [[nodiscard]] bool findContact(const shader::Ray& ray, Contact& contact);
    [[nodiscard]] vec3 shadowTint(const shader::Shadow& shadow);
    void whitted(const shader::Ray& ray);
    void path(const shader::Ray& ray);
    void missed(const shader::Ray& ray, vec3 light);
    [[nodiscard]] bool logging() const { return logs != nullptr && logs->size() <= shader::kMostRayLogs; }

    shader::Kernel kernel_;
    const EmbreeScene& scene_;
    shader::Dice dice_{};
    vec3 light_{};  // Of this sample, so far.
};

}  // namespace raywalk
