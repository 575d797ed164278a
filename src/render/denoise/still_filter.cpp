#include "render/denoise/still_filter.h"

#include <algorithm>
#include <array>

#include "core/parallel.h"
#include "pack/shader_math.h"

namespace raywalk {
namespace {

using shader::falloff;
using shader::kAlbedoFloor;
using shader::luminance;
using shader::square;

constexpr int kLevels = 4;
constexpr float kNormalStrictness = 10;
constexpr float kDepthSlack = 0.01f;
constexpr float kNoiseTolerance = 4;  // Of the variance.
constexpr float kMinVariance = 1e-30f;
constexpr float kBrightestFiltered = 1e12f;              // Its square must not overflow.
constexpr std::array kKernel{1.0f, 2.0f / 3, 1.0f / 6};  // The cubic B-spline, from its middle.

struct Surface {
    vec3 normal{0};  // Shorter where the pixel's samples disagree, and 0 for the sky.
    float depth = 0;
    float slope = 0;  // The depth's change from one pixel to the next.
    bool filtered = false;
};

// xyz: colour demodulated by the albedo, so that textures stay sharp. w: the variance of its luminance.
using Illumination = Image<vec4>;

template <typename Pixel, typename Function>
Image<Pixel> computedImage(Size size, const Function& pixelAt) {
    Image<Pixel> image(size);
    parallelFor(std::size_t(size.height), [&](std::size_t y) {
        for (int x = 0; x < size.width; ++x) image.at(x, int(y)) = pixelAt(x, int(y));
    });
    return image;
}

vec3 albedoAt(const Film& film, int x, int y) {
    return vec3(film.albedo.at(x, y)) + kAlbedoFloor;
}

// Of the mean luminance.
float varianceAt(const Film& film, int x, int y) {
    const float samples = film.color.at(x, y).w;
    return std::max(film.variance.at(x, y).w, 0.0f) / std::max(samples * (samples - 1), 1.0f);
}

// A pixel that an emitter partly covers is as bright and as unsure as a firefly, but spreading its light would make a
// halo. Unlike a firefly, it borders on a pixel that is brighter still, and steady.
bool isRimOfEmitter(const Film& film, int x, int y) {
    const float own = luminance(vec3(film.color.at(x, y)));
    if (own < 1 || varianceAt(film, x, y) < square(0.2f * own)) return false;
    const Size size = film.color.size;
    for (int row = std::max(y - 1, 0); row <= std::min(y + 1, size.height - 1); ++row) {
        for (int column = std::max(x - 1, 0); column <= std::min(x + 1, size.width - 1); ++column) {
            const float other = luminance(vec3(film.color.at(column, row)));
            if (other > std::max(own, 2.0f) && varianceAt(film, column, row) < square(0.1f * other)) return true;
        }
    }
    return false;
}

Surface surfaceAt(const Film& film, int x, int y) {
    const Size size = film.color.size;
    const auto depthAt = [&](int column, int row) {
        if (column < 0 || row < 0 || column >= size.width || row >= size.height) return 0.0f;
        const float hitShare = film.albedo.at(column, row).w;
        return hitShare > 0 ? film.normalDepth.at(column, row).w / hitShare : 0;
    };
    const float depth = depthAt(x, y);
    // The gentler side, since the other may lie across an outline.
    const auto slope = [&](int dx, int dy) {
        return std::min(std::abs(depthAt(x + dx, y + dy) - depth), std::abs(depthAt(x - dx, y - dy) - depth));
    };
    const vec4 color = film.color.at(x, y);
    const bool filtered =
        color.w > 0 && luminance(abs(vec3(color))) < kBrightestFiltered && !isRimOfEmitter(film, x, y);
    return {vec3(film.normalDepth.at(x, y)), depth, slope(1, 0) + slope(0, 1), filtered};
}

// 0 for one plane, and above 1 for surfaces whose light has little in common.
float surfaceDistance(const Surface& first, const Surface& second, int pixelsApart) {
    const vec3 turn = first.normal - second.normal;
    const float allowed = std::min(first.slope, second.slope) * float(pixelsApart) +
                          kDepthSlack * (first.depth + second.depth) + std::numeric_limits<float>::min();
    return kNormalStrictness * dot(turn, turn) + std::abs(first.depth - second.depth) / allowed;
}

// Calls visit(x, y, dx, dy) for the filtered pixels among (2 * Reach + 1)^2 that lie `step` apart.
template <int Reach, typename Visit>
void forEachTap(const Image<Surface>& surfaces, int x, int y, int step, const Visit& visit) {
    for (int dy = -Reach; dy <= Reach; ++dy) {
        const int row = y + dy * step;
        if (row < 0 || row >= surfaces.size.height) continue;
        for (int dx = -Reach; dx <= Reach; ++dx) {
            const int column = x + dx * step;
            if (column >= 0 && column < surfaces.size.width && surfaces.at(column, row).filtered) {
                visit(column, row, dx, dy);
            }
        }
    }
}

// One sample says nothing of its variance, but its neighbours do. Noise differs in every direction, while an edge has
// one along which it does not.
float varianceFromNeighbors(const Illumination& image, const Image<Surface>& surfaces, int x, int y) {
    const auto squaredStep = [&](ivec2 from, ivec2 step) {
        const ivec2 to = glm::clamp(from + step, ivec2(0), ivec2(image.size.width - 1, image.size.height - 1));
        return square(luminance(vec3(image.at(from.x, from.y) - image.at(to.x, to.y))));
    };
    float least = kInfinity;
    for (const ivec2 along : {ivec2(1, 0), ivec2(0, 1), ivec2(1, 1), ivec2(1, -1)}) {
        float sum = 0;
        float count = 0;
        forEachTap<1>(surfaces, x, y, 1, [&](int column, int row, int, int) {
            sum += squaredStep({column, row}, along);
            count += 2;
        });
        const float asFirefly = std::min(squaredStep({x, y}, along), squaredStep({x, y}, -along));
        least = std::min(least, std::max(sum / count, asFirefly));
    }
    return least;
}

// A few samples can agree by chance, so a pixel is taken to be at least as noisy as its surroundings.
float pooledVariance(const Illumination& image, const Image<Surface>& surfaces, int x, int y) {
    float sum = 0;
    float weights = 0;
    forEachTap<2>(surfaces, x, y, 1, [&](int column, int row, int dx, int dy) {
        const float weight =
            falloff(surfaceDistance(surfaces.at(x, y), surfaces.at(column, row), std::abs(dx) + std::abs(dy)));
        sum += weight * image.at(column, row).w;
        weights += weight;
    });
    return std::max(image.at(x, y).w, sum / weights);
}

// The weights are the same both ways, so a firefly's light is spread out and not lost.
vec4 smoothedAt(const Illumination& image, const Image<Surface>& surfaces, int x, int y, int step) {
    const vec4 own = image.at(x, y);
    const Surface& surface = surfaces.at(x, y);
    vec4 sum(0);
    float weights = 0;
    forEachTap<2>(surfaces, x, y, step, [&](int column, int row, int dx, int dy) {
        const vec4 other = image.at(column, row);
        const vec3 change = vec3(other - own);
        const float distance = luminance(change * change) / (kNoiseTolerance * (own.w + other.w) + kMinVariance) +
                               surfaceDistance(surface, surfaces.at(column, row), step * (std::abs(dx) + std::abs(dy)));
        const float weight = kKernel[std::abs(dx)] * kKernel[std::abs(dy)] * falloff(distance);
        sum += weight * vec4(vec3(other), weight * other.w);
        weights += weight;
    });
    return vec4(vec3(sum), sum.w / weights) / weights;
}

}  // namespace

Image<vec4> stillFiltered(const Film& film) {
    const Size size = film.color.size;
    const auto surfaces = computedImage<Surface>(size, [&](int x, int y) { return surfaceAt(film, x, y); });
    Illumination image(size);
    const auto update = [&](const auto& illuminationAt) {
        image = computedImage<vec4>(
            size, [&](int x, int y) { return surfaces.at(x, y).filtered ? illuminationAt(x, y) : vec4(0); });
    };

    update([&](int x, int y) {
        const vec3 albedo = albedoAt(film, x, y);
        return vec4(vec3(film.color.at(x, y)) / albedo, varianceAt(film, x, y) / square(luminance(albedo)));
    });
    update([&](int x, int y) {
        const vec4 illumination = image.at(x, y);
        const float around = varianceFromNeighbors(image, surfaces, x, y);
        // Samples on both sides of an edge differ too, but being evenly spread, they leave little noise in their mean.
        return vec4(vec3(illumination), film.color.at(x, y).w > 1 ? std::min(illumination.w, 4 * around) : around);
    });
    update([&](int x, int y) { return vec4(vec3(image.at(x, y)), pooledVariance(image, surfaces, x, y)); });
    for (int level = 0; level < kLevels; ++level) {
        update([&](int x, int y) { return smoothedAt(image, surfaces, x, y, 1 << level); });
    }

    return computedImage<vec4>(size, [&](int x, int y) {
        const vec4 color = film.color.at(x, y);
        const vec3 filtered = vec3(image.at(x, y)) * albedoAt(film, x, y);
        return surfaces.at(x, y).filtered ? vec4(filtered, color.w) : color;
    });
}

}  // namespace raywalk
