#pragma once

#include "core/stopwatch.h"
#include "engine/compare/comparison.h"
#include "engine/live/history_use.h"
#include "engine/live/inspection.h"
#include "engine/output/exposure_meter.h"
#include "gpu/gpu_renderer.h"
#include "render/frame_pacer.h"
#include "render/history/host_passes.h"

namespace raywalk {

enum class Backends { Vulkan, Cpu, Both };

struct TraceJob {
    std::shared_ptr<const Scene> scene;
    Backends backends = Backends::Vulkan;
    FrameParams params;  // At full size.
    FramePlan plan;
    int samples = 0;  // That the film has once the plan is done.
    HistoryOptions history;
    bool toneMaps = false;
    double toneMappingSeconds = kInfinity;
    bool reloadsShaders = false;
    std::optional<PrewarmSet> prepares;
    std::optional<InspectedSample> inspects;
};

struct TraceResult {
    // A job that tone maps gives one of the first two; for both back ends, the last three.
    std::optional<DisplayImage> image;
    Image8 picture;
    Image8 reference;
    JudgedDiff diff;
    bool unmapped = false;  // Its time ran out, so it gives none: an idle job that tone maps goes on.

    std::optional<Inspection> inspection;
    std::optional<std::string> shaderError;  // Of a reload, after which the old shaders did the job.
    std::vector<std::string> warnings;
    bool preparing = false;
    bool isNoisy = false;  // The frame has a signal to filter.
    Statistics statistics;
    // These leave out building, compiling and any wait for the screen.
    double traceSeconds = 0;
    double toneMapSeconds = 0;
    double overheadSeconds = 0;  // The host's part in a device's job.
    std::uint64_t rays = 0;
    // Set if frames overlap: the pixels, times samples, of the earlier frame that those figures are of. 0 if there is
    // none.
    std::optional<double> timedPixels;
};

// The frame that an inspection replays.
[[nodiscard]] FrameParams inspectedParams(const InspectedSample& inspected, RenderSettings settings);

// Both back ends, each made when first needed. Its jobs can take long, so it runs on a worker.
class Tracer {
public:
    // With `picturesOnHost`, no job gives a DisplayImage.
    Tracer(Device& device, GpuOptions options, bool picturesOnHost);

    // An inspection of another frame than the one in progress ends that one, so the plan must start anew.
    [[nodiscard]] TraceResult run(TraceJob job);
    // Between jobs: whether one that prepares would find a shader to take up.
    [[nodiscard]] bool hasPreparedShader() const;

private:
    // What a back end was last given.
    struct Slot {
        std::shared_ptr<const Scene> scene;
        std::optional<FrameParams> params;
        HistoryUse history;
        ClipTime clipTime;
    };

    GpuRenderer& gpu();
    void chooseTraversal(Show show);
    void expose(TraceJob& job);
    Renderer& rendererOf(const Slot& slot);
    Renderer& ready(Slot& slot, const std::shared_ptr<const Scene>& scene);
    // Hands over the scene, and starts the frame if the plan says so.
    Renderer& prepareFrame(Slot& slot, const TraceJob& job, const FrameParams& params, double affordablePixels);
    RayTree replay(Slot& slot, const TraceJob& job, int sample);
    Inspection inspect(const TraceJob& job);
    void runOnVulkan(const TraceJob& job, TraceResult& result);
    void runOnCpu(const TraceJob& job, TraceResult& result);

    Device& device_;
    GpuOptions options_;
    Traversal askedTraversal_;
    bool picturesOnHost_;
    std::vector<std::string> warnings_;
    std::unique_ptr<GpuRenderer> gpuRenderer_;
    std::unique_ptr<Renderer> cpuRenderer_;
    Slot vulkan_;
    Slot cpu_;
    HostPasses hostPasses_;
    ExposureMeter meter_;
    Stopwatch sinceMetered_;
    std::optional<float> meteredStops_;
    float shownStops_ = 0;
    double pixelsInFlight_ = 0;
};

}  // namespace raywalk
