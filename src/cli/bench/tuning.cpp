#include "cli/bench/tuning.h"

#include <algorithm>
#include <deque>

#include <fmt/core.h>

#include "cli/bench/benchmark.h"
#include "cli/console.h"
#include "pack/packer.h"

namespace raywalk {
namespace {

// Each holds a copy of the scene.
constexpr std::size_t kVariantsInAHeat = 4;

// A machine's speed drifts, so variants are timed by turns with a yardstick. Gives the logarithm of each one's speed
// over the yardstick's, averaged over the sets, or minus infinity for wrong hits.
std::vector<double> runHeat(RayCaster& yardstick, std::deque<RayCaster>& casters, const EmbreeScene& embree,
                            std::span<const RaySet> sets, bool byCpuTime) {
    std::vector<Contender> contenders;
    contenders.reserve(casters.size() + 1);
    for (RayCaster& caster : casters) contenders.emplace_back([&caster](int times) { caster.cast(times); });
    contenders.emplace_back([&](int times) { yardstick.cast(times); });
    const auto rate = byCpuTime ? &Speed::perCpuSecond : &Speed::perSecond;
    std::vector<double> scores(casters.size());
    for (const RaySet& set : sets) {
        yardstick.setRays(set.rays, set.anyHit);
        for (RayCaster& caster : casters) caster.setRays(set.rays, set.anyHit);
        const std::vector<Speed> speeds = timeByTurns(contenders, set.rays.size());
        for (std::size_t i = 0; i < casters.size(); ++i) {
            scores[i] += std::log(speeds[i].*rate / speeds.back().*rate) / double(sets.size());
            // Drivers have been seen to miscompile a variant.
            if (countMismatches(casters[i], embree, set) > 10 + set.rays.size() / 1000) scores[i] = -kInfinity;
        }
    }
    return scores;
}

}  // namespace

KernelVariant fastestVariant(Device& device, GpuOptions options, std::span<const NamedScene> scenes) {
    options.traversal = Traversal::Compute;
    const std::vector<KernelVariant> variants = kernelVariantsOf(device.info());
    std::vector<double> logSpeeds(variants.size());
    {
        ProgressBar progress("tuning");
        std::size_t done = 0;
        for (const NamedScene& named : scenes) {
            Packer packer;
            packer.update(named.scene);
            EmbreeScene embree(packer.packed());
            embree.update();
            const std::vector<RaySet> sets = raySetsOf(named.scene, packer.packed(), embree);
            options.variant = variants.front();
            RayCaster yardstick(device, packer.packed(), options);
            for (std::size_t first = 0; first < variants.size(); first += kVariantsInAHeat) {
                std::deque<RayCaster> casters;
                for (std::size_t i = first; i < std::min(first + kVariantsInAHeat, variants.size()); ++i) {
                    options.variant = variants[i];
                    casters.emplace_back(device, packer.packed(), options);
                }
                const std::vector<double> scores = runHeat(yardstick, casters, embree, sets, device.isSoftware());
                for (std::size_t i = 0; i < scores.size(); ++i)
                    logSpeeds[first + i] += scores[i] / double(scenes.size());
                done += scores.size();
                progress.show(double(done) / double(scenes.size() * variants.size()));
            }
        }
    }
    const auto best = std::ranges::max_element(logSpeeds);
    if (std::isinf(*best)) throw DeviceError(device.info().name + " finds other hits than Embree with every kernel");
    for (std::size_t i = 0; i < variants.size(); ++i) {
        const std::string speed = fmt::format("{:3.0f} %", 100 * std::exp(logSpeeds[i] - *best));
        printNote(fmt::format("{:<32} {}", variants[i].name(), std::isinf(logSpeeds[i]) ? "wrong hits" : speed));
    }
    return variants[best - logSpeeds.begin()];
}

}  // namespace raywalk
