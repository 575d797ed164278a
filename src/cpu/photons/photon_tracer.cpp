#include "cpu/photons/photon_tracer.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "cpu/surface_finder.h"

namespace raywalk {
namespace {

using shader::PathKernel;

constexpr std::uint32_t kMaxPhotonBounces = 32;
constexpr float kMaxNormalCorrection = 4;  // It has no bound where light grazes a facet.

// Only the groups of shaders/lights/light_table.h that hold focused light are sampled.
PathKernel focusedKernel(const PackedScene& packed, const shader::FrameRecord& frame, shader::FrameFeatures wants) {
    PathKernel kernel(packed, frame, wants);
    const bool hasEmitters = std::ranges::any_of(packed.materials.items(), [](const shader::MaterialRecord& material) {
        return shader::flagged(material.flags, shader::kFocusedEmitter);
    });
    vec3& pmfs = kernel.world.lightGroupPmfs;
    pmfs *= vec3(1, hasEmitters || kernel.usesLightTree(), kernel.world.sunCeiling > 0);
    pmfs /= std::max(pmfs.x + pmfs.y + pmfs.z, 1e-9f);
    return kernel;
}

}  // namespace

class PhotonTracer::Walker {
public:
    Walker(const PathKernel& kernel, const EmbreeScene& geometry) : finder_(kernel, geometry), geometry_(geometry) {}

    void trace(const PhotonTarget& target, shader::Sampler rng, std::vector<Landing>& landings) const {
        shader::Ray ray{};
        bool isOfLamp = false;
        if (!start(target, rng, ray, isOfLamp)) return;
        const float reach = 2 * glm::distance(ray.origin, target.position);
        const float firstFlux = shader::maxComponent(glm::abs(ray.throughput));
        Hit hit;
        for (std::uint32_t bounce = 0; bounce < kMaxPhotonBounces && find(ray, rng, hit); ++bounce) {
            const shader::MaterialRecord& material = *hit.material;
            // Something may touch the caster there, or have cut a hole in it.
            if (bounce == 0 && (hit.distance > reach || !kernel().isCaster(material, hit.surface))) return;
            const bool isClear =
                shader::flagged(material.flags, shader::kCaster | shader::kPane) && !hasDiffuseLobe(hit);
            if (bounce > 0 && !isClear)
                landings.push_back({hit.surface.position, hit.shading.faceNormal, -ray.direction, ray.throughput});
            if (isOfLamp && shader::flagged(material.flags, shader::kShadowless)) {
                ray.origin = kernel().offsetRayOrigin(hit.surface, hit.shading, ray.direction);
                ray.tMin = 0;
                continue;
            }
            const std::optional<float> gain = passOn(ray, hit, rng);
            if (!gain) return;
            ray.throughput *= *gain;
            // A photon that has become faint is not worth its rays. In water one is about half as bright as outside.
            const float survival = 4 * shader::maxComponent(glm::abs(ray.throughput)) / firstFlux;
            if (survival >= 1) continue;
            if (!(shader::get2D(rng, ray.id, shader::kDimLightKind).y < survival)) return;
            ray.throughput /= survival;
        }
    }

    [[nodiscard]] std::optional<vec3> seenThrough(uvec2 pixel, shader::Sampler rng) const {
        shader::Ray ray = kernel().eyeRay(pixel, rng, 1);
        Hit hit;
        for (std::uint32_t bounce = 0; bounce < kMaxPhotonBounces && find(ray, rng, hit); ++bounce) {
            if (!passOn(ray, hit, rng)) return hit.surface.position;
        }
        return std::nullopt;
    }

private:
    using Hit = SurfaceFinder<PathKernel>::Interaction;

    [[nodiscard]] PathKernel& kernel() const { return finder_.kernel; }

    [[nodiscard]] bool hasDiffuseLobe(const Hit& hit) const {
        const shader::PbrParameters& pbr = hit.shading.pbr;
        const bool isBlack = !kernel().isPbr(hit.material->flags) && hit.material->diffuseWeight == 0;
        return pbr.metallic < 1 && pbr.transmission < 1 && !isBlack;
    }

    // Leaves the ray as it arrives.
    RW_FLATTEN [[gnu::noinline]] bool find(shader::Ray& ray, shader::Sampler rng, Hit& hit) const {
        if (!finder_.find(ray, rng, hit)) return false;
        ray.throughput *= kernel().transmittanceToHit(*hit.material, hit.shading, ray, hit.distance);
        if (!kernel().has.volumes) return true;
        ray.throughput = hit.passage.throughput;
        ray.media = hit.passage.media;
        return true;
    }

    RW_FLATTEN [[gnu::noinline]] vec3 transmittanceOf(const shader::ShadowRay& shadow) const {
        return finder_.transmittanceOf(shadow);
    }

    // The bodies that a ray from here to the sky leaves without having entered them.
    [[nodiscard]] uvec2 mediaAround(vec3 point) const {
        constexpr vec3 kUp(0.31f, 0.87f, 0.38341f);
        std::array<std::uint32_t, 32> faces{};
        std::size_t count = 0;
        Segment segment{point, 0, kUp, shader::kFar};
        for (std::size_t step = 0; step < faces.size(); ++step) {
            const SceneHit hit = geometry_.nearest(segment, false);
            if (hit.primitive == shader::kNone) break;
            const shader::Surface surface = kernel().surfaceAt(geometry_.primitiveOf(hit), point, kUp, hit);
            if (kernel().materialAt(surface.material).medium != 0) faces[count++] = kernel().faceOf(surface, kUp);
            segment.tMin = hit.distance * 1.000002f;
        }
        uvec2 media(0);
        while (count > 0) {
            const std::uint32_t face = faces[--count];
            const std::uint32_t medium = kernel().materialAt(kernel().materialOfFace(face)).medium;
            media = kernel().mediaBeyondFace(media, medium, !kernel().entersAt(face));
        }
        return media;
    }

    // Makes the ray that meets the target from just before it.
    RW_FLATTEN bool start(const PhotonTarget& target, shader::Sampler rng, shader::Ray& ray, bool& isOfLamp) const {
        const float group = shader::get2D(rng, 0, shader::kDimLightKind).x;
        const auto source = kernel().sampleLight(target.position, vec4(0, 0, 0, 1), rng, 0, group);
        const float cosine = std::abs(glm::dot(source.direction, target.normal));
        const vec3 flux = source.light * (source.focus * cosine * target.area);
        if (flux == vec3(0) || cosine < 1e-3f || !shader::isFinite(flux)) return false;
        const float gap = 4 * target.errorBound / cosine;
        shader::ShadowRay shadow = kernel().shadowAlong(target.position + gap * source.direction, source, flux);
        shadow.distance = shadow.distance * 0.99999f - gap;
        kernel().aimThroughGlass(shadow, source, source.focus);
        shadow.stopsAtCasters = true;
        vec3 tint = transmittanceOf(shadow);
        if (tint == vec3(0)) return false;
        // Light from afar that has met nothing is in no medium.
        if (kernel().has.glass && kernel().world.nestedMedia != 0 && (shadow.distance < 1e15f || tint != vec3(1))) {
            shadow.media = mediaAround(shadow.origin);
            if (shadow.media.x != 0) tint = transmittanceOf(shadow);
        }
        ray = {.origin = shadow.origin, .direction = -source.direction, .throughput = flux * tint, .id = 1};
        ray.kind = shader::kRayDiffuse;
        ray.media = shadow.media;
        ray.bsdfPdf = 1;  // So that no face is culled.
        isOfLamp = !shadow.physical;
        return tint != vec3(0);
    }

    // Sends the ray on, unless its lobe is one that gathers photons. Returns the factor that turns the weight of an eye
    // ray into that of a photon (Veach 1997, chapter 5).
    RW_FLATTEN [[gnu::noinline]] std::optional<float> passOn(shader::Ray& ray, const Hit& hit,
                                                             shader::Sampler rng) const {
        using namespace shader;
        const MaterialRecord& material = *hit.material;
        const PbrParameters& pbr = hit.shading.pbr;
        const bool hasDeltaLobe = square(pbr.roughness) < kSmoothAlpha || pbr.clearcoat > 0 || pbr.transmission > 0;
        if (!hasDeltaLobe && !flagged(material.flags, kCaster)) return std::nullopt;
        const auto boundary = kernel().boundaryAt(material, hit.surface, hit.shading, ray, rng, true);
        const auto bsdf = kernel().makeBsdf(material, hit.shading, ray.direction, boundary.iors, true);
        const auto scattered =
            kernel().sampleBsdf(bsdf, get2D(rng, ray.id, kDimLobe), get2D(rng, ray.id, kDimDirection), vec3(0));
        const bool isSharp = scattered.pdf == 0 || kernel().passesOn(material, bsdf, scattered.reflects);
        if (!isSharp || !(maxComponent(scattered.weight) > 0)) return std::nullopt;

        const vec3 direction = unitOr(bsdf.basis * scattered.wi, hit.shading.faceNormal);
        const float shaded = bsdf.wo.z * std::abs(glm::dot(direction, hit.shading.faceNormal));
        const float actual = std::abs(glm::dot(ray.direction, hit.shading.faceNormal) * scattered.wi.z);
        float gain = std::min(shaded / std::max(actual, 1e-9f), kMaxNormalCorrection);
        // Eye rays carry radiance over the square of the index, which refraction leaves as it is.
        if (!scattered.reflects && !bsdf.glass.thin) gain /= square(bsdf.glass.eta);
        const Ray parent = ray;
        kernel().spawnPathRay(
            ray, parent, material, hit.surface, hit.shading, hit.distance, boundary, scattered, direction,
            parent.throughput * scattered.weight * (scattered.reflects ? vec3(1) : boundary.refractedWeight));
        ray.bsdfPdf = parent.bsdfPdf;
        return gain;
    }

    mutable SurfaceFinder<PathKernel> finder_;  // A kernel changes nothing, but its functions are not const.
    const EmbreeScene& geometry_;
};

PhotonTracer::PhotonTracer(const PackedScene& packed, const EmbreeScene& geometry, const shader::FrameRecord& frame,
                           shader::FrameFeatures wants)
    : walker_(std::make_unique<Walker>(focusedKernel(packed, frame, wants), geometry)) {}

PhotonTracer::~PhotonTracer() = default;

void PhotonTracer::trace(const PhotonTarget& target, shader::Sampler rng, std::vector<Landing>& landings) const {
    walker_->trace(target, rng, landings);
}

std::optional<vec3> PhotonTracer::seenThrough(uvec2 pixel, shader::Sampler rng) const {
    return walker_->seenThrough(pixel, rng);
}

}  // namespace raywalk
