#pragma once

#include <span>

#include "render/film.h"
#include "render/ray_tree.h"
#include "render/statistics.h"
#include "scene/scene.h"

namespace raywalk {

struct PackedScene;

class ResidentFilm;

// The time for which the shutter is open, about a frame's moment.
struct ShutterInterval {
    float seconds = 0;
    Camera opening;
    Camera closing;

    bool operator==(const ShutterInterval&) const = default;
};

// With fewer samples for each pixel, learning a guide costs more than it saves.
inline constexpr int kMinGuidedSamples = 32;

// What a frame is for, which decides the shortcuts that a renderer may take and the preparation that it may make.
enum class Purpose {
    Plain,           // It starts at once, and takes no shortcut.
    Still,           // It may first learn a guide for its paths.
    Probe,           // It is not shown, so the next frame's motion reaches back to the one before it.
    Moving,          // It gets a few samples, and then the next frame follows.
    MovingWithReuse  // As Moving, and it may reuse the light of the frames before it, which is biased.
};

// In place of samples that fill each pixel, for ground truth and for frames that are put together over time.
struct FixedSubpixel {
    vec2 shift{0};          // From the pixel's centre, for every ray.
    float textureBlur = 1;  // Textures are filtered for pixels of this many times the size.
    bool advances = false;  // Each further sample takes the next jitter, in all pixels alike.

    bool operator==(const FixedSubpixel&) const = default;
};

// One picture of the renderer's scene, which it poses at the settings' moment.
struct FrameParams {
    Camera camera;
    RenderSettings settings;
    AovSet aovs;
    Purpose purpose = Purpose::Plain;
    // Added to every sample's number. The viewer counts it up so that noise differs from frame to frame.
    std::uint32_t firstSample = 0;
    std::optional<FixedSubpixel> subpixel;
    FilmSubset subset;  // The film holds no other pixels.
    std::optional<ShutterInterval> shutter;
    // How many paths the picture should get, where a time or a noise level decides that, and not settings.samples.
    std::optional<double> expectedPaths;

    [[nodiscard]] bool isMoving() const { return purpose == Purpose::Moving || purpose == Purpose::MovingWithReuse; }
    [[nodiscard]] vec2 pixelShift() const { return subpixel ? subpixel->shift : vec2(0); }
    bool operator==(const FrameParams&) const = default;
};

// A back end. Calls return when their work is done, and throw DeviceError if the device fails.
// Any thread may call, but only one at a time.
class Renderer {
public:
    virtual ~Renderer() = default;

    // Takes everything but the camera and the settings, of which it reads those that stage the scene. Only
    // what differs from the last scene is packed again. The next call must be startFrame().
    virtual void setScene(const Scene& scene) = 0;

    // Empties the film. Cheap, unless the frame needs a shader that has not been compiled yet.
    virtual void startFrame(const FrameParams& params) = 0;

    // Adds that many samples to each of these pixels. A pixel may be listed once.
    virtual void trace(Rect region, int samples) = 0;
    virtual void trace(std::span<const PixelId> pixels, int samples) = 0;

    [[nodiscard]] virtual Film readFilm() = 0;
    // Gives the film, perhaps without a copy, and ends the frame.
    [[nodiscard]] virtual Film takeFilm() { return readFilm(); }
    // Takes a film that readFilm() gave for the same frame.
    virtual void writeFilm(const Film& film) = 0;
    // The film in its place, which is on the host or on a device. The other one is null.
    [[nodiscard]] virtual const Film* hostFilm() const { return nullptr; }
    [[nodiscard]] virtual ResidentFilm* residentFilm() { return nullptr; }

    // The first sample of a plain frame goes through each pixel's centre, and a renderer may keep its hit, which spares
    // ground truth a frame of its own. The film has `albedo`, `normalDepth` and `ids`, once every pixel has a sample.
    virtual void keepFirstHits(bool /*wanted*/) {}
    [[nodiscard]] virtual std::optional<Film> takeFirstHits() { return std::nullopt; }

    // Replays one sample of the frame, and leaves the film and the statistics as they are.
    [[nodiscard]] virtual RayTree traceTree(ivec2 pixel, int sample) = 0;

    // As the last frame posed it. It tells what the instances and indices in Film::ids stand for.
    [[nodiscard]] virtual const PackedScene& packedScene() const = 0;

    [[nodiscard]] virtual Statistics statistics() const = 0;
};

}  // namespace raywalk
