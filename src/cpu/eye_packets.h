#pragma once

#include <array>

#include "cpu/surface_finder.h"

namespace raywalk {

// The eye rays of the pixels' first samples, which are traced in packets. A pixel always has the same neighbours in its
// packet, whichever of them are wanted, so that its hit is the same in a part as in the whole.
template <typename Kernel>
class EyePackets {
public:
    struct EyeSample {
        const shader::Sampler& rng;
        const shader::Ray& ray;
        const SceneHit& hit;
    };

    // With depth of field, neighbours' rays part.
    [[nodiscard]] static bool suit(const Kernel& kernel, const EmbreeScene& scene) {
        return scene.gainsByPackets() && kernel.frame.aperture == 0 &&
               shader::isFinite(kernel.frame.eye + kernel.frame.forward);
    }

    [[nodiscard]] EyeSample at(uvec2 pixel, SurfaceFinder<Kernel>& finder, const EmbreeScene& scene) {
        const std::uint32_t lane = pixel.x % EmbreeScene::kPacket;
        const uvec2 first(pixel.x - lane, pixel.y);
        if (first != first_) fill(first, finder, scene);
        return {samplers_[lane], rays_[lane], hits_[lane]};
    }

private:
    RW_FLATTEN [[gnu::noinline]] void fill(uvec2 first, SurfaceFinder<Kernel>& finder, const EmbreeScene& scene) {
        Kernel& kernel = finder.kernel;
        const std::uint32_t sample = kernel.frame.firstSample;
        std::array<Segment, EmbreeScene::kPacket> segments;
        for (std::uint32_t lane = 0; lane < segments.size(); ++lane) {
            const uvec2 pixel = first + uvec2(lane, 0);
            samplers_[lane] = kernel.samplerOfPixel(pixel, sample);
            new (&rays_[lane]) shader::Ray(kernel.firstRay(kernel.eyeRay(pixel, samplers_[lane], sample), 0));
            const shader::Ray& ray = rays_[lane];
            segments[lane] = shader::isFinite(ray.origin + ray.direction)
                                 ? finder.segmentOf(ray.origin, ray.direction, shader::kFar)
                                 : Segment{vec3(0), 0, {0, 0, 1}, 0};
        }
        scene.nearest(segments, kernel.cullsBackFaces(rays_[0]), hits_);
        first_ = first;
    }

    uvec2 first_{~0u};  // The leftmost pixel of the row of them that is held.
    std::array<shader::Sampler, EmbreeScene::kPacket> samplers_;
    std::array<shader::Ray, EmbreeScene::kPacket> rays_;
    std::array<SceneHit, EmbreeScene::kPacket> hits_;
};

}  // namespace raywalk
