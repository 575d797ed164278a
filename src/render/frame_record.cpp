#include "render/frame_record.h"

#include <algorithm>
#include <bit>

#include "core/error.h"
#include "core/limits.h"

namespace raywalk {
namespace {

static_assert(std::uint32_t(Show::Color) == shader::kShowColor &&
              std::uint32_t(Show::SampleCount) == shader::kShowSampleCount);
static_assert(std::uint32_t(RayKind::Eye) == shader::kRayEye && std::uint32_t(RayKind::Shadow) == shader::kRayShadow);

constexpr int kMaxBlueNoiseSamples = 8;

// Columns and rows, as near to a square as the count allows.
uvec2 gridOf(int samples) {
    int rows = 1;
    for (int candidate = 1; candidate * candidate <= samples; ++candidate) {
        if (samples % candidate == 0) rows = candidate;
    }
    return {std::max(samples / rows, 1), rows};
}

}  // namespace

vec4 planeOf(const Section& section) {
    const vec3 normal = shader::unitOfAnySize(section.normal);
    return {normal, glm::dot(normal, section.point)};
}

shader::FrameRecord recordOf(const FrameParams& params) {
    using namespace shader;
    const Camera& camera = params.camera;
    const RenderSettings& settings = params.settings;
    const CameraAxes axes = cameraAxes(camera);
    const ScreenWindow window = cameraWindow(camera, settings.size);
    const bool corners = settings.sampling == Sampling::Corners;
    FrameRecord record{};
    record.eye = camera.eye;
    record.right = axes.right;
    record.up = axes.up;
    record.forward = axes.forward;
    record.aperture = camera.aperture;
    record.nearClip = std::max(camera.nearClip, 0.0f);
    record.focusDistance = std::max(camera.focusDistance, 1e-12f);
    record.windowStep =
        vec2(window.right - window.left, window.bottom - window.top) / vec2(settings.size.width, settings.size.height);
    record.windowOrigin =
        vec2(window.left, window.top) + (params.pixelShift() - (corners ? 0.5f : 0)) * record.windowStep;
    record.pixelWidth = std::sqrt(std::abs(record.windowStep.x * record.windowStep.y)) *
                        params.subpixel.value_or(FixedSubpixel{}).textureBlur;
    record.flags = (camera.projection == Projection::Parallel ? kFrameParallel : 0) |
                   (camera.lens == LensShape::Square ? kFrameSquareLens : 0) |
                   (camera.focus == FocusShape::Sphere ? kFrameSphereFocus : 0) |
                   (settings.clampSamples ? kFrameClampSamples : 0) |
                   (corners || params.subpixel ? kFrameCenterRays : 0) | (params.aovs.signals ? kFrameHasSignals : 0) |
                   (params.aovs.motion ? kFrameHasMotion : 0);
    if (params.subpixel && params.subpixel->advances) record.flags |= kFrameJitters;
    if (const Distortion* lens = camera.activeDistortion()) {
        record.lensNumerator = lens->numerator();
        record.lensDenominator = lens->denominator();
        record.lensTangential = lens->tangential();
        record.lensSkew = lens->skew;
        if (lens->kind == DistortionKind::Fisheye) record.flags |= kFrameFisheye | kFrameSphereFocus;
    }
    record.firstJitter = params.pixelShift();
    record.seed = settings.seed;
    record.occlusionReach = settings.occlusion;
    const int samples = params.isMoving() ? 1 : settings.samples;
    if ((params.isMoving() || rowOf(kIntegrators, settings.integrator).noisy) && samples <= kMaxBlueNoiseSamples)
        record.blueNoiseSamples = std::bit_ceil(unsigned(samples));
    record.firstSample = params.firstSample;
    record.depth = std::clamp(settings.depthFor(false), 1, limits::kDepth);
    record.show = std::uint32_t(settings.show);
    if (settings.section) record.section = planeOf(*settings.section);
    record.grid = settings.sampling == Sampling::Grid ? gridOf(settings.samples) : uvec2(0);
    record.minWeight = settings.minWeight;
    record.fireflyClamp = settings.fireflyClamp;
    record.tiling = FilmLayout(settings, params.subset).tiling();
    return record;
}

shader::FrameRecord recordOf(const FrameParams& params, const Packer& packer) {
    shader::FrameRecord record = recordOf(params);
    record.depth = std::clamp(params.settings.depthFor(packer.packed().features.glass), 1, limits::kDepth);
    const vec3 start = record.eye + record.nearClip * record.forward;
    record.eyeMedia = packer.mediaAround(start);
    if (params.camera.projection != Projection::Parallel) return record;
    // A parallel projection's rays start all over the picture, so a medium counts only if it holds the corners too.
    const vec2 size(params.settings.size.width, params.settings.size.height);
    for (const vec2 corner : {vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(1, 1)}) {
        const vec2 place = record.windowOrigin + corner * size * record.windowStep;
        if (record.eyeMedia != uvec2(0) &&
            packer.mediaAround(start + place.x * record.right + place.y * record.up) != record.eyeMedia)
            record.eyeMedia = uvec2(0);
    }
    return record;
}

shader::FrameFeatures frameFeaturesOf(const FrameParams& params) {
    const RenderSettings& settings = params.settings;
    const Show show = settings.show;
    const bool color = show == Show::Color;
    return {.lens = params.camera.aperture > 0,
            .panorama = params.camera.projection == Projection::Panorama,
            .distortion = params.camera.activeDistortion() != nullptr,
            .occlusion = settings.occlusion > 0 && settings.integrator == Integrator::Whitted,
            .section = settings.section.has_value(),
            .transparency = settings.tracksTransparency(),
            .blurredSky = color && settings.background == Background::Blurred,
            .shadowFloor = color && settings.floor,
            .grid = color && settings.overlays.grid,
            .headlight = color && settings.overlays.headlight,
            .wireframe = color && settings.overlays.wireframe,
            .backFaces = color && settings.overlays.backFaces,
            .variance = params.aovs.variance,
            .surfaceAovs = params.aovs.surface,
            .visibleSurface = color && params.aovs.visibleSurface,
            .points = params.aovs.points,
            .signals = params.aovs.signals,
            .motion = params.aovs.motion,
            .ids = params.aovs.ids,
            .views = show != Show::Color && show != Show::SampleCount,
            .residual = aovsOf(params).residual,
            .tiles = params.subset.shardCount > 1};
}

AovSet aovsOf(const FrameParams& params) {
    const RenderSettings& settings = params.settings;
    const int samples = settings.samples + (settings.adaptiveThreshold ? settings.adaptiveLimit : 0);
    AovSet aovs = params.aovs;
    aovs.residual = aovs.residual || float(samples) > shader::kUncompensatedSamples;
    aovs.transparency = settings.tracksTransparency();
    return aovs;
}

Film emptyFilm(const FrameParams& params) {
    Film film{.layout = FilmLayout(params.settings, params.subset)};
    for (const auto aov : kFilmAovs) {
        if (aovsOf(params).has(aov)) film.*aov = Image<vec4>(film.layout.size(), vec4(0));
    }
    return film;
}

void requireFilmOf(const FrameParams& params, const Film& film) {
    const FilmLayout layout(params.settings, params.subset);
    const auto fits = [&](auto aov) { return (film.*aov).size == (aovsOf(params).has(aov) ? layout.size() : Size{}); };
    if (film.layout != layout || !std::ranges::all_of(kFilmAovs, fits)) {
        throw InputError("the saved samples have another size or other AOVs than the picture");
    }
}

Rect clippedTo(Rect bounds, Rect region) {
    const ivec2 limit(bounds.x + bounds.width, bounds.y + bounds.height);
    const ivec2 low = glm::clamp(ivec2(region.x, region.y), ivec2(bounds.x, bounds.y), limit);
    const ivec2 high = glm::clamp(ivec2(region.x + region.width, region.y + region.height), low, limit);
    return {low.x, low.y, high.x - low.x, high.y - low.y};
}

RayTree rayTreeOf(std::span<const shader::RayLog> logs, vec3 color) {
    RayTree tree{.color = color, .truncated = logs.size() > shader::kMaxRayLogs};
    std::vector<int> lastAtDepth(limits::kDepth + 1, -1);
    for (const shader::RayLog& log : logs.first(std::min<std::size_t>(logs.size(), shader::kMaxRayLogs))) {
        const bool shadow = log.kind == shader::kRayShadow;
        // A ray through a blended surface, or one that a medium scatters again, has the depth of its parent.
        const int level = lastAtDepth.at(log.depth);
        const auto follows = [&](std::uint32_t kind) { return shader::childId(tree.rays[level].id, kind) == log.id; };
        const bool continues = level >= 0 && (follows(shader::kRayRefraction) || follows(shader::kRayDiffuse));
        const int parent = shadow || continues ? level : lastAtDepth.at(log.depth - 1);
        if (!shadow) lastAtDepth.at(log.depth) = int(tree.rays.size());
        tree.rays.push_back({.id = log.id,
                             .parent = parent,
                             .kind = RayKind(log.kind),
                             .depth = int(log.depth),
                             .origin = log.origin,
                             .direction = log.direction,
                             .hit = log.hit != 0,
                             .distance = log.distance > 0.5f * shader::kFar ? kInfinity : log.distance,
                             .object = int(log.object),
                             .material = int(log.material),
                             .light = int(log.light),
                             .normal = log.normal,
                             .iorBefore = log.iors.x,
                             .iorAfter = log.iors.y,
                             .weight = log.weight,
                             .contribution = log.contribution,
                             .scatteredAt = log.scatteredAt >= 0 ? std::optional(log.scatteredAt) : std::nullopt});
    }
    return tree;
}

}  // namespace raywalk
