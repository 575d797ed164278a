#include "gpu/gpu_renderer.h"

#include "core/stopwatch.h"
#include "gpu/denoise/frame_history.h"
#include "gpu/tone_mapper.h"
#include "gpu/trace/dispatcher.h"
#include "gpu/trace/shader_policy.h"
#include "pack/integrators.h"
#include "pack/packer.h"
#include "render/frame_record.h"

namespace raywalk {
namespace {

class ComputeRenderer final : public GpuRenderer {
public:
    ComputeRenderer(Device& device, const GpuOptions& options)
        : device_(device),
          options_(options),
          scene_(device, options),
          kernels_(device, scene_, options),
          policy_(kernels_, scene_, options.interactive),
          stream_(device, "rendering"),
          dispatcher_(device, kernels_, stream_),
          film_(device),
          toneMapper_(device),
          history_(device, film_, toneMapper_) {}

    ComputeRenderer(const ComputeRenderer&) = delete;
    ComputeRenderer& operator=(const ComputeRenderer&) = delete;
    ~ComputeRenderer() override { device_.waitIdle(); }

    void setScene(const Scene& scene) override {
        const Stopwatch clock;
        history_.forget();
        packer_.update(scene);
        upload();
        buildSeconds_ += clock.seconds();
    }

    void startFrame(const FrameParams& params) override {
        if (params.settings.show == Show::TraversalCost && scene_.hardwareBvh()) {
            throw InputError("ray queries do not report the traversal cost", Hint::UseComputeTraversal);
        }
        if (shader::usesPathTables(params.settings.integrator) && packer_.includePathTables()) upload();
        params_ = params;
        const bool grows = !film_.holds(params);
        if (grows) stream_.finish();
        try {
            film_.start(params);
        } catch (const DeviceMemoryError& error) {
            if (!scene_.fallBackToCompute(error)) throw;
            upload();
            film_.start(params);
        }
        history_.startFrame(params);
        for (std::uint32_t layer = 0; grows && layer < shader::kFilmLayerCount; ++layer) {
            kernels_.bindImage(shader::kBindFilm + layer, film_.image(layer).view());
        }
        kernels_.setConstants(packer_.packed().world, recordOf(params));
        workload_.reset();
    }

    void trace(Rect region, int samples) override {
        region = clippedTo(film_.bounds(), region);
        if (samples <= 0 || region.width == 0 || region.height == 0) return;
        const Workload& workload = frameWorkload();
        const Stopwatch clock;
        if (region != film_.bounds()) film_.clearIfStale();
        dispatcher_.trace(workload, {.region = region,
                                     .samples = samples,
                                     .wholeFilm = region == film_.bounds(),
                                     .emptyFilm = film_.isStale()});
        dispatcher_.settle();
        film_.markWritten();
        history_.filmChanged();
        traceSeconds_ += clock.seconds();
    }

    void trace(std::span<const PixelId> pixels, int samples) override {
        if (samples <= 0 || pixels.empty()) return;
        const Workload& workload = frameWorkload();
        const Stopwatch clock;
        film_.clearIfStale();
        dispatcher_.trace(workload, {.pixels = pixels, .samples = samples});
        dispatcher_.settle();
        history_.filmChanged();
        traceSeconds_ += clock.seconds();
    }

    Film readFilm() override { return film_.read(); }
    void writeFilm(const Film& film) override { film_.write(film); }

    RayTree traceTree(ivec2 pixel, int sample) override {
        shader::FrameRecord record = recordOf(params_);
        record.show = shader::kShowColor;
        kernels_.setConstants(packer_.packed().world, record);
        RayTree tree = dispatcher_.replay(workloadFor(replayKey()), pixel, sample);
        kernels_.setConstants(packer_.packed().world, recordOf(params_));
        return tree;
    }

    [[nodiscard]] Statistics statistics() const override {
        return {.backend = "vulkan",
                .device = device_.info().name,
                .traversal = scene_.hardwareBvh() ? "hardware" : "compute",
                .scheduler = rowOf(kSchedulers, scheduler()).key,
                .rays = dispatcher_.rays(),
                .badSamples = dispatcher_.badSamples(),
                .uploadedBytes = scene_.uploadedBytes(),
                .buildSeconds = buildSeconds_,
                .compileSeconds = kernels_.compileSeconds() + toneMapper_.compileSeconds() + history_.compileSeconds(),
                .traceSeconds = traceSeconds_,
                .deviceSeconds = stream_.deviceSeconds(),
                .longestSubmitSeconds = stream_.longestSubmitSeconds(),
                .laneUse = dispatcher_.laneUse()};
    }

    DisplayImage toneMap() override {
        film_.clearIfStale();
        return toneMapper_.toneMap(kernels_.compiler(), film_.image(DeviceFilm::Color).view(), params_.settings);
    }

    std::optional<DisplayImage> toneMapWithHistory(std::optional<Size> upscaled, double seconds) override {
        film_.clearIfStale();
        return history_.toneMap(kernels_.compiler(), upscaled, seconds);
    }

    double upscalingSecondsPerPixel() override { return history_.upscalingSecondsPerPixel(kernels_.compiler()); }

    bool prepare(Readiness readiness) override {
        if (kernels_.aheadIsReady()) {
            kernels_.finishAhead();
            workload_.reset();
        }
        if (!kernels_.compilingAhead() && hasFrame()) {
            if (const auto key = policy_.nextToPrepare(frameKey(), replayKey(), readiness)) kernels_.startAhead(*key);
        }
        return kernels_.compilingAhead().has_value();
    }

    [[nodiscard]] bool hasPreparedShader() const override { return kernels_.aheadIsReady(); }

    void reloadShaders() override {
        kernels_.reload(hasFrame() ? std::optional(frameKey()) : std::nullopt);
        toneMapper_.forgetShaders();
        history_.forgetShaders();
        workload_.reset();
    }

private:
    void upload() {
        workload_.reset();
        scene_.update(packer_.packed());
        kernels_.bindScene();
    }

    [[nodiscard]] bool hasFrame() const { return film_.image(DeviceFilm::Color).size().width > 0; }
    [[nodiscard]] Scheduler scheduler() const {
        return options_.scheduler == Scheduler::Auto ? kernels_.variant().scheduler : options_.scheduler;
    }

    [[nodiscard]] ShaderKey frameKey() const {
        const DeviceBvh* bvh = scene_.computeBvh();
        ShaderKey key{scheduler() == Scheduler::Wavefront ? Program::Wavefront : Program::Megakernel,
                      params_.settings.integrator, packer_.packed().features, frameFeaturesOf(params_),
                      bvh ? bvh->stacks() : StackSizes{}};
        key.frameFeatures.counts = options_.countRays;
        key.frameFeatures.lanes = options_.countRays && !(options_.interactive && device_.isSoftware());
        return key;
    }

    [[nodiscard]] ShaderKey replayKey() const {
        ShaderKey key = frameKey();
        key.frameFeatures = {.lens = key.frameFeatures.lens, .records = true};
        return key;
    }

    const Workload& frameWorkload() {
        if (!workload_) workload_ = workloadFor(frameKey());
        return *workload_;
    }

    Workload workloadFor(const ShaderKey& needed) {
        const ShaderKey key = policy_.shaderFor(needed);
        if (std::exchange(lastKernel_, key) != key) dispatcher_.forgetSpeed();
        return shader::visitIntegrator(key.integrator, [&]<typename Kernel>(std::type_identity<Kernel>) {
            Kernel kernel(packer_.packed());
            const std::uint32_t stackEntries = 1 + kernel.waitingRaysPerHit() * recordOf(params_).depth;
            kernel.has = key.features;
            return Workload{key, stackEntries, kernel.lightSampleCount()};
        });
    }

    Device& device_;
    GpuOptions options_;
    Packer packer_;
    DeviceScene scene_;
    Kernels kernels_;
    ShaderPolicy policy_;
    Stream stream_;
    Dispatcher dispatcher_;
    DeviceFilm film_;
    ToneMapper toneMapper_;
    FrameHistory history_;
    FrameParams params_;
    std::optional<Workload> workload_;
    ShaderKey lastKernel_;
    double buildSeconds_ = 0;
    double traceSeconds_ = 0;
};

}  // namespace

std::unique_ptr<GpuRenderer> makeGpuRenderer(Device& device, const GpuOptions& options) {
    return std::make_unique<ComputeRenderer>(device, options);
}

}  // namespace raywalk
