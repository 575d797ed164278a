#pragma once

#include <cstdint>
#include <optional>

#include "pack/kernel/shader_math.h"
#include "scene/settings.h"

namespace raywalk {

// A position in the picture: x in the low 16 bits and y in the high ones.
using PixelId = std::uint32_t;

[[nodiscard]] constexpr PixelId pixelId(int x, int y) {
    return PixelId(x) | PixelId(y) << 16;
}

[[nodiscard]] constexpr ivec2 pixelPosition(PixelId pixel) {
    return {int(pixel & 0xffffu), int(pixel >> 16)};
}

// The pixels of a picture that one run renders: a crop, and one shard of its tiles. Users call a shard a part.
struct FilmSubset {
    std::optional<Rect> region;  // Inside the picture.
    int shard = 1;               // From 1.
    int shardCount = 1;

    bool operator==(const FilmSubset&) const = default;
};

// The picture's size; one more each way with Sampling::Corners.
[[nodiscard]] inline Size filmSize(const RenderSettings& settings) {
    const int extra = settings.sampling == Sampling::Corners ? 1 : 0;
    return {settings.size.width + extra, settings.size.height + extra};
}

// Where a film keeps the pixels that it covers: a region as it lies, and a shard's tiles side by side.
class FilmLayout {
public:
    FilmLayout() = default;
    FilmLayout(const RenderSettings& settings, const FilmSubset& subset);

    // The size of the film's images.
    [[nodiscard]] Size size() const { return size_; }
    // The rectangle of the picture that the film covers.
    [[nodiscard]] Rect bounds() const { return bounds_; }
    [[nodiscard]] const shader::FilmTiling& tiling() const { return tiling_; }
    // In the film's images, and among their pixels. The film must cover the pixel.
    [[nodiscard]] ivec2 positionOf(PixelId pixel) const {
        return shader::filmPosition(tiling_, uvec2(pixelPosition(pixel)));
    }
    [[nodiscard]] std::size_t indexOf(PixelId pixel) const {
        const ivec2 position = positionOf(pixel);
        return std::size_t(position.y) * size_.width + position.x;
    }

    bool operator==(const FilmLayout& other) const {
        return bounds_ == other.bounds_ && tiling_.shardCount == other.tiling_.shardCount;
    }

private:
    Rect bounds_;
    Size size_;
    shader::FilmTiling tiling_{};
};

}  // namespace raywalk
