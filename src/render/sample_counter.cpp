#include "render/sample_counter.h"

#include <algorithm>

#include "render/frame_record.h"

namespace raywalk {

void SampleCounter::resume(const Film& film) {
    counts_.resize(film.color.pixels.size());
    std::ranges::transform(film.color.pixels, counts_.begin(), [](vec4 color) { return std::uint32_t(color.w); });
}

void SampleCounter::add(PixelId pixel, int samples, SampleRange& range) {
    if (counts_.empty()) counts_.assign(layout_.size().area(), even_);
    std::uint32_t& count = counts_[layout_.indexOf(pixel)];
    range.begin = std::min(range.begin, count);
    count += std::max(samples, 0);
    range.end = std::max(range.end, count);
}

SampleRange SampleCounter::add(Rect region, int samples) {
    region = clippedTo(layout_.bounds(), region);
    if (counts_.empty() && region == layout_.bounds()) {
        const std::uint32_t before = even_;
        even_ += std::max(samples, 0);
        return {before, even_};
    }
    SampleRange range{~0u, 0};
    for (int y = region.y; y < region.y + region.height; ++y) {
        for (int x = region.x; x < region.x + region.width; ++x) add(pixelId(x, y), samples, range);
    }
    return range;
}

SampleRange SampleCounter::add(std::span<const PixelId> pixels, int samples) {
    SampleRange range{~0u, 0};
    for (const PixelId pixel : pixels) add(pixel, samples, range);
    return range;
}

}  // namespace raywalk
