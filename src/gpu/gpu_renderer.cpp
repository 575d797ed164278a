#include "gpu/gpu_renderer.h"

#include "core/stopwatch.h"
#include "gpu/denoise/frame_history.h"
#include "gpu/tone_mapper.h"
#include "gpu/trace/dispatcher.h"
#include "pack/packer.h"
#include "render/frame_record.h"

namespace raywalk {
namespace {

// What sliders, handles and the Add menu can bring into a scene.
constexpr std::uint32_t kEditingFeatures =
    shader::kHasTriangles | shader::kHasSpheres | shader::kHasCones | shader::kHasDiscs | shader::kHasPlanes |
    shader::kHasTransformedShapes | shader::kHasAlpha | shader::kHasHighlights | shader::kHasMirrors |
    shader::kHasGlass | shader::kHasClearcoat | shader::kHasJitter | shader::kHasShadowless | shader::kHasLights |
    shader::kHasSoftLights | shader::kHasEmitters;

class ComputeRenderer final : public GpuRenderer {
public:
    ComputeRenderer(Device& device, const GpuOptions& options)
        : device_(device),
          options_(options),
          scene_(device, options),
          kernels_(device, scene_, options),
          dispatcher_(device, kernels_),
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
        if (params.settings.integrator == Integrator::Path && packer_.includePathTables()) upload();
        params_ = params;
        try {
            film_.start(params);
        } catch (const DeviceMemoryError& error) {
            if (!scene_.fallBackToCompute(error)) throw;
            upload();
            film_.start(params);
        }
        history_.startFrame(params);
        for (std::uint32_t layer = 0; layer < shader::kFilmLayerCount; ++layer) {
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
        dispatcher_.trace(workload, region, samples, film_.isStale());
        film_.markWritten();
        history_.filmChanged();
        traceSeconds_ += clock.seconds();
    }

    void trace(std::span<const PixelId> pixels, int samples) override {
        if (samples <= 0 || pixels.empty()) return;
        const Workload& workload = frameWorkload();
        const Stopwatch clock;
        film_.clearIfStale();
        dispatcher_.trace(workload, pixels, samples);
        history_.filmChanged();
        traceSeconds_ += clock.seconds();
    }

    Film readFilm() override { return film_.read(); }
    void writeFilm(const Film& film) override { film_.write(film); }

    RayTree traceTree(ivec2 pixel, int sample) override {
        shader::FrameRecord record = recordOf(params_);
        record.show = shader::kShowColor;
        kernels_.setConstants(packer_.packed().world, record);
        RayTree tree = dispatcher_.replay(workloadFor(replayFeatures()), pixel, sample);
        kernels_.setConstants(packer_.packed().world, recordOf(params_));
        return tree;
    }

    [[nodiscard]] Statistics statistics() const override {
        return {.backend = "vulkan",
                .device = device_.info().name,
                .traversal = scene_.hardwareBvh() ? "hardware" : "compute",
                .rays = dispatcher_.rays(),
                .badSamples = dispatcher_.badSamples(),
                .uploadedBytes = scene_.uploadedBytes(),
                .buildSeconds = buildSeconds_,
                .compileSeconds = kernels_.compileSeconds() + toneMapper_.compileSeconds() + history_.compileSeconds(),
                .traceSeconds = traceSeconds_};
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
            if (const auto key = nextToPrepare(readiness)) kernels_.startAhead(*key);
        }
        return kernels_.compilingAhead().has_value();
    }

    [[nodiscard]] bool hasPreparedShader() const override { return kernels_.aheadIsReady(); }

    void reloadShaders() override {
        kernels_.reload(hasFrame() ? std::optional(keyFor(frameFeatures())) : std::nullopt);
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
    [[nodiscard]] std::uint32_t frameFeatures() const {
        return frameFeaturesOf(params_) | (options_.countRays ? shader::kWantsCounts : 0);
    }

    [[nodiscard]] std::uint32_t replayFeatures() const {
        return (frameFeaturesOf(params_) & (shader::kWantsPaths | shader::kWantsLens)) | shader::kWantsRecords;
    }

    [[nodiscard]] ShaderKey keyFor(std::uint32_t frameFeatures) const {
        const DeviceBvh* bvh = scene_.computeBvh();
        return {Program::Trace, packer_.packed().features, frameFeatures, bvh ? bvh->stacks() : StackSizes{}};
    }

    [[nodiscard]] ShaderKey forEditing(ShaderKey key) const {
        key.features |= kEditingFeatures;
        if (shader::flagged(key.features, shader::kHasModels)) key.features |= shader::kHasInstances;
        key.frameFeatures |= shader::kWantsLens;
        if (const DeviceBvh* bvh = scene_.computeBvh()) key.stacks = bvh->stacksForEditing();
        return key;
    }

    [[nodiscard]] std::optional<ShaderKey> nextToPrepare(Readiness readiness) const {
        if (const ShaderKey replay = keyFor(replayFeatures()); readiness.rayTrees && !kernels_.leanestCover(replay)) {
            return replay;
        }
        ShaderKey own = keyFor(frameFeatures());
        const ShaderKey general = forEditing(own);
        if (readiness.editing &&
            !kernels_.leanestCover({own.program, general.features, general.frameFeatures, own.stacks})) {
            return general;
        }
        const std::optional<ShaderKey> used = kernels_.leanestCover(own);
        own.stacks = general.stacks;
        return used && used->features != own.features ? std::optional(own) : std::nullopt;
    }

    const Workload& frameWorkload() {
        if (!workload_) workload_ = workloadFor(frameFeatures());
        return *workload_;
    }

    Workload workloadFor(std::uint32_t frameFeatures) {
        ShaderKey key = keyFor(frameFeatures);
        if (const auto ahead = kernels_.compilingAhead(); ahead && ahead->covers(key) && !kernels_.leanestCover(key)) {
            kernels_.finishAhead();
        }
        const std::optional<ShaderKey> cover = options_.interactive ? kernels_.leanestCover(key) : std::nullopt;
        if (!firstFeatures_.contains(frameFeatures)) firstFeatures_[frameFeatures] = key.features;
        if (cover) {
            key = *cover;
        } else {
            if (options_.interactive && firstFeatures_[frameFeatures] != key.features) key = forEditing(key);
            kernels_.compile(key);
        }
        if (key != lastKernel_) dispatcher_.forgetSpeed();
        lastKernel_ = key;

        // Each level of a Whitted tree may leave its refraction and its fan of diffuse rays waiting.
        const std::uint32_t features = packer_.packed().features;
        const int perLevel =
            std::popcount(features & (shader::kHasGlass | shader::kHasAlpha | shader::kHasIndirectRays));
        const bool stacks = !shader::flagged(frameFeatures, shader::kWantsPaths);
        return {key, 1 + (stacks ? std::uint32_t(std::min(perLevel, 2)) * recordOf(params_).depth : 0)};
    }

    Device& device_;
    GpuOptions options_;
    Packer packer_;
    DeviceScene scene_;
    Kernels kernels_;
    Dispatcher dispatcher_;
    DeviceFilm film_;
    ToneMapper toneMapper_;
    FrameHistory history_;
    FrameParams params_;
    std::optional<Workload> workload_;
    ShaderKey lastKernel_;
    std::map<std::uint32_t, std::uint32_t>
        firstFeatures_;  // By frame features: the scene's when they were first asked for.
    double buildSeconds_ = 0;
    double traceSeconds_ = 0;
};

}  // namespace

std::unique_ptr<GpuRenderer> makeGpuRenderer(Device& device, const GpuOptions& options) {
    return std::make_unique<ComputeRenderer>(device, options);
}

}  // namespace raywalk
