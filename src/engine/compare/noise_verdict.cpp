// Two sound renderers draw the same paths, but for about one in a hundred that rounding sends elsewhere. Such a path
// is as likely to be the brighter one in either picture, so each pixel's difference is symmetric about zero, and
// independent of its neighbours'. Three things speak against that:
//
// - A bias. Over a region, z = sum(d) / sqrt(sum(d^2)) is the paired differences' mean in standard errors. For
// symmetric
//   d, Hoeffding's inequality bounds P(|z| > t) by 2 exp(-t^2 / 2), however few pixels differ and however heavy the
//   tails are. Regions of all sizes are tried, with Bonferroni's correction for their number.
// - Pixels that differ by more than the variance of their samples allows, as in the z-test of Mitsuba 3's rendering
//   tests. This finds a fault that is as often too bright as too dark.
// - Patches of outliers, as a missing object leaves: those that touch and have one sign, or that are most of the pixels
//   around. Parted paths are scattered, so this needs no variance, which at few samples would hide whole objects.
#include "engine/compare/noise_verdict.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/compare/comparison.h"
#include "render/tone_mapping.h"

namespace raywalk {
namespace {

constexpr double kFalseBiasRate = 1e-5;  // For a whole picture.
// The root mean square, over the whole picture, below which a bias is put down to a device's arithmetic. A shader whose
// pi is 3.25 darkens Sponza by 0.9 to 1.7.
constexpr double kMinBiasLevels = 0.25;
constexpr int kMinCellSide = 4;
constexpr float kStandardErrors = 4;  // Normal noise passes this once in 16,000 times.
constexpr float kMinSamplesForVariance = 4;
// Fireflies are rare, so a pixel's own samples often hold none. The pixels this far around it stand in for more.
constexpr int kNoiseReach = 2;
// Where paths part at random, at any rate, under 0.1 % of the pixels lie in so large a cluster.
constexpr std::size_t kMinClusterPixels = 5;
// Of the 5 x 5 pixels within that reach. Chance gives so many only where a third are outliers; Sponza has a fortieth.
constexpr int kMinCrowdPixels = 16;
constexpr double kMaxCrowdedFraction = 0.001;  // Less than of other outliers, as noise adds none.
constexpr std::size_t kPardonedFireflies = 8;  // In a small picture, these are more than the fraction that is allowed.

constexpr DiffLimits kPlainLimits;
constexpr int kOutlierLevels = kPlainLimits.compare.outlierLevels;

struct DifferenceSums {
    glm::dvec4 sum{0};
    glm::dvec4 squares{0};

    void add(const DifferenceSums& other) {
        sum += other.sum;
        squares += other.squares;
    }
};

// Of the 2 x 2 cells from that one, as far as there are any.
DifferenceSums sumsOfFour(const Image<DifferenceSums>& cells, int left, int top) {
    DifferenceSums sums;
    for (int y = top; y < std::min(top + 2, cells.size.height); ++y) {
        for (int x = left; x < std::min(left + 2, cells.size.width); ++x) sums.add(cells.at(x, y));
    }
    return sums;
}

Image<DifferenceSums> coarserCells(const Image<DifferenceSums>& cells) {
    Image<DifferenceSums> coarser({groupsFor(cells.size.width, 2), groupsFor(cells.size.height, 2)});
    for (int y = 0; y < coarser.size.height; ++y) {
        for (int x = 0; x < coarser.size.width; ++x) coarser.at(x, y) = sumsOfFour(cells, 2 * x, 2 * y);
    }
    return coarser;
}

// Differences are clamped, which keeps them symmetric, and keeps a few fireflies from swamping the variance.
Image<DifferenceSums> finestCells(const Image8& first, const Image8& second) {
    const Size size = first.size;
    Image<DifferenceSums> cells({groupsFor(size.width, kMinCellSide), groupsFor(size.height, kMinCellSide)});
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            if (first.at(x, y) == second.at(x, y)) continue;
            const glm::dvec4 difference =
                glm::clamp(levelDifference(first.at(x, y), second.at(x, y)), -kOutlierLevels, kOutlierLevels);
            cells.at(x / kMinCellSide, y / kMinCellSide).add({difference, difference * difference});
        }
    }
    return cells;
}

// The regions are 2 x 2 cells and overlap by half, so that no fault is split among all that could show it.
std::optional<Bias> strongestBias(const Image8& first, const Image8& second) {
    const Size size = first.size;
    Image<DifferenceSums> cells = finestCells(first, second);
    const double tests = 4 * 2 * double(cells.pixels.size());  // Four channels; all coarser cells at most double them.
    const double minZ = std::sqrt(2 * std::log(2 * tests / kFalseBiasRate));
    std::optional<Bias> strongest;
    double largest = kMinBiasLevels;
    for (int side = kMinCellSide;; side *= 2, cells = coarserCells(cells)) {
        for (int y = 0; y < cells.size.height; ++y) {
            for (int x = 0; x < cells.size.width; ++x) {
                const Rect region{x * side, y * side, std::min(2 * side, size.width - x * side),
                                  std::min(2 * side, size.height - y * side)};
                const double pixels = double(region.width) * region.height;
                const auto [sum, squares] = sumsOfFour(cells, x, y);
                for (int channel = 0; channel < 4; ++channel) {
                    const double z = std::abs(sum[channel]) / std::sqrt(std::max(squares[channel], 1.0));
                    if (z <= minZ) continue;
                    const double overPicture = std::abs(sum[channel]) / std::sqrt(pixels * double(size.area()));
                    if (overPicture <= largest) continue;
                    largest = overPicture;
                    strongest = Bias{region, sum[channel] / pixels, z};
                }
            }
        }
        if (std::max(cells.size.width, cells.size.height) <= 2) return strongest;
    }
}

// Calls visit(x, y) for the other pixels within that reach.
template <typename Visit>
void forEachAround(Size size, ivec2 pixel, int reach, const Visit& visit) {
    for (int y = std::max(pixel.y - reach, 0); y <= std::min(pixel.y + reach, size.height - 1); ++y) {
        for (int x = std::max(pixel.x - reach, 0); x <= std::min(pixel.x + reach, size.width - 1); ++x) {
            if (ivec2(x, y) != pixel) visit(x, y);
        }
    }
}

// Of each pixel, in the channel that differs most.
Image<int> largestDifferences(const Image8& first, const Image8& second) {
    Image<int> largest(first.size);
    std::ranges::transform(first.pixels, second.pixels, largest.pixels.begin(), [](Rgba8 one, Rgba8 other) {
        const glm::ivec4 all = levelDifference(one, other);
        return std::ranges::max({all.r, all.g, all.b, all.a}, {}, [](int level) { return std::abs(level); });
    });
    return largest;
}

int outlierSign(int difference) {
    return int(difference > kOutlierLevels) - int(difference < -kOutlierLevels);
}

// Not 0 for the outliers in clusters. One with an outlier of the other sign nearby lies in noise, and joins none.
Image<std::int8_t> clusteredOutliers(const Image<int>& differences) {
    const Size size = differences.size;
    Image<std::int8_t> unvisited(size);
    std::vector<ivec2> outliers;
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            const int sign = outlierSign(differences.at(x, y));
            if (sign == 0) continue;
            bool isOpposed = false;
            forEachAround(size, {x, y}, kNoiseReach,
                          [&](int u, int v) { isOpposed |= outlierSign(differences.at(u, v)) == -sign; });
            if (isOpposed) continue;
            unvisited.at(x, y) = 1;
            outliers.emplace_back(x, y);
        }
    }
    Image<std::int8_t> clustered(size);
    for (const ivec2 start : outliers) {
        if (std::exchange(unvisited.at(start.x, start.y), 0) == 0) continue;
        std::vector<ivec2> cluster{start};
        for (std::size_t next = 0; next < cluster.size(); ++next) {
            forEachAround(size, cluster[next], 1, [&](int x, int y) {
                if (std::exchange(unvisited.at(x, y), 0) != 0) cluster.emplace_back(x, y);
            });
        }
        if (cluster.size() < kMinClusterPixels) continue;
        for (const ivec2 pixel : cluster) clustered.at(pixel.x, pixel.y) = 1;
    }
    return clustered;
}

// Not 0 for the outliers that lie where most pixels are outliers, of either sign.
Image<std::int8_t> crowdedOutliers(const Image<int>& differences) {
    Image<std::int8_t> marks(differences.size);
    const auto isOutlier = [&](int x, int y) { return outlierSign(differences.at(x, y)) != 0; };
    for (int y = 0; y < marks.size.height; ++y) {
        for (int x = 0; x < marks.size.width; ++x) {
            if (!isOutlier(x, y)) continue;
            int crowd = 1;
            forEachAround(marks.size, {x, y}, kNoiseReach, [&](int u, int v) { crowd += int(isOutlier(u, v)); });
            if (crowd < kMinCrowdPixels) continue;
            marks.at(x, y) = 1;
            forEachAround(marks.size, {x, y}, kNoiseReach, [&](int u, int v) {
                if (isOutlier(u, v)) marks.at(u, v) = 1;
            });
        }
    }
    return marks;
}

float noiseAround(const Image<float>& noise, ivec2 pixel) {
    if (noise.empty()) return kInfinity;
    float largest = noise.at(pixel.x, pixel.y);
    forEachAround(noise.size, pixel, kNoiseReach, [&](int x, int y) { largest = std::max(largest, noise.at(x, y)); });
    return largest;
}

// An outlier that touches no other is taken for a firefly. Many of them, if they are a fault, make a bias.
bool isLoneOutlier(const Image<int>& differences, ivec2 pixel) {
    bool isLone = differences.pixels.size() > 1;
    forEachAround(differences.size, pixel, 1, [&](int x, int y) { isLone &= outlierSign(differences.at(x, y)) == 0; });
    return isLone;
}

}  // namespace

bool isNoisy(const RenderSettings& settings) {
    return rowOf(kIntegrators, settings.integrator).noisy &&
           (settings.show == Show::Color || settings.show == Show::RayCount);
}

Image<float> noiseLevels(const Film& measured, const Film& judged, const RenderSettings& settings) {
    Image<float> noise(measured.color.size);
    ImageF low(noise.size);
    ImageF high(noise.size);
    for (std::size_t i = 0; i < noise.pixels.size(); ++i) {
        const vec4 mean = measured.color.pixels[i];
        if (mean.w < kMinSamplesForVariance) {
            noise.pixels[i] = kInfinity;
            continue;
        }
        const float transparency = measured.transparency.empty() ? 0 : measured.transparency.pixels[i].w;
        const vec4 variance = glm::max(vec4(vec3(measured.variance.pixels[i]), transparency), 0.0f) / (mean.w - 1);
        const vec4 margin = kStandardErrors * glm::sqrt(variance / std::max(judged.color.pixels[i].w, 1.0f));
        low.pixels[i] = glm::max(vec3(mean - margin), 0.0f);
        high.pixels[i] = vec3(mean + margin);
        noise.pixels[i] = 2 * 255 * margin.w;
    }
    const Image<int> widths = largestDifferences(toneMapped(high, settings), toneMapped(low, settings));
    for (std::size_t i = 0; i < noise.pixels.size(); ++i) noise.pixels[i] += float(std::abs(widths.pixels[i]));
    return noise;
}

NoiseVerdict testAgainstNoise(const Image8& first, const Image8& second, const Image<float>& noise) {
    NoiseVerdict verdict{strongestBias(first, second)};
    const Image<int> differences = largestDifferences(first, second);
    const Image<std::int8_t> clustered = clusteredOutliers(differences);
    const Image<std::int8_t> crowded = crowdedOutliers(differences);
    double errors = 0;
    for (int y = 0; y < first.size.height; ++y) {
        for (int x = 0; x < first.size.width; ++x) {
            if (differences.at(x, y) == 0) continue;
            const float allowed = noiseAround(noise, {x, y});
            const vec4 beyond = vec4(glm::abs(levelDifference(first.at(x, y), second.at(x, y)))) - allowed;
            const vec3 error = glm::clamp(glm::max(vec3(beyond), beyond.w), 0.0f, float(kOutlierLevels));
            errors += (error.r + error.g + error.b) / 3;
            const bool isOutlier = float(std::abs(differences.at(x, y))) > allowed + kOutlierLevels;
            const bool isInPatch = clustered.at(x, y) != 0 || crowded.at(x, y) != 0;
            if (isInPatch || (isOutlier && !isLoneOutlier(differences, {x, y}))) ++verdict.outlierPixels;
        }
    }
    const auto pixels = double(first.size.area());
    const auto pardoned = double(std::min(kPardonedFireflies, first.size.area() / 2));
    verdict.meanError = errors / pixels;
    verdict.hasTooMuchError = errors > std::max(kPlainLimits.maxMeanError * pixels, kOutlierLevels * pardoned);
    verdict.hasTooManyOutliers =
        double(verdict.outlierPixels) > std::max(kPlainLimits.maxOutlierFraction * pixels, pardoned) ||
        double(std::ranges::count(crowded.pixels, 1)) > kMaxCrowdedFraction * pixels;
    return verdict;
}

}  // namespace raywalk
