#include "engine/truth/masked_scene.h"

#include <algorithm>

namespace raywalk {
namespace {

HitSurface describe(shader::Kernel& kernel, const shader::Surface& surface, const Segment& segment, float distance) {
    shader::Ray ray{};
    ray.origin = segment.origin;
    ray.direction = segment.direction;
    const shader::MaterialRecord& material = kernel.materialAt(surface.material);
    shader::Kernel::WaveValues waves{};
    shader::Shading shading = kernel.beginShading(material, surface, ray, distance, shader::Sampler{}, waves);
    kernel.finishShading(shading, material, surface, ray, distance, waves);
    return {surface.material, surface.uv, vec3(kernel.aovsOfHit(material, surface, shading, ray, distance).albedo)};
}

}  // namespace

bool MaskedScene::isNeededFor(const Scene& scene) {
    return std::ranges::any_of(scene.materials,
                               [](const Material& material) { return material.alphaMode == AlphaMode::Mask; });
}

void MaskedScene::update(const Scene& scene) {
    // Without what would add geometry of its own, such as the floor, or cost time, such as the sky.
    Scene bare = scene;
    bare.settings = {};
    bare.settings.clipTime = scene.settings.clipTime;
    bare.sky = {};
    packer_.update(bare);
    (embree_ ? *embree_ : embree_.emplace(packer_.packed())).update();
}

std::optional<shader::HitRecord> MaskedScene::nearest(shader::Kernel& kernel, Segment ray, bool passesHoles,
                                                      HitSurface* seen) const {
    const float start = ray.tMin;
    for (SceneSkippedSurface passed{shader::nothingSkipped()};;) {
        const SceneHit hit = embree_->nearest(ray, false, passed);
        if (hit.primitive == shader::kNone) return std::nullopt;
        const shader::Primitive primitive = embree_->primitiveOf(hit);
        const shader::Surface surface = kernel.surfaceAt(primitive, ray.origin, ray.direction, hit);
        const shader::MaterialRecord& material = kernel.materialAt(surface.material);
        if (!passesHoles || !shader::flagged(material.flags, shader::kMasked) ||
            kernel.texturedShading(material, surface, vec2(0)).alpha > 0) {
            if (seen != nullptr) *seen = describe(kernel, surface, ray, hit.distance);
            return kernel.hitRecordOf(primitive, ray.origin, ray.direction, hit);
        }
        passed = {shader::passedThrough(passed, hit, true), hit.blas};
        ray.tMin = std::max(start, shader::justBefore(passed));
    }
}

}  // namespace raywalk
