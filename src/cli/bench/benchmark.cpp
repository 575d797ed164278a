#include "cli/bench/benchmark.h"

#include <algorithm>
#include <array>
#include <ctime>

#include "core/parallel.h"
#include "core/stopwatch.h"

namespace raywalk {
namespace {

constexpr int kTurns = 5;
constexpr double kMinRunSeconds = 0.05;
constexpr int kMaxRepeats = 1000;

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

}  // namespace

std::vector<Speed> timeByTurns(std::span<const Contender> contenders, std::size_t rayCount) {
    std::vector<int> repeats;
    for (const Contender& run : contenders) {
        run(1);
        const Stopwatch clock;
        run(1);
        repeats.push_back(int(std::min<double>(std::ceil(kMinRunSeconds / clock.seconds()), kMaxRepeats)));
    }
    std::vector<Speed> speeds(contenders.size());
    for (int turn = 0; turn < kTurns; ++turn) {
        for (std::size_t i = 0; i < contenders.size(); ++i) {
            const std::clock_t cpuBefore = std::clock();
            const Stopwatch clock;
            contenders[i](repeats[i]);
            const double millions = 1e-6 * double(rayCount) * repeats[i];
            speeds[i].perSecond = std::max(speeds[i].perSecond, millions / clock.seconds());
            const double cpuSeconds = double(std::max<std::clock_t>(std::clock() - cpuBefore, 1)) / CLOCKS_PER_SEC;
            speeds[i].perCpuSecond = std::max(speeds[i].perCpuSecond, millions / cpuSeconds);
        }
    }
    return speeds;
}

std::size_t countMismatches(const RayCaster& caster, const EmbreeScene& embree, const RaySet& set) {
    std::vector<float> expected(set.rays.size());
    castWithEmbree(embree, set, expected);
    const std::vector<float> found = caster.distances();
    std::size_t mismatches = 0;
    for (std::size_t i = 0; i < found.size(); ++i) {
        const bool same = set.anyHit ? (found[i] < shader::kFar) == (expected[i] < shader::kFar)
                                     : isSameHit(set.rays[i], found[i], expected[i]);
        mismatches += same ? 0 : 1;
    }
    return mismatches;
}

BenchmarkResult benchmark(RayCaster& caster, const EmbreeScene& embree, const RaySet& set) {
    caster.setRays(set.rays, set.anyHit);
    std::vector<float> expected(set.rays.size());
    const std::array<Contender, 2> contenders{[&](int times) { caster.cast(times); },
                                              [&](int times) {
                                                  for (int i = 0; i < times; ++i) castWithEmbree(embree, set, expected);
                                              }};
    const std::vector<Speed> speeds = timeByTurns(contenders, set.rays.size());
    return {speeds[0], speeds[1], countMismatches(caster, embree, set)};
}

}  // namespace raywalk
