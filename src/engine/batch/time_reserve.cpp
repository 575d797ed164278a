#include "engine/batch/time_reserve.h"

#include <algorithm>
#include <random>

#include "core/stopwatch.h"
#include "render/frame_record.h"

namespace raywalk {
namespace {

constexpr int kFirstProbeSide = 32;
constexpr double kReserveMargin = 1.5;        // A large picture misses the caches, and goes to a disk.
constexpr double kNegligibleFraction = 0.02;  // Of the time limit.
constexpr double kLargestProbeFraction = 1.0 / 8;

// A grainy grey wall, since a clean picture would be quick to compress.
Film grainyFilm(const FrameParams& params) {
    Film film = emptyFilm(params);
    std::minstd_rand random;
    std::uniform_real_distribution<float> grain(0.17f, 0.19f);
    for (vec4& pixel : film.color.pixels) pixel = {grain(random), grain(random), grain(random), 16};
    std::ranges::fill(film.variance.pixels, vec4(0.01f));
    std::ranges::fill(film.albedo.pixels, vec4(0.5f, 0.5f, 0.5f, 1));
    std::ranges::fill(film.normalDepth.pixels, vec4(0, 0, 1, 1));
    return film;
}

double probeSeconds(Renderer& renderer, FrameParams params, StopCriteria criteria, const Finisher& finish, int side) {
    params.settings.size = {side, side};
    params.settings.rows.reset();
    criteria.subset = {};
    params = paramsFor(params, criteria);
    renderer.startFrame(params);
    renderer.writeFilm(grainyFilm(params));
    const Stopwatch clock;
    finish(params.settings, criteria);
    return clock.seconds();
}

}  // namespace

// What is the same at any size inflates a small probe's estimate, so probes grow while that matters and they cost
// little.
double finishingSeconds(Renderer& renderer, const FrameParams& params, const StopCriteria& criteria,
                        const Finisher& finish) {
    if (!criteria.seconds) return 0;
    const double negligible = kNegligibleFraction * *criteria.seconds;
    const auto pixels = double(FilmLayout(params.settings, criteria.subset).size().area());
    probeSeconds(renderer, params, criteria, finish, kFirstProbeSide);  // It compiles shaders and loads libraries.
    for (int side = kFirstProbeSide;; side *= 2) {
        const double seconds = probeSeconds(renderer, params, criteria, finish, side);
        const double estimate = kReserveMargin * seconds * std::max(pixels / (side * side), 1.0);
        const bool nextIsCostly = 4 * side * side > kLargestProbeFraction * pixels || seconds > negligible;
        if (nextIsCostly || estimate < negligible) return estimate;
    }
}

StopCriteria withTimeReserve(StopCriteria criteria, double reserveSeconds, double spentSeconds) {
    if (!criteria.seconds) return criteria;
    const double left = *criteria.seconds - spentSeconds;
    criteria.seconds = std::max({left - reserveSeconds, left / 4, 1e-6});
    return criteria;
}

}  // namespace raywalk
