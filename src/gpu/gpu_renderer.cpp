#include "gpu/gpu_renderer.h"

#include "core/stopwatch.h"
#include "cpu/guide_trainer.h"
#include "cpu/photons/photon_mapper.h"
#include "gpu/denoise/device_passes.h"
#include "gpu/film_reader.h"
#include "gpu/tone_mapper.h"
#include "gpu/trace/dispatcher.h"
#include "gpu/trace/reuse_grid.h"
#include "gpu/trace/shader_policy.h"
#include "pack/kernel/integrators.h"
#include "pack/packer.h"
#include "render/frame_record.h"
#include "render/resident_film.h"
#include "render/shutter.h"
#include "render/tone_mapping.h"

namespace raywalk {
namespace {

class ComputeRenderer final : public GpuRenderer, private ResidentFilm {
public:
    ComputeRenderer(Device& device, const GpuOptions& options)
        : device_(device),
          options_(options),
          stream_(device, "rendering"),
          scene_(device, stream_, options),
          kernels_(device, scene_, options),
          policy_(kernels_, scene_, options.interactive),
          dispatcher_(device, kernels_, stream_),
          reuse_(device, kernels_, stream_),
          film_(device, stream_),
          passes_(device, stream_, kernels_.compiler()),
          toneMapper_(passes_),
          history_(passes_, film_, toneMapper_),
          reader_(device, passes_, film_, toneMapper_) {}

    ComputeRenderer(const ComputeRenderer&) = delete;
    ComputeRenderer& operator=(const ComputeRenderer&) = delete;
    ~ComputeRenderer() override { device_.waitIdle(); }

    void setScene(const Scene& scene) override {
        finish();
        const Stopwatch clock;
        moved_ = true;
        guide_.forget();
        reuse_.forget();
        packer_.update(scene);
        upload();
        scene_.shrinkStacks();
        buildSeconds_ += clock.seconds();
    }

    void startFrame(const FrameParams& params) override {
        if (params.settings.show == Show::TraversalCost && scene_.hardwareBvh()) {
            throw InputError("ray queries do not report the traversal cost", Hint::UseComputeTraversal);
        }
        dispatcher_.settle();
        if (shader::usesPathTables(params.settings.integrator) && packer_.includePathTables()) upload();
        if (packer_.trackMotion(params.aovs.motion)) upload();
        moved_ = pose(params.settings.clipTime) || moved_;
        if (guide_.update(packer_, params)) upload();
        if (params.settings.depth != params_.settings.depth ||
            params.settings.clipTime.clip != params_.settings.clipTime.clip)
            reuse_.forget();
        params_ = params;
        shutter_.startFrame(params);
        photons_.startFrame(params);
        const bool grows = !film_.holds(params);
        try {
            film_.start(params);
        } catch (const DeviceMemoryError& error) {
            if (!scene_.fallBackToCompute(error)) throw;
            upload();
            film_.start(params);
        }
        passes_.clear();
        for (std::uint32_t aov = 0; grows && aov < shader::kFilmAovCount; ++aov) {
            kernels_.bindImage(shader::kBindFilm + aov, film_.image(aov).view());
        }
        frame_ = recordOf(params, packer_);
        if (moved_) frame_.flags |= shader::kFrameMoved;
        if (params.purpose != Purpose::Probe) moved_ = false;
        if (params.purpose == Purpose::MovingWithReuse && canReuse())
            reuse_.startFrame(frame_, exposureGain(params.settings));
        kernels_.setConstants(packer_.packed().world, frame_);
        workload_.reset();
    }

    void trace(Rect region, int samples) override {
        shutter_.isOpen() ? shutter_.trace(region, samples, traceInstant()) : traceAndWait(requestFor(region, samples));
    }
    void trace(std::span<const PixelId> pixels, int samples) override {
        if (shutter_.isOpen()) return shutter_.trace(pixels, samples, traceInstant());
        traceAndWait({.pixels = pixels, .samples = samples});
    }
    void queueTrace(Rect region, int samples) override { record(requestFor(region, samples)); }

    void finish() override {
        dispatcher_.settle();
        stream_.finish();
    }

    Film readFilm() override {
        finish();
        return film_.read();
    }

    void writeFilm(const Film& film) override {
        finish();
        film_.write(film);
        shutter_.resume(film);
        photons_.resume(film);
    }

    ResidentFilm* residentFilm() override { return this; }

    RayTree traceTree(ivec2 pixel, int sample) override {
        finish();
        if (shutter_.isOpen()) moveTo(shutter_.instantOf(sample));
        if (photons_.prepareReplay(sample)) uploadPhotons();
        shader::FrameRecord record = frame_;
        record.show = shader::kShowColor;
        kernels_.setConstants(packer_.packed().world, record);
        RayTree tree = dispatcher_.replay(workloadFor(replayKey()), pixel, sample);
        kernels_.setConstants(packer_.packed().world, frame_);
        return tree;
    }

    [[nodiscard]] const PackedScene& packedScene() const override { return packer_.packed(); }
    [[nodiscard]] Statistics statistics() const override {
        return {.backend = "vulkan",
                .device = device_.info().name,
                .traversal = scene_.hardwareBvh() ? "hardware" : "compute",
                .scheduler = rowOf(kSchedulers, scheduler()).key,
                .rays = dispatcher_.rays(),
                .badSamples = dispatcher_.badSamples(),
                .uploadedBytes = scene_.uploadedBytes(),
                .buildSeconds = buildSeconds_,
                .compileSeconds = kernels_.compileSeconds() + passes_.compileSeconds(),
                .traceSeconds = dispatcher_.deviceSeconds() + hostTraceSeconds_,
                .deviceSeconds = stream_.deviceSeconds(),
                .longestSubmitSeconds = stream_.longestSubmitSeconds(),
                .laneUse = dispatcher_.laneUse(),
                .stateBytes = dispatcher_.stateBytes()};
    }

    [[nodiscard]] bool overlaps(const FrameParams& params) const override {
        return options_.overlapsFrames && params.isMoving();
    }

    [[nodiscard]] DeviceTimes times() const override {
        return {dispatcher_.deviceSeconds(), passes_.deviceSeconds(), stream_.waitedSeconds()};
    }

    void setDisplay(const RenderSettings& settings) override {
        params_.settings = withSettingsOf(params_.settings, settings, Invalidates::Display);
    }

    DisplayImage toneMap() override {
        return afterTracing([&] {
            toneMapper_.toneMap(film_.image(DeviceFilm::Color).view(), film_.image(DeviceFilm::Transparency).view(),
                                params_.settings);
            return toneMapper_.display();
        });
    }

    std::optional<DisplayImage> runPasses(const PicturePasses& passes, double seconds) override {
        return afterTracing([&] { return history_.record(passes, seconds); });
    }

    void runPasses(std::span<const Pass> passes) override {
        afterTracing([&] { return history_.record(passes), true; });
    }

    double upscalingSecondsPerPixel() override { return history_.upscalingSecondsPerPixel(); }

    bool prepare(PrewarmSet prewarm) override {
        finish();
        if (kernels_.aheadIsReady()) {
            kernels_.finishAhead();
            workload_.reset();
        }
        if (prewarm.editing) history_.prepareForEdits();
        if (!kernels_.compilingAhead() && hasFrame()) {
            if (const auto key = policy_.nextToPrepare(frameKey(), replayKey(), prewarm)) kernels_.startAhead(*key);
        }
        return kernels_.compilingAhead().has_value();
    }

    [[nodiscard]] bool hasPreparedShader() const override { return kernels_.aheadIsReady(); }

    void reloadShaders() override {
        finish();
        kernels_.reload(hasFrame() ? std::optional(frameKey()) : std::nullopt);
        passes_.forgetShaders();
        workload_.reset();
    }

private:
    Image<shader::CellEstimate> estimateCells() override { return settledReader().estimateCells(); }
    Image<std::uint32_t> unsettledPixels() override { return settledReader().unsettledPixels(); }
    Image8 readLdr() override { return settledReader().readLdr(); }
    Film readHdr(bool aovs) override { return settledReader().readHdr(aovs); }

    QueuedPicture queueFrame(const FrameParams& params, Rect region, int samples,
                             const std::function<bool(double)>& onStep) override {
        startFrame(params);
        TraceRequest request = requestFor(region, samples);
        request.keepGoing = onStep;
        if (!record(request)) return {};
        film_.clearIfStale();
        return [sufficed = dispatcher_.detach(), picture = reader_.queueLdr()] {
            std::optional<Image8> ldr = picture();
            if (!sufficed()) ldr.reset();
            return ldr;
        };
    }

    [[nodiscard]] TraceRequest requestFor(Rect region, int samples) const {
        region = clippedTo(film_.bounds(), region);
        return {.region = region, .samples = samples, .wholeFilm = region == film_.bounds()};
    }

    // False if it was abandoned.
    bool record(TraceRequest request) {
        const bool noPixels = request.pixels.empty() && (request.region.width == 0 || request.region.height == 0);
        if (request.samples <= 0 || noPixels) return true;
        if (request.pixels.empty() ? photons_.prepare(request.region, request.samples)
                                   : photons_.prepare(request.pixels, request.samples))
            uploadPhotons();
        const Workload& workload = frameWorkload();
        if (!request.wholeFilm) film_.clearIfStale();
        request.emptyFilm = film_.isStale();
        passes_.clear();
        if (!dispatcher_.trace(workload, request)) return false;
        film_.markWritten();
        return true;
    }

    void traceAndWait(const TraceRequest& request) {
        const double accounted = kernels_.compileSeconds() + dispatcher_.deviceSeconds();
        const Stopwatch clock;
        record(request);
        dispatcher_.settle();
        hostTraceSeconds_ +=
            std::max(clock.seconds() - (kernels_.compileSeconds() + dispatcher_.deviceSeconds() - accounted), 0.0);
    }

    // Records the passes behind the tracing, and again if that turns out to have needed more. Returns when they have
    // run; or if frames overlap, when those of the frame before have.
    template <typename Passes>
    std::invoke_result_t<Passes> afterTracing(const Passes& recordPasses) {
        film_.clearIfStale();
        auto result = recordPasses();
        if (overlaps(params_)) {
            stream_.whenDone([sufficed = dispatcher_.detach()] { sufficed(); });
            stream_.submit();
            stream_.wait(std::exchange(frameInFlight_, stream_.ticket()));
            return result;
        }
        if (!dispatcher_.settle()) {
            passes_.clear();
            result = recordPasses();
        }
        stream_.finish();
        return result;
    }

    FilmReader& settledReader() {
        dispatcher_.settle();
        film_.clearIfStale();
        return reader_;
    }

    // Records the change behind the frames that are in flight, and waits for them only if something must be allocated.
    bool pose(ClipTime clipTime) {
        if (!packer_.pose(clipTime)) return false;
        workload_.reset();
        if (scene_.update(packer_.packed())) kernels_.bindScene();
        return true;
    }

    void moveTo(const FrameParams& instant) {
        pose(instant.settings.clipTime);
        frame_ = recordOf(instant, packer_);
        kernels_.setConstants(packer_.packed().world, frame_);
        if (photons_.prepareInstant(instant)) uploadPhotons();
    }

    void uploadPhotons() {
        dispatcher_.settle();
        if (scene_.update(packer_.packed())) {
            stream_.finish();
            workload_.reset();
            kernels_.bindScene();
        }
        kernels_.setConstants(packer_.packed().world, frame_);
    }

    Shutter::TraceInstant traceInstant() {
        return [this](const FrameParams& instant, std::span<const PixelId> pixels) {
            moveTo(instant);
            traceAndWait({.pixels = pixels, .samples = 1});
        };
    }

    void upload() {
        finish();
        workload_.reset();
        scene_.update(packer_.packed());
        kernels_.bindScene();
    }

    [[nodiscard]] bool hasFrame() const { return film_.image(DeviceFilm::Color).size().width > 0; }
    // At rest too, so that starting to move needs no other shader.
    [[nodiscard]] bool canReuse() const {
        return options_.interactive && params_.settings.integrator == Integrator::Path &&
               params_.settings.show == Show::Color;
    }

    [[nodiscard]] Scheduler scheduler() const {
        if (options_.scheduler != Scheduler::Auto) return options_.scheduler;
        return params_.settings.scheduler != Scheduler::Auto ? params_.settings.scheduler
                                                             : kernels_.variant().scheduler;
    }

    [[nodiscard]] ShaderKey frameKey() const {
        const DeviceBvh* bvh = scene_.computeBvh();
        ShaderKey key{scheduler() == Scheduler::Wavefront ? Program::Wavefront : Program::Megakernel,
                      params_.settings.integrator, packer_.packed().features, frameFeaturesOf(params_),
                      bvh ? bvh->stacks() : StackSizes{}};
        if (options_.expectsMoves) allowForMoves(key, scene_);
        if (!shader::usesPathTables(key.integrator)) key.features.focusing = key.features.caustics = false;
        key.frameFeatures.reuse = canReuse();
        key.frameFeatures.counts = options_.countRays;
        key.frameFeatures.lanes = options_.countRays && !(options_.interactive && device_.isSoftware());
        return key;
    }

    [[nodiscard]] ShaderKey replayKey() const {
        ShaderKey key = frameKey();
        shader::FrameFeatures& wants = key.frameFeatures;
        wants.variance = wants.surfaceAovs = wants.motion = wants.ids = wants.reuse = wants.views = false;
        wants.visibleSurface = wants.points = wants.signals = false;
        wants.counts = wants.lanes = wants.residual = wants.tiles = false;
        wants.records = true;
        return key;
    }

    const Workload& frameWorkload() {
        if (!workload_) workload_ = workloadFor(frameKey());
        workload_->filmPixels = film_.size().area();
        return *workload_;
    }

    Workload workloadFor(const ShaderKey& needed) {
        const ShaderKey key = policy_.shaderFor(needed);
        if (std::exchange(lastKernel_, key) != key) dispatcher_.forgetSpeed();
        return shader::visitIntegrator(key.integrator, [&]<typename Kernel>(std::type_identity<Kernel>) {
            Kernel kernel(packer_.packed(), frame_, key.frameFeatures);
            const std::uint32_t stackEntries = kernel.maxWaitingRays(frame_.depth);
            kernel.has = key.features;
            return Workload{key, stackEntries, kernel.maxLightSamples()};
        });
    }

    Device& device_;
    GpuOptions options_;
    Packer packer_{Posing::OnDevice};
    Stream stream_;
    DeviceScene scene_;
    Kernels kernels_;
    ShaderPolicy policy_;
    Dispatcher dispatcher_;
    ReuseGrid reuse_;
    DeviceFilm film_;
    PassQueue passes_;
    ToneMapper toneMapper_;
    DevicePasses history_;
    FilmReader reader_;
    FrameParams params_;
    Shutter shutter_;
    GuideTrainer guide_;
    PhotonMapper photons_{packer_};
    shader::FrameRecord frame_{};
    std::optional<Workload> workload_;
    ShaderKey lastKernel_;
    Stream::Ticket frameInFlight_ = 0;
    bool moved_ = false;  // Since the last frame that was no probe.
    double buildSeconds_ = 0;
    double hostTraceSeconds_ = 0;  // What tracing that was waited for took besides the device's time.
};

}  // namespace

std::unique_ptr<GpuRenderer> makeGpuRenderer(Device& device, const GpuOptions& options) {
    return std::make_unique<ComputeRenderer>(device, options);
}

}  // namespace raywalk
