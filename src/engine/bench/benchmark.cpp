#include "engine/bench/benchmark.h"

#include <fmt/core.h>
#include <algorithm>
#include <deque>

#include "core/parallel.h"
#include "core/printable.h"
#include "engine/bench/ray_sets.h"
#include "gpu/ray_caster.h"
#include "pack/packer.h"

namespace raywalk {
namespace {

void castWithEmbree(const EmbreeScene& embree, const RaySet& set, std::vector<float>& distances) {
    parallelRanges(set.rays.size(), 1024, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            if (set.anyHit) {
                distances[i] = embree.blocked(set.rays[i]) ? 0 : shader::kFar;
            } else {
                distances[i] = embree.nearest(set.rays[i], false).distance;
            }
        }
    });
}

// Two triangle tests round differently, by an amount that follows the coordinates.
bool isSameHit(const Segment& ray, float first, float second) {
    return std::abs(first - second) <= 1e-4f * (std::min(first, second) + shader::maxComponent(glm::abs(ray.origin)));
}

std::size_t countMismatches(const RaySet& set, std::span<const float> found, std::span<const float> expected) {
    std::size_t mismatches = 0;
    for (std::size_t i = 0; i < found.size(); ++i) {
        const bool same = set.anyHit ? (found[i] < shader::kFar) == (expected[i] < shader::kFar)
                                     : isSameHit(set.rays[i], found[i], expected[i]);
        mismatches += same ? 0 : 1;
    }
    return mismatches;
}

Traversal traversalOf(const RayCaster& caster) {
    return caster.usesHardware() ? Traversal::Hardware : Traversal::Compute;
}

std::deque<RayCaster> castersFor(Device& device, GpuOptions options, const PackedScene& packed) {
    std::deque<RayCaster> casters;
    const Traversal chosen = traversalOf(casters.emplace_back(device, packed, options));
    for (const Traversal other : traversalsToTry(device.info(), options.traversal)) {
        if (other == chosen) continue;
        options.traversal = other;
        try {
            casters.emplace_back(device, packed, options);
        } catch (const DeviceMemoryError& error) {
            if (options.onWarning)
                options.onWarning(
                    fmt::format("the {} traversal is not timed: {}", rowOf(kTraversals, other).key, error.what()));
        }
    }
    return casters;
}

}  // namespace

std::vector<Traversal> traversalsToTry(const DeviceInfo& device, Traversal asked) {
    if (asked != Traversal::Auto) return {asked};
    if (device.rayQuery) return {Traversal::Compute, Traversal::Hardware};
    return {Traversal::Compute};
}

std::vector<RayFigures> benchmarkRays(Device& device, const GpuOptions& options, const NamedScene& named) {
    Packer packer;
    packer.update(named.scene);
    EmbreeScene embree(packer.packed(), false);  // At its fastest, though the shader is watertight.
    embree.update();
    std::deque<RayCaster> casters = castersFor(device, options, packer.packed());
    std::vector<RayFigures> all;
    for (const RaySet& set : raySetsOf(named.scene, packer.packed(), embree)) {
        std::vector<Contender> contenders;
        for (RayCaster& caster : casters) {
            caster.setRays(set.rays, set.anyHit);
            contenders.emplace_back([&caster](int times) { caster.cast(times); });
        }
        std::vector<float> expected(set.rays.size());
        contenders.emplace_back([&](int times) {
            for (int i = 0; i < times; ++i) castWithEmbree(embree, set, expected);
        });
        const std::vector<Speed> speeds = timeByTurns(contenders, set.rays.size());
        all.push_back({named.name, set.kind, set.rays.size(), speeds.back()});
        for (std::size_t i = 0; i < casters.size(); ++i) {
            all.back().traversals.push_back(
                {traversalOf(casters[i]), speeds[i], countMismatches(set, casters[i].distances(), expected)});
        }
    }
    return all;
}

std::string rayFiguresHeading() {
    return fmt::format("{:<8} {:<9} {:>9} {:>9} {:>9} {:>7} {:>11}  scene\n", "rays", "traversal", "count", "Vulkan",
                       "Embree", "ratio", "mismatches");
}

std::string rayFiguresLines(const RayFigures& figures) {
    std::string lines;
    for (const TraversalFigures& each : figures.traversals) {
        lines += fmt::format("{:<8} {:<9} {:>9} {:>9.2f} {:>9.2f} {:>7.2f} {:>11}  {}\n", figures.kind,
                             rowOf(kTraversals, each.traversal).key, figures.count, each.speed.perSecond,
                             figures.embree.perSecond, each.speed.perSecond / figures.embree.perSecond, each.mismatches,
                             printable(figures.scene));
    }
    return lines;
}

Json::Value rayFiguresJson(const RayFigures& figures, const DeviceInfo& device) {
    const bool software = device.kind == DeviceKind::Software;
    const TraversalFigures& chosen = figures.traversals.front();
    Json::Value entry;
    entry["device"] = device.name;
    entry["scene"] = figures.scene;
    entry["rays"] = std::string(figures.kind);
    entry["count"] = Json::UInt64(figures.count);
    entry["traversal"] = rowOf(kTraversals, chosen.traversal).key;
    entry["mismatches"] = Json::UInt64(chosen.mismatches);
    for (const auto& [name, speed] : {std::pair{"vulkan", chosen.speed}, {"embree", figures.embree}}) {
        entry["mrays_per_second"][name] = speed.perSecond;
        if (software) entry["mrays_per_cpu_second"][name] = speed.perCpuSecond;
    }
    for (const TraversalFigures& each : figures.traversals) {
        Json::Value& own = entry["traversals"][rowOf(kTraversals, each.traversal).key];
        own["mrays_per_second"] = each.speed.perSecond;
        if (software) own["mrays_per_cpu_second"] = each.speed.perCpuSecond;
        own["mismatches"] = Json::UInt64(each.mismatches);
    }
    return entry;
}

}  // namespace raywalk
