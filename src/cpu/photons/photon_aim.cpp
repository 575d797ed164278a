#include "cpu/photons/photon_aim.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>

#include "core/parallel.h"

namespace raywalk {
namespace {

constexpr float kSeenCellsAcross = 12;  // Of the picture.
constexpr float kMinSeenCellAngle = 1.0f / 64;
constexpr int kSeenScales = 3;  // Each has cells four times as wide as the last.
// On a photon's square, by the finest scale at which it is in sight. It falls gently at first, because the wide cells
// of sparse photons would spread their light into the picture. Photons out of sight still light what is in sight.
constexpr std::array<double, kSeenScales + 1> kSeenWeights{1, 0.3, 0.01, 0.0002};
constexpr std::uint32_t kTrialsPerPatch = 16;
// Of the photons, which go by the prior: a patch whose trials all failed may still be lit in part.
constexpr double kBlindFraction = 0.12;

template <typename Value>
Value quantileOf(std::vector<Value> values, double fraction) {
    const auto place = values.begin() + std::ptrdiff_t(fraction * double(values.size() - 1));
    std::ranges::nth_element(values, place);
    return *place;
}

}  // namespace

SeenPlaces::SeenPlaces(const PhotonTracer& tracer, const shader::FrameRecord& frame, Size size, std::uint32_t rays)
    : eye(frame.eye) {
    std::vector<std::optional<vec3>> places(rays);
    parallelRanges(rays, 128, [&](std::size_t begin, std::size_t end) {
        for (std::size_t ray = begin; ray < end; ++ray) {
            const shader::Sampler rng = shader::samplerFor(frame.seed, {0, 0}, std::uint32_t(ray));
            places[ray] = tracer.seenThrough(uvec2(shader::get2D(rng, 0, 0) * vec2(size.width, size.height)), rng);
        }
    });
    std::vector<float> ranges;
    for (const std::optional<vec3>& place : places) {
        if (place) ranges.push_back(std::max(glm::distance(*place, eye), 1e-12f));
    }
    if (ranges.empty()) ranges.push_back(frame.focusDistance);
    // A parallel projection's pixels do not grow with the distance, so nearly all that it shows counts as near.
    const bool parallel = shader::flagged(frame.flags, shader::kFrameParallel);
    nearRange = quantileOf(ranges, parallel ? 0.9 : 0.05);
    typicalRange = quantileOf(ranges, 0.5);
    pixelAngle = frame.pixelWidth / (parallel ? nearRange : 1);
    cellAngle_ = std::clamp(pixelAngle * std::sqrt(float(size.area())) / kSeenCellsAcross, kMinSeenCellAngle, 0.25f);
    for (const std::optional<vec3>& place : places) {
        for (int scale = 0; place && scale < kSeenScales; ++scale) {
            // Coarse cells are found by few rays as well as by all.
            if (scale > 0 && (&place - places.data()) % (8 * scale) != 0) break;
            for (int corner = 0; corner < 8; ++corner) {
                const vec3 step = vec3(corner & 1, corner >> 1 & 1, corner >> 2) - 0.5f;
                cells_.insert(cellOf(*place + 0.7f * cellAngleOf(scale) * rangeOf(*place) * step, scale));
            }
        }
    }
}

double SeenPlaces::weightOf(vec3 position) const {
    int scale = 0;
    while (scale < kSeenScales && !cells_.contains(cellOf(position, scale))) ++scale;
    return kSeenWeights.at(std::size_t(scale));
}

float SeenPlaces::cellAngleOf(int scale) const {
    constexpr std::array<float, kSeenScales> kWidths{1, 4, 16};
    return cellAngle_ * kWidths.at(std::size_t(scale));
}

float SeenPlaces::rangeOf(vec3 position) const {
    return std::max(glm::distance(position, eye), nearRange);
}

std::uint32_t SeenPlaces::cellOf(vec3 position, int scale) const {
    const std::uint32_t level = shader::photonLevel(rangeOf(position));
    const vec3 cell = glm::floor((position - eye) / shader::photonCellWidth(level, 1.5f * cellAngleOf(scale)));
    return shader::mixBits(shader::photonKey(level, 0, std::uint32_t(scale), vec2(cell)) + std::uint32_t(int(cell.z)));
}

PhotonAim::PhotonAim(const CasterSurfaces& surfaces, const PhotonTracer& tracer, const SeenPlaces& seen,
                     std::uint32_t trials, std::uint32_t seed)
    : surfaces_(surfaces), tracer_(tracer), seen_(seen) {
    for (const CasterPatch& place : surfaces.wholePatches()) patches_.push_back(patchOf(place));
    std::erase_if(patches_, [](const Patch& patch) { return !(patch.prior > 0 && std::isfinite(patch.prior)); });
    if (patches_.empty()) return;
    // Each round looks more closely where the last has found light. With very many casters the prior must do.
    for (const std::uint32_t round : {1, 2, 3}) {
        splitWorthiest((round + 1) * trials / (2 * kTrialsPerPatch), round == 1);
        const std::size_t each = std::min<std::size_t>(kTrialsPerPatch, 4 * trials / patches_.size());
        if (each >= 4) tryPatches(std::uint32_t(each), seed + round);
    }
    cdf_.push_back(0);
    for (const Patch& patch : patches_) cdf_.push_back(cdf_.back() + patch.worth);
    for (double& sum : cdf_) sum /= cdf_.back();
    measureSpacing(trials, seed);
}

PhotonAim::Patch PhotonAim::patchOf(const CasterPatch& place) const {
    constexpr glm::dvec2 kProbes[] = {{0.125, 0.375}, {0.375, 0.875}, {0.625, 0.125}, {0.875, 0.625}};
    double solidAngle = 0;
    for (const glm::dvec2 u : kProbes) {
        const PhotonTarget target = surfaces_.sample(place, u);
        solidAngle += target.area / std::pow(double(seen_.rangeOf(target.position)), 2);
    }
    return {place, solidAngle, solidAngle};
}

void PhotonAim::splitWorthiest(std::size_t count, bool byPrior) {
    std::ranges::make_heap(patches_, {}, &Patch::worth);
    while (patches_.size() < count) {
        std::ranges::pop_heap(patches_, {}, &Patch::worth);
        const Patch whole = patches_.back();
        patches_.pop_back();
        const auto [first, second] = surfaces_.halvesOf(whole.place);
        for (const CasterPatch& half : {first, second}) {
            Patch& patch = patches_.emplace_back(patchOf(half));
            if (!byPrior) patch.worth = whole.worth / 2;
            std::ranges::push_heap(patches_, {}, &Patch::worth);
        }
    }
}

// The picture's variance is least if a patch gets photons by the root mean square of what they add to a pixel.
void PhotonAim::tryPatches(std::uint32_t photonsEach, std::uint32_t seed) {
    std::vector<double> scores(patches_.size());
    parallelRanges(patches_.size(), 8, [&](std::size_t begin, std::size_t end) {
        std::vector<Landing> landings;
        for (std::size_t index = begin; index < end; ++index) {
            landings.clear();
            for (std::uint32_t photon = 0; photon < photonsEach; ++photon) {
                const shader::Sampler rng = shader::samplerFor(seed, {index, 0}, photon);
                tracer_.trace(surfaces_.sample(patches_[index].place, shader::get2D(rng, 0, 0)), rng, landings);
            }
            double squares = 0;
            for (const Landing& landing : landings) {
                const double light =
                    double(shader::maxComponent(glm::abs(landing.flux))) / seen_.rangeOf(landing.position);
                squares += light * light * seen_.weightOf(landing.position);
            }
            scores[index] = std::isfinite(squares) ? std::sqrt(squares) : 0;
        }
    });
    const double total = std::accumulate(scores.begin(), scores.end(), 0.0);
    double priors = 0;
    for (const Patch& patch : patches_) priors += patch.prior;
    for (std::size_t index = 0; index < patches_.size(); ++index) {
        patches_[index].worth = kBlindFraction * patches_[index].prior / priors +
                                (total > 0 ? (1 - kBlindFraction) * scores[index] / total : 0);
    }
}

// From the distances of some photons in sight to their nearest neighbours.
void PhotonAim::measureSpacing(std::uint32_t trials, std::uint32_t seed) {
    constexpr std::size_t kNeighbours = 6;
    constexpr std::size_t kJudged = 64;
    const std::vector<Landing> landings = shoot(0, trials, trials, seed);
    if (landings.size() <= kNeighbours) return;
    std::vector<vec3> judged;
    for (const Landing& landing : landings) {
        if (seen_.holds(landing.position)) judged.push_back(landing.position);
    }
    if (judged.size() < kNeighbours) {
        for (const Landing& landing : landings) judged.push_back(landing.position);
    }
    std::vector<float> spacings;
    std::vector<float> distances(landings.size());
    for (std::size_t i = 0; i < judged.size(); i += 1 + judged.size() / kJudged) {
        std::ranges::transform(landings, distances.begin(),
                               [&](const Landing& other) { return glm::distance(other.position, judged[i]); });
        std::ranges::nth_element(distances, distances.begin() + kNeighbours);
        spacings.push_back(distances[kNeighbours] * std::sqrt(kPi / kNeighbours) / seen_.rangeOf(judged[i]));
    }
    spacingOfOne_ = quantileOf(spacings, 0.6) * std::sqrt(float(trials));
}

float PhotonAim::spacingOf(std::uint32_t count) const {
    return spacingOfOne_ / std::sqrt(float(count));
}

// A scrambled Hammersley set over all patches, so that each has its own photons evenly spread.
std::vector<Landing> PhotonAim::shoot(std::uint32_t begin, std::uint32_t end, std::uint32_t count,
                                      std::uint32_t seed) const {
    using namespace shader;
    std::vector<Landing> landings;
    if (patches_.empty()) return landings;
    landings.reserve(end - begin);
    const std::uint32_t scramble = mixBits(seed);
    for (std::uint32_t photon = begin; photon < end; ++photon) {
        const double place = (photon + double(fractionOf(mixBits(photon ^ scramble)))) / count;
        const auto after = std::upper_bound(cdf_.begin() + 1, cdf_.end() - 1, place);
        const double pmf = after[0] - after[-1];
        const glm::dvec2 u((place - after[-1]) / pmf, fractionOf(reverseBits(scrambleUpward(photon, scramble))));
        PhotonTarget target = surfaces_.sample(patches_[after - cdf_.begin() - 1].place, u);
        target.area = float(target.area / (pmf * count));
        tracer_.trace(target, samplerFor(seed, {0, 1}, photon), landings);
    }
    return landings;
}

}  // namespace raywalk
