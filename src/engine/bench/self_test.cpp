#include "engine/bench/self_test.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "cpu/cpu_renderer.h"
#include "engine/bench/mixed_scene.h"
#include "engine/compare/comparison.h"
#include "gpu/traversal_choice.h"

namespace raywalk {
namespace {

constexpr Size kCheckedSize{317, 179};  // No whole number of tiles.
constexpr int kCheckedSamples = 3;
// A sound driver leaves a tenth of this in a picture without noise, and a miscompiled traversal several times as much.
constexpr double kMaxExactOutliers = 0.001;
constexpr double kWorthwhileGain = 1.1;
constexpr double kGpuMillionRaysPerSecond = 50;  // A slower device would spend minutes on a GPU's count of rays.

// Rounding decides a few rays that graze an edge.
bool hitsAgree(std::span<const RayFigures> sets) {
    return std::ranges::all_of(sets, [](const RayFigures& set) {
        return std::ranges::all_of(
            set.traversals, [&](const TraversalFigures& each) { return each.mismatches <= 10 + set.count / 1000; });
    });
}

std::string checkName(const IntegratorRow& integrator, Traversal traversal, Scheduler scheduler) {
    return fmt::format("{} {} {}", integrator.key, rowOf(kTraversals, traversal).key,
                       rowOf(kSchedulers, scheduler).key);
}

}  // namespace

SelfTest::SelfTest(const std::string& selector, GpuOptions options)
    : options_(std::move(options)), device_({.selector = selector, .onPipeline = [this](PipelineStatistics statistics) {
                                                 const std::lock_guard lock(shadersMutex_);
                                                 shaders_.push_back(std::move(statistics));
                                             }}) {
    requireTraversal(device(), options_.traversal);
}

bool SelfTest::passed() const {
    return std::ranges::all_of(checks_, &SelfTestCheck::passed);
}

std::optional<std::string> SelfTest::reasonToTune() const {
    if (hasBeenTuned(device()) || !passed()) return std::nullopt;
    for (const IntegratorRow& integrator : kIntegrators) {
        const std::string usual =
            checkName(integrator, resolveTraversal(device(), Traversal::Auto), kernelVariantFor(device()).scheduler);
        const auto own = std::ranges::find(checks_, usual, &SelfTestCheck::name);
        for (const SelfTestCheck& other : checks_) {
            if (own == checks_.end() || !other.name.starts_with(integrator.key)) continue;
            const double gain = other.millionSamplesPerSecond / own->millionSamplesPerSecond;
            if (gain > kWorthwhileGain)
                return fmt::format("{} is {:.1f} times as fast as the default", other.name, gain);
        }
    }
    if (device().kind != DeviceKind::Discrete) return std::nullopt;
    return "the best size of the pool of rays depends on this card's cache";
}

void SelfTest::run(const std::function<void(const SelfTestCheck&)>& onCheck) {
    const auto attempt = [&](std::string name, const std::function<void(SelfTestCheck&)>& body) {
        SelfTestCheck check{std::move(name)};
        try {
            body(check);
        } catch (const std::runtime_error& error) {
            check.passed = false;
            check.detail = error.what();
        }
        check.shaders = std::exchange(shaders_, {});
        std::ranges::stable_sort(check.shaders, {}, &PipelineStatistics::pipeline);
        onCheck(checks_.emplace_back(std::move(check)));
    };
    Scene scene = mixedScene();
    scene.settings.size = kCheckedSize;
    scene.settings.samples = kCheckedSamples;
    const auto cpu = makeCpuRenderer();
    cpu->setScene(scene);
    for (const IntegratorRow& integrator : kIntegrators) {
        scene.settings.integrator = integrator.value;
        const MadeFrame reference{*cpu, scene, frameToCheck(*cpu, scene)};
        GpuOptions options = options_;
        for (const Traversal traversal : traversalsToTry(device(), options_.traversal)) {
            for (const Scheduler scheduler : {Scheduler::Megakernel, Scheduler::Wavefront}) {
                if (options_.scheduler != Scheduler::Auto && options_.scheduler != scheduler) continue;
                options.traversal = traversal;
                options.scheduler = scheduler;
                attempt(checkName(integrator, traversal, scheduler),
                        [&](SelfTestCheck& check) { checkPicture(check, options, reference); });
            }
        }
    }
    for (const NamedScene& named : builtInScenes())
        attempt("rays " + named.name, [&](SelfTestCheck& check) { checkRays(check, named); });
}

void SelfTest::checkPicture(SelfTestCheck& check, const GpuOptions& options, const MadeFrame& reference) {
    const Scene& scene = reference.scene;
    const auto renderer = makeGpuRenderer(device_, options);
    renderer->setScene(scene);
    const JudgedDiff diff = compareFrames(frameToCheck(*renderer, scene), reference).diff;
    const std::uint64_t badSamples = renderer->statistics().badSamples;
    check.passed =
        GivenLimits().allow(diff) && badSamples == 0 && (diff.noise || diff.outlierFraction <= kMaxExactOutliers);
    check.detail = fmt::format("mean error {:.3f}, {:.3f}% outliers", diff.meanError, 100 * diff.outlierFraction);
    if (diff.noise) check.detail += ", " + noiseText(*diff.noise);
    if (badSamples > 0) check.detail += fmt::format(", {} samples not finite", badSamples);
    if (!check.passed) return;
    const Integrator integrator = scene.settings.integrator;
    check.timedSize = sizeForTiming(*renderer, scene, integrator);
    const FrameParams frame = timedFrame(scene, integrator, check.timedSize);
    check.millionSamplesPerSecond =
        timeByTurns(std::array{frameContender(*renderer, frame)}, samplesIn(frame))[0].perSecond;
}

void SelfTest::checkRays(SelfTestCheck& check, NamedScene named) {
    named.scene.settings.size = kSoftwareBenchSize;
    std::vector<RayFigures> sets = benchmarkRays(device_, options_, named);
    if (hitsAgree(sets) && !device_.isSoftware() &&
        sets.front().traversals.front().speed.perSecond > kGpuMillionRaysPerSecond) {
        named.scene.settings.size = kGpuBenchSize;
        sets = benchmarkRays(device_, options_, named);
    }
    std::size_t rays = 0;
    std::size_t mismatches = 0;
    for (const RayFigures& set : sets) {
        rays += set.count * set.traversals.size();
        for (const TraversalFigures& each : set.traversals) mismatches += each.mismatches;
    }
    check.passed = hitsAgree(sets);
    check.detail = fmt::format("{} of {} hits differ from Embree's", mismatches, rays);
    rayFigures_.insert(rayFigures_.end(), sets.begin(), sets.end());
}

}  // namespace raywalk
