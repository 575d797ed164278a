#include "engine/bench/tuning.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "cpu/cpu_renderer.h"
#include "engine/bench/benchmark.h"
#include "engine/compare/comparison.h"
#include "gpu/traversal_choice.h"
#include "gpu/vulkan/device.h"

namespace raywalk {
namespace {

constexpr double kMinTuningGain = 1.03;  // A smaller gain may be the noise of the timing.

// Rounding sends a few paths elsewhere, and with one sample each is an outlier. The rest must then agree more closely.
constexpr DiffLimits kNoisySampleLimits{.maxMeanError = 4, .maxOutlierFraction = 0.05, .compare = {.outlierLevels = 2}};

Image8 firstSampleOf(Renderer& renderer, Scene scene, const FrameParams& frame) {
    scene.settings = frame.settings;
    scene.settings.samples = 1;
    return ldrImageOf(frameToCheck(renderer, scene));
}

// Times choices by turns with a yardstick, which is the first that draws rightly.
class FrameTrials {
public:
    FrameTrials(Device& device, GpuOptions gpu, std::span<const NamedScene> scenes, const TuningOptions& options)
        : device_(device), gpu_(std::move(gpu)), scenes_(scenes), options_(options), frames_(scenes.size()) {}

    double speedOf(const KernelChoice& choice) {
        double speed = 0;
        std::string fault;
        try {
            speed = measure(choice);
        } catch (const DeviceLostError&) {
            throw;
        } catch (const DeviceError& error) {
            fault = error.what();
        }
        if (options_.onTrial) options_.onTrial(choice, speed, fault);
        return speed;
    }

private:
    struct Frame {
        FrameParams params;
        Image8 reference;
    };

    double measure(const KernelChoice& choice) {
        gpu_.traversal = choice.traversal;
        gpu_.variant = choice.variant;
        std::vector<std::unique_ptr<Renderer>> renderers;
        for (std::size_t i = 0; i < scenes_.size(); ++i) {
            Renderer& renderer = *renderers.emplace_back(makeGpuRenderer(device_, gpu_));
            renderer.setScene(scenes_[i].scene);
            if (frames_[i].empty()) frames_[i] = framesOf(renderer, scenes_[i].scene);
            for (const Frame& frame : frames_[i]) requireAgreement(renderer, scenes_[i], frame);
        }
        if (yardsticks_.empty()) {
            yardsticks_ = std::move(renderers);
            return 1;
        }
        const auto rate = device_.isSoftware() ? &Speed::perCpuSecond : &Speed::perSecond;
        double logSpeed = 0;
        for (std::size_t i = 0; i < scenes_.size(); ++i) {
            for (const Frame& frame : frames_[i]) {
                const std::array contenders{frameContender(*renderers[i], frame.params),
                                            frameContender(*yardsticks_[i], frame.params)};
                const std::vector<Speed> speeds = timeByTurns(contenders, samplesIn(frame.params));
                logSpeed += std::log(speeds[0].*rate / speeds[1].*rate) / double(scenes_.size() * frames_[i].size());
            }
        }
        return std::exp(logSpeed);
    }

    [[nodiscard]] std::vector<Frame> framesOf(Renderer& renderer, const Scene& scene) const {
        const auto cpu = makeCpuRenderer();
        cpu->setScene(scene);
        std::vector<Frame> frames;
        for (const IntegratorRow& row : kIntegrators) {
            if (options_.integrator.value_or(row.value) != row.value) continue;
            const FrameParams params = timedFrame(
                scene, row.value, options_.size ? *options_.size : sizeForTiming(renderer, scene, row.value));
            frames.push_back({params, firstSampleOf(*cpu, scene, params)});
        }
        return frames;
    }

    // Drivers have been seen to miscompile a variant.
    static void requireAgreement(Renderer& renderer, const NamedScene& named, const Frame& frame) {
        const IntegratorRow& row = rowOf(kIntegrators, frame.params.settings.integrator);
        const DiffLimits limits = row.noisy ? kNoisySampleLimits : DiffLimits{};
        if (limits.allow(compare(firstSampleOf(renderer, named.scene, frame.params), frame.reference, limits.compare)))
            return;
        throw DeviceError(fmt::format("wrong picture of {}, with the {} integrator", named.name, row.key));
    }

    Device& device_;
    GpuOptions gpu_;
    std::span<const NamedScene> scenes_;
    const TuningOptions& options_;
    std::vector<std::vector<Frame>> frames_;  // By scene.
    std::vector<std::unique_ptr<Renderer>> yardsticks_;
};

struct RatedChoice {
    KernelChoice choice;
    double speed = 0;
};

bool affectsRayQueries(const KernelVariant& from, const KernelVariant& to) {
    return from.scheduler != to.scheduler || from.groupSize != to.groupSize || from.subgroupSize != to.subgroupSize ||
           from.fusesIntersection != to.fusesIntersection || from.splitsShading != to.splitsShading ||
           from.endsWithTail != to.endsWithTail || from.poolMebibytes != to.poolMebibytes;
}

// After a gain it goes on along the list of changes, and comes round to the earlier ones last.
RatedChoice climb(const KernelChoice& start, const DeviceInfo& device, bool keepsScheduler,
                  const ChoiceSpeed& speedOf) {
    RatedChoice best{start, speedOf(start)};
    std::vector<KernelVariant> tried{start.variant};
    const auto isWorthTrying = [&](const KernelVariant& next) {
        if (keepsScheduler && next.scheduler != start.variant.scheduler) return false;
        if (start.traversal == Traversal::Hardware && !affectsRayQueries(best.choice.variant, next)) return false;
        return std::ranges::count(tried, next) == 0;
    };
    for (std::size_t place = 0;;) {
        const std::vector<KernelVariant> neighbours = neighboursOf(best.choice.variant, device);
        auto next = std::find_if(neighbours.begin() + std::ptrdiff_t(std::min(place, neighbours.size())),
                                 neighbours.end(), isWorthTrying);
        if (next == neighbours.end()) next = std::ranges::find_if(neighbours, isWorthTrying);
        if (next == neighbours.end()) return best;
        place = std::size_t(next - neighbours.begin()) + 1;
        tried.push_back(*next);
        const KernelChoice choice{start.traversal, *next};
        if (const double speed = speedOf(choice); speed > kMinTuningGain * best.speed) best = {choice, speed};
    }
}

}  // namespace

std::optional<KernelChoice> searchChoices(const DeviceInfo& device, const GpuOptions& options,
                                          const ChoiceSpeed& speedOf) {
    RatedChoice best{{.variant = options.variant ? *options.variant : kernelVariantFor(device)}};
    const bool keepsScheduler = options.scheduler != Scheduler::Auto;
    // Ray queries start from the compute traversal's winner, whose own fields then serve wherever they cannot.
    for (const Traversal traversal : traversalsToTry(device, options.traversal)) {
        KernelVariant start = best.choice.variant;
        if (keepsScheduler) start.scheduler = options.scheduler;
        if (traversal == Traversal::Hardware || start.scheduler != Scheduler::Wavefront) start.dynamicFetch = false;
        if (start.scheduler != Scheduler::Wavefront) {
            start.fusesIntersection = start.splitsShading = false;
            start.endsWithTail = true;
            start.poolMebibytes = KernelVariant().poolMebibytes;
        }
        const RatedChoice winner = climb({traversal, start}, device, keepsScheduler, speedOf);
        if (winner.speed > best.speed) best = winner;
    }
    return best.speed > 0 ? std::optional(best.choice) : std::nullopt;
}

KernelChoice tune(Device& device, const GpuOptions& gpu, std::span<const NamedScene> scenes,
                  const TuningOptions& options) {
    FrameTrials trials(device, gpu, scenes, options);
    const auto best =
        searchChoices(device.info(), gpu, [&](const KernelChoice& choice) { return trials.speedOf(choice); });
    if (!best) throw DeviceError(device.info().name + " draws the CPU's picture with no kernel that was tried");
    rememberKernelVariant(device.info(), best->variant);
    if (gpu.traversal == Traversal::Auto) rememberTraversal(device.info(), best->traversal);
    return *best;
}

}  // namespace raywalk
