#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "render/film.h"

namespace raywalk {

struct SampleRange {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
};

// Follows on the host how many samples each pixel of a film has, wherever the film itself is.
class SampleCounter {
public:
    explicit SampleCounter(const FilmLayout& layout = {}) : layout_(layout) {}

    void resume(const Film& film);
    // Each returns a range that holds the numbers of all the new samples.
    SampleRange add(Rect region, int samples);
    SampleRange add(std::span<const PixelId> pixels, int samples);

private:
    void add(PixelId pixel, int samples, SampleRange& range);

    FilmLayout layout_;
    std::uint32_t even_ = 0;  // Of every pixel, for as long as `counts_` is empty.
    std::vector<std::uint32_t> counts_;
};

}  // namespace raywalk
