#include "image/compare.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "core/error.h"
#include "image/srgb.h"

namespace raywalk {
namespace {

void requireEqualSizes(Size first, Size second) {
    if (first == second) return;
    throw InputError(fmt::format("the pictures differ in size: {} x {} and {} x {}", first.width, first.height,
                                 second.width, second.height));
}

glm::ivec3 channelErrors(Rgba8 first, Rgba8 second) {
    const glm::ivec4 errors = glm::abs(levelDifference(first, second));
    return glm::max(glm::ivec3(errors), errors.a);
}

int unboundedLevel(float linear) {
    constexpr float kSlopeAtWhite = 1.055f / 2.4f;
    const float size = std::abs(linear);
    return int(std::lround(
        std::copysign(255 * (size > 1 ? 1 + kSlopeAtWhite * std::log(size) : srgbFromLinear(size)), linear)));
}

glm::ivec3 channelErrors(vec3 first, vec3 second) {
    const auto levels = [](vec3 linear) {
        return glm::ivec3(unboundedLevel(linear.r), unboundedLevel(linear.g), unboundedLevel(linear.b));
    };
    return glm::abs(levels(first) - levels(second));
}

glm::ivec3 channelErrors(vec4 first, vec4 second) {
    return glm::max(channelErrors(vec3(first), vec3(second)), int(std::lround(255 * std::abs(first.a - second.a))));
}

int largestError(glm::ivec3 errors) {
    return std::max({errors.r, errors.g, errors.b});
}

Rgba8 heatColor(int error) {
    if (error == 0) return {0, 0, 0, 255};
    const std::array<vec3, 4> ramp{vec3(20, 40, 160), vec3(220, 30, 30), vec3(255, 220, 0), vec3(255)};
    const float position = std::min(std::log2(float(error)) / 2, 3.0f);
    const int step = std::min(int(position), 2);
    return {glm::round(glm::mix(ramp[step], ramp[step + 1], position - float(step))), 255};
}

template <typename Pixel>
ImageDiff compareImages(const Image<Pixel>& first, const Image<Pixel>& second, const CompareOptions& options) {
    requireEqualSizes(first.size, second.size);
    ImageDiff diff;
    std::uint64_t sum = 0;
    std::uint64_t squares = 0;
    for (int y = 0; y < first.size.height; ++y) {
        for (int x = 0; x < first.size.width; ++x) {
            const glm::ivec3 errors = channelErrors(first.at(x, y), second.at(x, y));
            sum += errors.r + errors.g + errors.b;
            for (int channel = 0; channel < 3; ++channel) squares += std::uint64_t(errors[channel]) * errors[channel];
            const int error = largestError(errors);
            if (error > options.outlierLevels) ++diff.outlierPixels;
            if (error > diff.worstError) {
                diff.worstError = error;
                diff.worstPixel = {x, y};
            }
        }
    }
    const auto pixels = double(std::max<std::size_t>(first.size.area(), 1));
    diff.meanError = double(sum) / (3 * pixels);
    diff.psnr = squares == 0 ? double(kInfinity) : 10 * std::log10(255.0 * 255.0 * 3 * pixels / double(squares));
    diff.outlierFraction = double(diff.outlierPixels) / pixels;
    return diff;
}

template <typename Pixel>
Image8 heatMapOf(const Image<Pixel>& first, const Image<Pixel>& second) {
    requireEqualSizes(first.size, second.size);
    Image8 heat(first.size);
    std::ranges::transform(first.pixels, second.pixels, heat.pixels.begin(),
                           [](Pixel one, Pixel other) { return heatColor(largestError(channelErrors(one, other))); });
    return heat;
}

}  // namespace

glm::ivec4 levelDifference(Rgba8 first, Rgba8 second) {
    const glm::ivec4 difference = glm::ivec4(first) - glm::ivec4(second);
    const int shown = std::max(first.a, second.a);
    if (shown == 255) return difference;
    return {glm::round(vec3(difference) * (float(shown) / 255)), difference.a};
}

ImageDiff compare(const Image<vec4>& first, const Image<vec4>& second, const CompareOptions& options) {
    return compareImages(first, second, options);
}

ImageDiff compare(const Image8& first, const Image8& second, const CompareOptions& options) {
    return compareImages(first, second, options);
}

ImageDiff compare(const ImageF& first, const ImageF& second, const CompareOptions& options) {
    return compareImages(first, second, options);
}

Image8 heatMap(const Image8& first, const Image8& second) {
    return heatMapOf(first, second);
}

Image8 heatMap(const ImageF& first, const ImageF& second) {
    return heatMapOf(first, second);
}

Image8 heatMap(const Image<vec4>& first, const Image<vec4>& second) {
    return heatMapOf(first, second);
}

Image8 overCheckerboard(Image8 ldr) {
    constexpr int kSquareSide = 8;
    for (int y = 0; y < ldr.size.height; ++y) {
        for (int x = 0; x < ldr.size.width; ++x) {
            Rgba8& pixel = ldr.at(x, y);
            const vec3 behind((x / kSquareSide + y / kSquareSide) % 2 == 0 ? 204 : 153);
            pixel = Rgba8(glm::mix(behind, vec3(pixel), float(pixel.a) / 255) + 0.5f, 255);
        }
    }
    return ldr;
}

Image8 sideBySide(std::span<const Image8> images) {
    Size size;
    for (const Image8& image : images) size = {size.width + image.size.width, std::max(size.height, image.size.height)};
    Image8 joined(size, {0, 0, 0, 255});
    int left = 0;
    for (const Image8& image : images) {
        if (image.empty()) continue;
        for (int y = 0; y < image.size.height; ++y) std::copy_n(&image.at(0, y), image.size.width, &joined.at(left, y));
        left += image.size.width;
    }
    return joined;
}

}  // namespace raywalk
