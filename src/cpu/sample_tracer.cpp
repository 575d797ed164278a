#include "cpu/sample_tracer.h"

namespace raywalk {

using shader::Ray;
using shader::Shadow;

// These are flattened, because the shared code passes large structs, of which inlining leaves only the used parts.
[[gnu::flatten]] vec3 SampleTracer::trace(uvec2 pixel, std::uint32_t sampleIndex) {
    dice_ = shader::diceFor(kernel_.shot.seed, pixel, sampleIndex);
    const Ray ray = kernel_.eyeRay(pixel, dice_, sampleIndex);
    guide = kernel_.guideOfMiss();
    if (kernel_.showsFirstHit()) {
        Contact contact;
        return findContact(ray, contact) ? kernel_.firstHitColor(guide) : vec3(0);
    }
    const std::uint64_t raysBefore = rays.traced();
    light_ = vec3(0);
    if (kernel_.wants(shader::kWantsPaths)) {
        path(ray);
    } else {
        whitted(ray);
    }
    if (!shader::isFinite(light_)) {
        ++badSamples;
        light_ = vec3(0);
    }
    return kernel_.sampleValue(light_, std::uint32_t(rays.traced() - raysBefore), 0);
}

// Each function adds the light that reaches the eye by way of its ray, that is, times the ray's weight. Returning it
// would be slower: GCC stores a vec3 as single floats and loads it as a pair, which stalls the processor.
[[gnu::flatten, gnu::noinline]] void SampleTracer::whitted(const Ray& ray) {
    Contact contact;
    if (!findContact(ray, contact)) return missed(ray, kernel_.whittedMiss(ray));
    const auto& [distance, surface, material, shading] = contact;
    const auto bounce = kernel_.bounceAt(*material, surface, shading, ray, distance, dice_);
    if (logging()) {
        logs->push_back(logOfHit(ray, bounce.unshaded + bounce.weight * bounce.ownLight, distance, surface,
                                 shading.normal, bounce.boundary.iors));
    }

    vec3 ownLight = bounce.ownLight;
    for (std::uint32_t source = 0; source < kernel_.whittedSourceCount(); ++source) {
        const Shadow shadow = kernel_.whittedShadow(*material, surface, shading, bounce, ray, source, dice_);
        if (!shadow.needed) continue;
        const vec3 tint = shadowTint(shadow);
        const vec3 lit = kernel_.withSource(ownLight, tint * shadow.light);
        if (logging()) logs->push_back(logOfShadow(ray, shadow, tint, bounce.weight * (lit - ownLight)));
        ownLight = lit;
    }

    light_ += bounce.unshaded + bounce.weight * ownLight;
    if (bounce.totalInternal) ++rays.totalInternal;
    if (bounce.reflects) whitted(bounce.reflection);
    if (bounce.refracts) whitted(bounce.refraction);
    for (std::uint32_t i = 0; i < bounce.indirectCount; ++i) {
        whitted(kernel_.indirectRay(bounce.indirect, i, dice_));
    }
}

[[gnu::flatten, gnu::noinline]] void SampleTracer::path(const Ray& ray) {
    Contact contact;
    if (!findContact(ray, contact)) return missed(ray, kernel_.pathMiss(ray));
    const auto& [distance, surface, material, shading] = contact;
    const auto step = kernel_.pathStepAt(*material, surface, shading, ray, distance, dice_);
    if (logging()) logs->push_back(logOfHit(ray, step.emitted, distance, surface, shading.normal, step.iors));

    light_ += step.emitted;
    if (step.shadow.needed) {
        const vec3 tint = shadowTint(step.shadow);
        if (logging()) logs->push_back(logOfShadow(ray, step.shadow, tint, tint * step.shadow.light));
        light_ += tint * step.shadow.light;
    }
    if (step.continues) path(step.next);
}

void SampleTracer::missed(const Ray& ray, vec3 light) {
    if (logging()) logs->push_back(logOfRay(ray, light));
    light_ += light;
}

bool SampleTracer::findContact(const Ray& ray, Contact& contact) {
    ++(ray.kind == shader::kRayEye          ? rays.eye
       : ray.kind == shader::kRayReflection ? rays.reflection
       : ray.kind == shader::kRayRefraction ? rays.refraction
                                            : rays.diffuse);
    // Embree must never see such a ray. The sky's light along it is no number either, and is counted as bad.
    if (!shader::isFinite(ray.origin + ray.direction)) return false;
    Segment segment{ray.origin, 0, ray.direction, shader::kFar};
    for (std::uint32_t layer = 0;; ++layer) {
        const shader::Hit hit = scene_.nearest(segment, cullsBackFaces(ray));
        if (hit.primitive == shader::kNone) return false;
        contact.distance = hit.distance;
        contact.surface = kernel_.describeHit(ray.origin, ray.direction, hit);
        contact.material = &kernel_.materialAt(contact.surface.material);
        contact.shading = kernel_.shadeHit(*contact.material, contact.surface, ray, hit.distance, dice_);
        if (!kernel_.slipsThrough(contact.shading.alpha, dice_, ray.id, layer)) break;
        segment.near = shader::justBeyond(hit.distance);
    }
    if (ray.kind == shader::kRayEye) {
        ++rays.eyeHits;
        if (kernel_.wants(shader::kWantsGuides | shader::kWantsViews))
            guide = kernel_.guideOfHit(*contact.material, contact.surface, contact.shading, contact.distance);
    }
    return true;
}

vec3 SampleTracer::shadowTint(const Shadow& shadow) {
    ++rays.shadow;
    Segment segment{shadow.origin, 0, shadow.direction, shadow.distance};
    const bool skipsBulbs = kernel_.has(shader::kHasShadowless) && !kernel_.isPhysical(shadow);
    if (!shader::isFinite(shadow.origin + shadow.direction) || !scene_.blocked(segment, skipsBulbs)) return vec3(1);
    if (!kernel_.shadowsCanPass()) return vec3(0);
    vec3 tint(1);
    while (shader::largest(tint) >= shader::Kernel::kFaintestTint) {
        const shader::Hit hit = scene_.nearest(segment, false);
        if (hit.primitive == shader::kNone) return tint;
        tint *= kernel_.shadowFilter(shadow, hit, hit.distance - segment.near);
        segment.near = shader::justBeyond(hit.distance);
    }
    return vec3(0);
}

}  // namespace raywalk
