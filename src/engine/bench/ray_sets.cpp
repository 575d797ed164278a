#include "engine/bench/ray_sets.h"

namespace raywalk {
namespace {

// As pixelOfJob() in shaders/trace/pixels.glsl.
std::vector<ivec2> pixelsByTile(Size size) {
    std::vector<ivec2> pixels;
    for (int top = 0; top < size.height; top += 8) {
        for (int left = 0; left < size.width; left += 8) {
            for (int lane = 0; lane < 64; ++lane) {
                const ivec2 pixel(left + ((lane & 3) | (lane >> 1 & 4)), top + ((lane >> 2 & 1) | lane >> 4 << 1));
                if (pixel.x < size.width && pixel.y < size.height) pixels.push_back(pixel);
            }
        }
    }
    return pixels;
}

}  // namespace

std::vector<RaySet> raySetsOf(const Scene& scene, const PackedScene& packed, const EmbreeScene& embree) {
    shader::Kernel kernel(packed);
    RaySet primary{"primary"};
    RaySet shadow{"shadow", true};
    RaySet diffuse{"diffuse"};
    for (const ivec2 pixel : pixelsByTile(scene.settings.size)) {
        const CameraRay eye = cameraRay(scene.camera, scene.settings.size, vec2(pixel) + 0.5f);
        primary.rays.push_back({eye.origin, 0, eye.direction, shader::kFar});
        const SceneHit hit = embree.nearest(primary.rays.back(), false);
        if (hit.primitive == shader::kNone) continue;

        const shader::Surface surface = kernel.surfaceAt(embree.primitiveOf(hit), eye.origin, eye.direction, hit);
        const shader::Sampler rng = shader::samplerFor(scene.settings.seed, uvec2(pixel), 0);
        const vec3 normal = glm::faceforward(surface.geometricNormal, eye.direction, surface.geometricNormal);
        const vec3 scattered =
            shader::basisAround(normal) * shader::sampleCosineHemisphere(shader::get2D(rng, 0, shader::kDimDirection));
        const shader::Shading flat{.faceNormal = normal};
        diffuse.rays.push_back({kernel.offsetRayOrigin(surface, flat, scattered), 0, scattered, shader::kFar});
        if (packed.world.punctualLightCount == 0) continue;
        const shader::ShadowRay towards =
            kernel.shadowTowards(surface, flat, kernel.samplePunctualLight(0, surface.position, rng, 0), vec3(1));
        shadow.rays.push_back({towards.origin, 0, towards.direction, towards.distance});
    }
    std::vector<RaySet> sets;
    for (RaySet* set : {&primary, &shadow, &diffuse}) {
        if (!set->rays.empty()) sets.push_back(std::move(*set));
    }
    return sets;
}

}  // namespace raywalk
