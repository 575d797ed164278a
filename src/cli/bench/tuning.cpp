#include "cli/bench/tuning.h"

#include <algorithm>

#include <fmt/core.h>

#include "cli/bench/race.h"
#include "cli/console.h"
#include "pack/packer.h"

namespace raywalk {

KernelVariant fastestVariant(Device& device, GpuOptions options, std::span<const NamedScene> scenes) {
    options.traversal = Traversal::Compute;
    const std::vector<KernelVariant> variants = kernelVariantsOf(device.info());
    std::vector<double> logSpeeds(variants.size());
    int setCount = 0;
    {
        ProgressBar progress("tuning");
        std::size_t done = 0;
        for (const NamedScene& named : scenes) {
            Packer packer;
            packer.update(named.scene);
            EmbreeScene embree(packer.packed());
            embree.update();
            const std::vector<RaySet> sets = raySetsOf(named.scene, packer.packed(), embree);
            setCount += int(sets.size());
            for (std::size_t i = 0; i < variants.size(); ++i) {
                options.variant = variants[i];
                RayCaster caster(device, packer.packed(), options);
                const Runner runner = [&](int times) { caster.cast(times); };
                for (const RaySet& set : sets) {
                    caster.setRays(set.rays, set.anyHit);
                    const Speed speed = timeByTurns({&runner, 1}, set.rays.size())[0];
                    logSpeeds[i] += std::log(device.isSoftware() ? speed.perCpuSecond : speed.perSecond);
                    // Drivers have been seen to miscompile a variant.
                    if (countMismatches(caster, embree, set) > 10 + set.rays.size() / 1000) logSpeeds[i] = -kInfinity;
                }
                progress.show(double(++done) / double(scenes.size() * variants.size()));
            }
        }
    }
    const auto best = std::ranges::max_element(logSpeeds);
    if (std::isinf(*best)) throw DeviceError(device.info().name + " finds other hits than Embree with every kernel");
    for (std::size_t i = 0; i < variants.size(); ++i) {
        const std::string speed = fmt::format("{:3.0f} %", 100 * std::exp((logSpeeds[i] - *best) / setCount));
        printNote(fmt::format("{:<32} {}", variants[i].name(), std::isinf(logSpeeds[i]) ? "wrong hits" : speed));
    }
    return variants[best - logSpeeds.begin()];
}

}  // namespace raywalk
