#pragma once

#include <optional>

#include "core/math.h"
#include "core/named.h"
#include "scene/animation/clip.h"
#include "scene/parameters/parameter.h"

namespace raywalk {

enum class Integrator { Whitted, Path };

struct IntegratorRow : Named<Integrator> {
    const char* summary;
    bool noisy = false;  // Whether every pixel has noise, and not only soft shadows and blur.
    bool readsMinWeight = false;
    bool readsFireflyClamp = false;
};

inline constexpr auto kIntegrators = std::to_array<IntegratorRow>({
    {{Integrator::Whitted, "whitted", "Whitted"},
     "direct light, mirrors and glass",
     /*noisy=*/false,
     /*readsMinWeight=*/true,
     /*readsFireflyClamp=*/false},
    {{Integrator::Path, "path", "Path tracing"},
     "global illumination",
     /*noisy=*/true,
     /*readsMinWeight=*/false,
     /*readsFireflyClamp=*/true},
});

enum class Sampling {
    Sequence,  // The first sample is the pixel's centre, and the rest fill the pixel evenly.
    Corners,   // One ray per pixel corner; a pixel is the mean of its four.
    Grid,      // Batches of `samples` cells: their centres first, then a random point in each.
};

inline constexpr auto kSamplings = std::to_array<Named<Sampling>>({
    {Sampling::Sequence, "sequence"},
    {Sampling::Corners, "corners"},
    {Sampling::Grid, "grid"},
});

enum class ToneMap { None, Reinhard, Aces, Agx, Neutral };
inline constexpr auto kToneMaps = std::to_array<Named<ToneMap>>({
    {ToneMap::None, "none", "None"},
    {ToneMap::Reinhard, "reinhard", "Reinhard"},
    {ToneMap::Aces, "aces", "ACES"},
    {ToneMap::Agx, "agx", "AgX"},
    {ToneMap::Neutral, "neutral", "PBR Neutral"},
});

enum class Transfer { Srgb, Linear };
inline constexpr auto kTransfers = std::to_array<Named<Transfer>>({
    {Transfer::Srgb, "srgb", "sRGB"},
    {Transfer::Linear, "linear", "Linear"},
});

// What the picture shows.
enum class Show { Color, Normals, Depth, Albedo, Uvs, RayCount, TraversalCost, SampleCount };
inline constexpr auto kShows = std::to_array<Named<Show>>({
    {Show::Color, "color", "Colour"},
    {Show::Normals, "normals", "Normals"},
    {Show::Depth, "depth", "Depth"},
    {Show::Albedo, "albedo", "Albedo"},
    {Show::Uvs, "uvs", "UVs"},
    {Show::RayCount, "ray_count", "Ray count", "rays"},
    {Show::TraversalCost, "traversal_cost", "Traversal cost", "cost"},
    {Show::SampleCount, "sample_count", nullptr, "samples"},  // The window samples every pixel alike.
});

// How the Vulkan back end runs a sample: in one kernel, or in a kernel for each stage with queues between them.
enum class Scheduler { Auto, Megakernel, Wavefront };
inline constexpr auto kSchedulers = std::to_array<Named<Scheduler>>({
    {Scheduler::Auto, "auto", "Auto"},
    {Scheduler::Megakernel, "megakernel", "Megakernel"},
    {Scheduler::Wavefront, "wavefront", "Wavefront"},
});

// What is seen where a ray hits nothing, straight from the eye or through glass. It lights nothing.
enum class Background { Sky, Transparent, Blurred, Color, Checker };

inline constexpr auto kBackgrounds = std::to_array<Named<Background>>({
    {Background::Sky, "sky", "Sky"},
    {Background::Transparent, "transparent", "Transparent"},
    {Background::Blurred, "blurred", "Blurred sky"},
    {Background::Color, "color", "Colour"},
    {Background::Checker, "checker"},  // How the window and the terminal show a transparent one.
});

// Cuts away all that lies on the normal's side.
struct Section {
    vec3 point{0};
    vec3 normal{0, 1, 0};
    bool capped = false;

    [[nodiscard]] static const Parameters<Section>& parameters();
    bool operator==(const Section&) const = default;
};

// Ways to show a mesh's faults.
struct MeshOverlays {
    bool headlight = false;  // In place of all other light.
    bool wireframe = false;
    bool backFaces = false;
    bool openEdges = false;
    bool grid = false;

    bool operator==(const MeshOverlays&) const = default;
};

struct RowRange {
    int first = 0;
    int last = 0;  // Inclusive.

    bool operator==(const RowRange&) const = default;
};

// Each member has its row in settings.cpp.
struct RenderSettings {
    Size size{1280, 720};
    Integrator integrator = Integrator::Whitted;
    int samples = 16;
    Sampling sampling = Sampling::Sequence;
    // If set, a pixel takes another batch of `samples` while its largest channel's variance is above this
    // and it has fewer than adaptiveLimit samples.
    std::optional<float> adaptiveThreshold;
    int adaptiveLimit = 128;
    std::uint32_t seed = 0;
    std::optional<int> depth;      // The longest chain of rays, where the eye ray is 1. See depthFor().
    float minWeight = 1.0f / 512;  // Whitted rays that weigh less are dropped.
    float fireflyClamp = 0;        // The most that indirect light adds to a path's sample; 0 is unbiased.
    bool clampSamples = false;     // To 0..1, before they are averaged.
    std::optional<RowRange> rows;  // The other rows stay black.
    ToneMap toneMap = ToneMap::None;
    float exposureStops = 0;
    Transfer transfer = Transfer::Srgb;
    bool denoise = false;
    Show show = Show::Color;
    Scheduler scheduler = Scheduler::Auto;  // Unless the renderer was made for one.
    ClipTime clipTime;
    float shutter = 0;    // The fraction of a frame for which it is open.
    float occlusion = 0;  // The fraction of the scene's size within which things block Whitted's ambient light.
    bool guiding = true;
    bool caustics = true;
    Background background = Background::Sky;
    vec3 backgroundColor{1};  // As it is shown: neither exposed nor tone mapped.
    bool floor = false;       // Under the lowest object. It shows only its shadows.
    std::optional<Section> section;
    bool autoExposure = false;  // exposureStops then adds to what is metered.
    MeshOverlays overlays;
    float whiteBalanceKelvin = 6500;  // sRGB's own white, which changes nothing.

    // Each pane of glass takes two rays, and light goes round inside thick glass. Rays that fade end far sooner.
    [[nodiscard]] int depthFor(bool sceneHasGlass) const { return depth.value_or(sceneHasGlass ? 40 : 12); }

    // Whether the film keeps how much of the background shows.
    [[nodiscard]] bool tracksTransparency() const {
        return show == Show::Color && background != Background::Sky && background != Background::Blurred;
    }
    [[nodiscard]] bool hasAlpha() const { return show == Show::Color && background == Background::Transparent; }

    [[nodiscard]] static const Parameters<RenderSettings>& parameters();
    bool operator==(const RenderSettings&) const = default;
};

// The settings, with those of one kind taken from `source`.
[[nodiscard]] RenderSettings withSettingsOf(RenderSettings settings, const RenderSettings& source, Invalidates kind);

// Diffuse rays of the Whitted integrator, spread over the hemisphere.
struct IndirectRays {
    int count = 0;
    int numerator = 1;  // Each bounce sends count * numerator / denominator of them, rounded down.
    int denominator = 2;
    bool summed = false;  // The sum is not divided by the count.

    bool operator==(const IndirectRays&) const = default;
};

// Where ray tracers disagree about light itself. surroundingIor, nestedMedia, shadowTintOnce and filtersPatterns hold
// under every integrator, and the rest under Whitted's alone.
struct Rules {
    float surroundingIor = 1;
    bool nestedMedia = true;  // Rays remember what they are inside. If not, every surface borders surroundingIor.
    // A ray carries the product w of the mirror values it has met. Highlights and the next mirror are multiplied
    // by w, and both vanish once w * mirror is 0.01 or less.
    bool compoundingMirrors = false;
    bool criticalAngleShowsSky = false;  // In place of total internal reflection.
    bool shadowTintOnce = false;         // A sphere tints a shadow once, not at both crossings.
    bool clampLocalLight = false;        // A surface's own light is capped at 1 before fog and further rays.
    bool emittersLight = true;           // Emissive surfaces are area lights.
    bool filtersPatterns = true;         // Checkers, bricks and edges are averaged over a ray's footprint.
    IndirectRays indirect;

    // The tracers that have either of these rules also fog each surface's own light, and not the rays.
    [[nodiscard]] bool fogsEachSurface() const { return compoundingMirrors || clampLocalLight; }

    bool operator==(const Rules&) const = default;
};

}  // namespace raywalk
