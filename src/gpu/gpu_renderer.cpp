#include "gpu/gpu_renderer.h"

#include "core/stopwatch.h"
#include "gpu/denoise/frame_history.h"
#include "gpu/developer.h"
#include "gpu/trace/sampler.h"
#include "pack/packer.h"
#include "render/shot_record.h"

namespace raywalk {
namespace {

// What sliders, handles and the Add menu can bring into a scene.
constexpr std::uint32_t kEditingFeatures =
    shader::kHasTriangles | shader::kHasSpheres | shader::kHasCones | shader::kHasDiscs | shader::kHasPlanes |
    shader::kHasWarpedShapes | shader::kHasAlpha | shader::kHasHighlights | shader::kHasMirrors | shader::kHasGlass |
    shader::kHasClearcoat | shader::kHasJitter | shader::kHasShadowless | shader::kHasLights | shader::kHasSoftLights |
    shader::kHasEmitters;

class ComputeRenderer final : public GpuRenderer {
public:
    ComputeRenderer(Device& device, const GpuOptions& options)
        : device_(device),
          options_(options),
          scene_(device, options),
          kernels_(device, scene_, options),
          sampler_(device, kernels_),
          film_(device),
          developer_(device),
          history_(device, film_, developer_) {}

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

    void startShot(const Shot& shot) override {
        if (shot.settings.show == Show::TraversalCost && scene_.hardwareBvh()) {
            throw InputError("traversal cost is counted only with --traversal compute; ray queries do not report it");
        }
        if (shot.settings.integrator == Integrator::Path && packer_.includePathTables()) upload();
        shot_ = shot;
        try {
            film_.start(shot);
        } catch (const DeviceMemoryError& error) {
            if (!scene_.fallBackToCompute(error)) throw;
            upload();
            film_.start(shot);
        }
        history_.startShot(shot);
        for (std::uint32_t layer = 0; layer < shader::kFilmLayerCount; ++layer) {
            kernels_.bindImage(shader::kBindFilm + layer, film_.image(layer).view());
        }
        kernels_.setConstants(packer_.packed().world, recordOf(shot));
        workload_.reset();
    }

    void trace(Rect region, int samples) override {
        region = clippedTo(film_.bounds(), region);
        if (samples <= 0 || region.width == 0 || region.height == 0) return;
        const Workload& workload = shotWorkload();
        const Stopwatch clock;
        if (region != film_.bounds()) film_.clearIfStale();
        sampler_.trace(workload, region, samples, film_.isStale());
        film_.markWritten();
        history_.filmChanged();
        traceSeconds_ += clock.seconds();
    }

    void trace(std::span<const PixelId> pixels, int samples) override {
        if (samples <= 0 || pixels.empty()) return;
        const Workload& workload = shotWorkload();
        const Stopwatch clock;
        film_.clearIfStale();
        sampler_.trace(workload, pixels, samples);
        history_.filmChanged();
        traceSeconds_ += clock.seconds();
    }

    Film readFilm() override { return film_.read(); }
    void writeFilm(const Film& film) override { film_.write(film); }

    RayTree traceTree(ivec2 pixel, int sample) override {
        shader::ShotRecord record = recordOf(shot_);
        record.show = shader::kShowColor;
        kernels_.setConstants(packer_.packed().world, record);
        RayTree tree = sampler_.replay(workloadFor(replayWishes()), pixel, sample);
        kernels_.setConstants(packer_.packed().world, recordOf(shot_));
        return tree;
    }

    [[nodiscard]] Statistics statistics() const override {
        return {.backend = "vulkan",
                .device = device_.info().name,
                .traversal = scene_.hardwareBvh() ? "hardware" : "compute",
                .rays = sampler_.rays(),
                .badSamples = sampler_.badSamples(),
                .uploadedBytes = scene_.uploadedBytes(),
                .buildSeconds = buildSeconds_,
                .compileSeconds = kernels_.compileSeconds() + developer_.compileSeconds() + history_.compileSeconds(),
                .traceSeconds = traceSeconds_};
    }

    DisplayImage develop() override {
        film_.clearIfStale();
        return developer_.develop(kernels_.compiler(), film_.image(DeviceFilm::Color).view(), shot_.settings);
    }

    std::optional<DisplayImage> developWithHistory(std::optional<Size> upscaled, double seconds) override {
        film_.clearIfStale();
        return history_.develop(kernels_.compiler(), upscaled, seconds);
    }

    double upscalingSecondsPerPixel() override { return history_.upscalingSecondsPerPixel(kernels_.compiler()); }

    bool prepare(Readiness readiness) override {
        if (kernels_.aheadIsReady()) {
            kernels_.finishAhead();
            workload_.reset();
        }
        if (!kernels_.compilingAhead() && hasShot()) {
            if (const auto needs = nextToPrepare(readiness)) kernels_.startAhead(*needs);
        }
        return kernels_.compilingAhead().has_value();
    }

    [[nodiscard]] bool hasPreparedShader() const override { return kernels_.aheadIsReady(); }

    void reloadShaders() override {
        kernels_.reload(hasShot() ? std::optional(needsFor(shotWishes())) : std::nullopt);
        developer_.forgetShaders();
        history_.forgetShaders();
        workload_.reset();
    }

private:
    void upload() {
        workload_.reset();
        scene_.update(packer_.packed());
        kernels_.bindScene();
    }

    [[nodiscard]] bool hasShot() const { return film_.image(DeviceFilm::Color).size().width > 0; }
    [[nodiscard]] std::uint32_t shotWishes() const {
        return wishesOf(shot_) | (options_.countRays ? shader::kWantsCounts : 0);
    }

    [[nodiscard]] std::uint32_t replayWishes() const {
        return (wishesOf(shot_) & (shader::kWantsPaths | shader::kWantsLens)) | shader::kWantsRecords;
    }

    [[nodiscard]] KernelNeeds needsFor(std::uint32_t wishes) const {
        const DeviceBvh* bvh = scene_.computeBvh();
        return {Program::Trace, packer_.packed().features, wishes, bvh ? bvh->stacks() : StackSizes{}};
    }

    [[nodiscard]] KernelNeeds forEditing(KernelNeeds needs) const {
        needs.features |= kEditingFeatures;
        if (shader::flagged(needs.features, shader::kHasModels)) needs.features |= shader::kHasInstances;
        needs.wishes |= shader::kWantsLens;
        if (const DeviceBvh* bvh = scene_.computeBvh()) needs.stacks = bvh->stacksForEditing();
        return needs;
    }

    [[nodiscard]] std::optional<KernelNeeds> nextToPrepare(Readiness readiness) const {
        if (const KernelNeeds replay = needsFor(replayWishes()); readiness.rayTrees && !kernels_.leanestCover(replay)) {
            return replay;
        }
        KernelNeeds own = needsFor(shotWishes());
        const KernelNeeds general = forEditing(own);
        if (readiness.editing && !kernels_.leanestCover({own.program, general.features, general.wishes, own.stacks})) {
            return general;
        }
        const std::optional<KernelNeeds> used = kernels_.leanestCover(own);
        own.stacks = general.stacks;
        return used && used->features != own.features ? std::optional(own) : std::nullopt;
    }

    const Workload& shotWorkload() {
        if (!workload_) workload_ = workloadFor(shotWishes());
        return *workload_;
    }

    Workload workloadFor(std::uint32_t wishes) {
        KernelNeeds needs = needsFor(wishes);
        if (const auto ahead = kernels_.compilingAhead();
            ahead && ahead->covers(needs) && !kernels_.leanestCover(needs)) {
            kernels_.finishAhead();
        }
        const std::optional<KernelNeeds> cover = options_.interactive ? kernels_.leanestCover(needs) : std::nullopt;
        if (!firstFeatures_.contains(wishes)) firstFeatures_[wishes] = needs.features;
        if (cover) {
            needs = *cover;
        } else {
            if (options_.interactive && firstFeatures_[wishes] != needs.features) needs = forEditing(needs);
            kernels_.compile(needs);
        }
        if (needs != lastKernel_) sampler_.forgetSpeed();
        lastKernel_ = needs;

        // Each level of a Whitted tree may leave its refraction and its fan of diffuse rays waiting.
        const std::uint32_t features = packer_.packed().features;
        const int perLevel =
            std::popcount(features & (shader::kHasGlass | shader::kHasAlpha | shader::kHasIndirectRays));
        const bool stacks = !shader::flagged(wishes, shader::kWantsPaths);
        return {needs, 1 + (stacks ? std::uint32_t(std::min(perLevel, 2)) * recordOf(shot_).depth : 0)};
    }

    Device& device_;
    GpuOptions options_;
    Packer packer_;
    DeviceScene scene_;
    Kernels kernels_;
    Sampler sampler_;
    DeviceFilm film_;
    Developer developer_;
    FrameHistory history_;
    Shot shot_;
    std::optional<Workload> workload_;
    KernelNeeds lastKernel_;
    std::map<std::uint32_t, std::uint32_t> firstFeatures_;  // By wishes: the scene's when they were first asked for.
    double buildSeconds_ = 0;
    double traceSeconds_ = 0;
};

}  // namespace

std::unique_ptr<GpuRenderer> makeGpuRenderer(Device& device, const GpuOptions& options) {
    return std::make_unique<ComputeRenderer>(device, options);
}

}  // namespace raywalk
