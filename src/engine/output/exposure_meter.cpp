#include "engine/output/exposure_meter.h"

#include <algorithm>

#include "cpu/cpu_renderer.h"

namespace raywalk {
namespace {

constexpr Size kMeterSize{32, 18};
constexpr Size kMeterZones{8, 6};  // Each is averaged first, as the logarithm of a noisy sample errs low.
constexpr int kMeterSamples = 8;
constexpr float kSkyWeight = 0.15f;  // Of a pixel of sky; a surface weighs 1 more.
constexpr float kSkyAlbedo = 0.6f;   // A sky is about as bright as a pale wall beneath it.
constexpr float kMinAlbedo = 0.08f;  // A darker surface shows mostly its gloss.
// What a white surface shows under the view's typical light: about what it does under the default sun and sky.
constexpr float kTypicalWhite = 0.65f;
constexpr float kBrightWhite = 1.2f;     // The most that white shows in the brightest quarter of the view.
constexpr float kBlackFraction = 0.02f;  // Of the mean. No exposure would show what is darker, so it is not metered.

FrameParams meteredFrame(const FrameParams& params) {
    const RenderSettings& own = params.settings;
    FrameParams frame{params.camera,
                      {.size = kMeterSize,
                       .integrator = own.integrator,
                       .samples = kMeterSamples,
                       .depth = own.depth,
                       .clipTime = own.clipTime,
                       .occlusion = own.occlusion,
                       .section = own.section,
                       .overlays = {.headlight = own.overlays.headlight}},
                      {.surface = true}};
    frame.camera.window = cameraWindow(params.camera, own.size);
    return frame;
}

// What a white surface would show in a pixel's place. Metering that, as an incident-light meter does, leaves white
// walls white and a black cat black.
float lightOnWhite(float light, vec4 albedoAov) {
    const float hit = albedoAov.w;
    const float surface = std::max(shader::luminance(vec3(albedoAov)) - (1 - hit), kMinAlbedo * hit);  // A miss is 1.
    return std::max(light, 0.0f) / (surface + kSkyAlbedo * (1 - hit));
}

// Of pairs of a value and its weight.
float weightedQuantile(std::vector<vec2> values, float fraction) {
    std::ranges::sort(values, {}, [](vec2 value) { return value.x; });
    float left = 0;
    for (const vec2 value : values) left += fraction * value.y;
    for (const vec2 value : values) {
        left -= value.y;
        if (left <= 0) return value.x;
    }
    return values.back().x;
}

// In eighths, so that machines which round differently get the same.
float roundedStops(float gain) {
    return std::clamp(std::round(8 * std::log2(gain)) / 8, -30.0f, 30.0f);
}

float meteredStops(const Film& film) {
    Image<vec2> zones(kMeterZones);  // Their light and their weight.
    vec2 whole(0);
    for (int y = 0; y < kMeterSize.height; ++y) {
        for (int x = 0; x < kMeterSize.width; ++x) {
            const float light = lightOnWhite(shader::luminance(vec3(film.color.at(x, y))), film.albedo.at(x, y));
            if (!(light > 0)) continue;
            const vec2 weighted = (kSkyWeight + film.albedo.at(x, y).w) * vec2(light, 1);
            zones.at(x * kMeterZones.width / kMeterSize.width, y * kMeterZones.height / kMeterSize.height) += weighted;
            whole += weighted;
        }
    }
    std::vector<vec2> lit;
    vec2 sums(0);
    for (const vec2 zone : zones.pixels) {
        if (!(zone.y > 0 && zone.x / zone.y > kBlackFraction * whole.x / whole.y)) continue;
        lit.emplace_back(zone.x / zone.y, zone.y);
        sums += zone.y * vec2(std::log2(zone.x / zone.y), 1);
    }
    if (lit.empty()) return 0;
    return roundedStops(
        std::min(kTypicalWhite / std::exp2(sums.x / sums.y), kBrightWhite / weightedQuantile(lit, 0.75f)));
}

Film meteredFilm(Renderer& renderer, const FrameParams& params) {
    renderer.startFrame(meteredFrame(params));
    renderer.trace({0, 0, kMeterSize.width, kMeterSize.height}, kMeterSamples);
    return renderer.takeFilm();
}

}  // namespace

float ExposureMeter::stopsFor(const Scene& scene, const FrameParams& params) {
    if (!params.settings.autoExposure || params.settings.show != Show::Color) return 0;
    if (!renderer_ || scene != scene_) {
        if (!renderer_) renderer_ = makeCpuRenderer();
        renderer_->setScene(scene);
        scene_ = scene;
    }
    return meteredStops(meteredFilm(*renderer_, params));
}

float stopsForOwnLights(Scene scene) {
    constexpr float kBurntOut = 3;        // Every tone map shows this as nearly white.
    constexpr float kFacingWhite = 0.9f;  // As under the default sun.
    const FrameParams params{scene.camera, {.size = scene.settings.size}};
    scene.settings = params.settings;
    scene.sky = {};
    const std::unique_ptr<Renderer> renderer = makeCpuRenderer();
    renderer->setScene(scene);
    const Film lit = meteredFilm(*renderer, params);
    scene.lights.clear();
    renderer->setScene(scene);
    const Film unlit = meteredFilm(*renderer, params);  // What glows by itself.

    std::vector<vec2> shown, onWhite;
    for (std::size_t pixel = 0; pixel < lit.color.pixels.size(); ++pixel) {
        const vec3 light(lit.color.pixels[pixel] - unlit.color.pixels[pixel]);
        const vec4 albedo = lit.albedo.pixels[pixel];
        if (!(albedo.w > 0 && shader::luminance(light) > 1e-3f)) continue;
        shown.emplace_back(shader::luminance(light) / albedo.w, albedo.w);
        const float surface = std::max(shader::luminance(vec3(albedo)) - (1 - albedo.w), kMinAlbedo * albedo.w);
        onWhite.emplace_back(shader::luminance(light) / surface, albedo.w);
    }
    if (shown.empty() || weightedQuantile(shown, 0.5f) < kBurntOut) return 0;
    return roundedStops(kFacingWhite / weightedQuantile(onWhite, 0.9f));
}

}  // namespace raywalk
