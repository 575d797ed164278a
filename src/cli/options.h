#pragma once

#include "formats/load.h"
#include "gpu/gpu_renderer.h"
#include "image/compare.h"
#include "render/coverage.h"
#include "render/denoise/denoise.h"
#include "terminal/look.h"

namespace raywalk {

// What the flags change in a scene. An empty value leaves the file's own.
struct SceneFlags {
    std::optional<Size> size;
    std::optional<int> samples;
    std::optional<std::uint32_t> seed;
    std::optional<Sampling> sampling;
    std::optional<Integrator> integrator;
    std::optional<int> depth;
    std::optional<float> minWeight;
    std::optional<float> fireflyClamp;
    std::optional<ToneMap> toneMap;
    std::optional<float> exposureStops;
    std::optional<Show> show;
    bool denoise = false;
    std::optional<vec3> eye;
    std::optional<vec3> lookAt;
    std::optional<vec3> up;
    std::optional<float> fovDegrees;
    std::optional<MoveMode> moveMode;
    std::string environment;
    std::vector<std::string> assignments;
    CourseOptions course;
};

enum class BackendChoice { Auto, Vulkan, Cpu };

struct BackendFlags {
    BackendChoice choice = BackendChoice::Auto;
    std::string device;
    Traversal traversal = Traversal::Auto;
    std::filesystem::path shaderFolder;
};

struct FrameRange {
    int first = 0;
    std::optional<int> last;  // Inclusive; otherwise the last that there is.
};

struct BatchFlags {
    std::optional<double> seconds;
    std::optional<float> noise;
    Coverage coverage;
    bool writesPart = false;
    std::filesystem::path checkpoint;
    double checkpointSeconds = 60;
    bool resume = false;
    std::optional<FrameRange> frames;
    std::optional<int> turntableFrames;
    std::filesystem::path video;
};

struct DiffFlags {
    double maxMeanError = 1;
    double maxOutlierShare = 0.005;
    double minPsnr = 0;
    CompareOptions compare;
    std::filesystem::path references;
    std::filesystem::path html;
};

// Everything that a command line can say. Each command reads the part that its table entry offers.
struct Options {
    std::vector<std::string> inputs;
    std::filesystem::path output;
    std::filesystem::path sampleMap;
    std::filesystem::path stats;
    bool layers = false;
    Denoiser denoiser = Denoiser::Auto;
    bool json = false;
    bool quiet = false;
    std::optional<unsigned> threads;
    SceneFlags scene;
    BackendFlags backend;
    BatchFlags batch;
    DiffFlags diff;
    std::optional<double> targetFps;
    TerminalStyle style = TerminalStyle::Auto;
    std::optional<ColorDepth> colors;
    bool once = false;
    std::optional<ivec2> pixel;
    int sample = 0;
    bool tune = false;
};

}  // namespace raywalk
