#pragma once

#include <functional>

#include "cli/bench/ray_sets.h"
#include "gpu/ray_caster.h"

namespace raywalk {

// In millions of rays, from the best run.
struct Speed {
    double perSecond = 0;
    double perCpuSecond = 0;  // Other programs disturb this less. It says nothing about a GPU.
};

// Casts a set of rays the given number of times.
using Contender = std::function<void(int times)>;

// Warms each runner up, and then times them by turns.
[[nodiscard]] std::vector<Speed> timeByTurns(std::span<const Contender> contenders, std::size_t rayCount);

struct BenchmarkResult {
    Speed vulkan;
    Speed embree;
    std::size_t mismatches = 0;
};

// Of the caster's last cast, which was of these rays.
[[nodiscard]] std::size_t countMismatches(const RayCaster& caster, const EmbreeScene& embree, const RaySet& set);

[[nodiscard]] BenchmarkResult benchmark(RayCaster& caster, const EmbreeScene& embree, const RaySet& set);

}  // namespace raywalk
