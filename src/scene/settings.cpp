#include "scene/settings.h"

#include <fmt/core.h>

namespace raywalk {
namespace {

using S = RenderSettings;

const char* integratorDescription() {
    static const std::string text = [] {
        std::string all;
        for (const IntegratorRow& row : kIntegrators)
            all += fmt::format("{}{} gives {}", all.empty() ? "The light transport: " : "; ", row.key, row.summary);
        return all + ".";
    }();
    return text.c_str();
}

}  // namespace

// clang-format off
const Parameters<Section>& Section::parameters() {
    static const Parameters<Section> rows{
        {"point", nullptr, &Section::point, Semantic::Point, "Any point on the plane."},
        {"normal", nullptr, &Section::normal, Semantic::Normal, "Towards what is cut away."},
        {"capped", nullptr, &Section::capped, Semantic::Switch, "Fills the cut of closed meshes and boxes, as in a plan."},
    };
    return rows;
}

// The window shows the rows in this order.
const Parameters<S>& RenderSettings::parameters() {
    constexpr auto kDisplay = Invalidates::Display;
    constexpr auto kStaging = Invalidates::Staging;
    static const Parameters<S> rows{
        {.key = "size", .member = &S::size,
         .description = "The picture's width and height in pixels; for term, in characters.",
         .flag = {"--size", "WxH"}},
        {.key = "background", .label = "Background", .member = {&S::background, kBackgrounds},
         .description = "What is seen behind the objects. It lights nothing.",
         .flag = {"--background", "sky|transparent|blurred|COLOUR"}, .invalidates = kStaging},
        {.key = "background_color", .label = "Its colour", .member = &S::backgroundColor, .semantic = Semantic::Color,
         .description = "The colour of the background \"color\", as it is shown.",
         .shownIf = [](const S& s) { return s.background == Background::Color; }, .invalidates = kDisplay},
        {.key = "floor", .label = "Floor", .member = &S::floor,
         .description = "Puts a floor under the lowest object, which shows only its shadows.",
         .flag = {"--floor"}, .invalidates = kStaging},
        {.key = "section", .label = "Section", .member = &S::section,
         .description = "Cuts away all that lies beyond a plane.",
         .flag = {"--section", "AXIS=PLACE"}, .invalidates = kStaging},

        {.key = "integrator", .label = "Integrator", .member = {&S::integrator, kIntegrators},
         .description = integratorDescription(),
         .flag = {"--integrator"}},
        {.key = "samples", .label = "Samples", .member = &S::samples,
         .description = "Samples for each pixel. A single one goes through the centre.",
         .range = {1, limits::kSamples}, .flag = {"--spp", "N"}},
        {.key = "sampling", .member = {&S::sampling, kSamplings},
         .description = "Where the samples lie in a pixel.",
         .flag = {"--sampling"}},
        {.key = "adaptive_threshold", .member = &S::adaptiveThreshold,
         .description = "If given, a pixel takes more batches of samples while its variance is above this."},
        {.key = "adaptive_limit", .member = &S::adaptiveLimit,
         .description = "The count of samples at which a pixel takes no further batch.",
         .range = {1, limits::kSamples}},
        {.key = "seed", .member = &S::seed,
         .description = "Chooses the random numbers. The same seed gives the same picture.",
         .range = {0, UINT32_MAX}, .flag = {"--seed", "N"}},
        {.key = "depth", .label = "Depth", .member = &S::depth,
         .description = "The longest chain of rays; the eye ray is 1. Unless set, it is 12, or 40 in a scene with glass.",
         .range = {1, limits::kDepth}, .flag = {"--depth", "N"}},
        {.key = "min_weight", .label = "Min weight", .member = &S::minWeight,
         .description = "Drops Whitted rays that weigh less; 0 drops none.",
         .shownIf = [](const S& s) { return rowOf(kIntegrators, s.integrator).readsMinWeight; },
         .range = {0, 1}, .storedRange = NumberRange{}, .flag = {"--min-weight", "W"}},
        {.key = "firefly_clamp", .label = "Firefly clamp", .member = &S::fireflyClamp,
         .description = "The most that indirect light adds to a path's sample; 0 is unbiased.",
         .shownIf = [](const S& s) { return rowOf(kIntegrators, s.integrator).readsFireflyClamp; },
         .range = kNotNegative, .storedRange = NumberRange{}, .flag = {"--clamp", "RADIANCE"}},
        {.key = "clamp_samples", .member = &S::clampSamples,
         .description = "Clamps samples to 0..1 before they are averaged."},
        {.key = "rows", .member = &S::rows,
         .description = "The first and last row to render; the others stay black."},
        {.key = "occlusion", .label = "Occlusion", .member = &S::occlusion,
         .description = "What lies within this distance blocks Whitted's ambient light; 0 is off.",
         .shownIf = [](const S& s) { return s.integrator == Integrator::Whitted; },
         .range = {0, 1}, .unit = "of the scene", .slider = {0, 1}},
        {.key = "guiding", .member = &S::guiding,
         .description = "Whether a long render of a still first learns where its paths should go."},
        {.key = "caustics", .label = "Caustics", .member = &S::caustics,
         .description = "Whether photons carry the light of lamps through glass and off mirrors.",
         .shownIf = [](const S& s) { return s.integrator == Integrator::Path; }, .invalidates = kStaging},
        {.key = "denoise", .label = "Denoise", .member = &S::denoise,
         .description = "Filters the noise out.",
         .flag = {"--denoise"}},

        {.key = "tonemap", .label = "Tone map", .member = {&S::toneMap, kToneMaps},
         .description = "How bright light is brought into range.",
         .flag = {"--tonemap"}, .invalidates = kDisplay},
        {.key = "auto_exposure", .label = "Auto exposure", .member = &S::autoExposure,
         .description = "Meters the light that falls on the view. The exposure adds to that.",
         .flag = {"--auto-exposure"}, .invalidates = kDisplay},
        {.key = "exposure", .label = "Exposure", .member = &S::exposureStops,
         .description = "Brightens or darkens; each stop doubles the light.",
         .range = {-60, 60}, .storedRange = NumberRange{-127, 127},  // Past that, the gain is no float.
         .unit = "stops", .slider = {-10, 10, 1}, .flag = {"--exposure", "STOPS"}, .invalidates = kDisplay},
        {.key = "white_balance", .label = "White balance", .member = &S::whiteBalanceKelvin,
         .description = "The colour temperature of the light that should look white, such as 3000 for a light bulb.",
         .range = {2000, 25'000}, .unit = "K", .slider = {2500, 10'000, 0},
         .flag = {"--white-balance", "KELVIN"}, .invalidates = kDisplay},
        {.key = "transfer", .label = "Transfer", .member = {&S::transfer, kTransfers},
         .description = "The transfer function of LDR output.",
         .invalidates = kDisplay},

        {.key = "shutter", .label = "Shutter", .member = &S::shutter,
         .description = "Motion blur: how long the shutter is open, such as 0.5. The window shows an instant.",
         .range = {0, 1}, .unit = "of a frame", .slider = {0, 1}, .flag = {"--shutter", "FRACTION"}},
        {.key = "show", .member = {&S::show, kShows},
         .description = "What the picture shows.",
         .flag = {"--show"}},
        {.key = "scheduler", .label = "Scheduler", .member = {&S::scheduler, kSchedulers},
         .description = "How Vulkan runs a sample; the picture is the same."},

        {.key = "headlight", .member = {&S::overlays, &MeshOverlays::headlight},
         .description = "Lights everything from the eye, and from nowhere else.",
         .flag = {"--headlight"}, .invalidates = kStaging},
        {.key = "wireframe", .member = {&S::overlays, &MeshOverlays::wireframe},
         .description = "Draws the triangles' edges.",
         .flag = {"--wireframe"}, .invalidates = kStaging},
        {.key = "back_faces", .member = {&S::overlays, &MeshOverlays::backFaces},
         .description = "Shows the backs of surfaces in blue.",
         .flag = {"--back-faces"}, .invalidates = kStaging},
        {.key = "open_edges", .member = {&S::overlays, &MeshOverlays::openEdges},
         .description = "Shows in red the edges that only one triangle has, up to 200,000 of a model.",
         .flag = {"--open-edges"}, .invalidates = kStaging},
        {.key = "grid", .member = {&S::overlays, &MeshOverlays::grid},
         .description = "Draws lines where the floor lies, a power of ten apart.",
         .flag = {"--grid"}, .invalidates = kStaging},
        {.key = "animation", .member = {&S::clipTime, &ClipTime::clip},
         .description = "The clip that poses the scene, counted from 0.",
         .range = {0, INT32_MAX}, .invalidates = kStaging},
        {.key = "at", .member = {&S::clipTime, &ClipTime::seconds},
         .description = "The time in that clip.",
         .range = kNotNegative, .unit = "seconds", .invalidates = kStaging},
    };
    return rows;
}
// clang-format on

RenderSettings withSettingsOf(RenderSettings settings, const RenderSettings& source, Invalidates kind) {
    for (const Parameter<S>& row : S::parameters()) {
        if (row.invalidates == kind) row.member.copy(settings, source);
    }
    return settings;
}

}  // namespace raywalk
