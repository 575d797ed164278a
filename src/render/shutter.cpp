#include "render/shutter.h"

#include <bit>
#include <map>

#include "pack/kernel/shader_math.h"
#include "render/frame_record.h"

namespace raywalk {
namespace {

// Pixels with different counts of samples then still share most poses.
constexpr std::uint32_t kInstants = 256;

}  // namespace

void Shutter::startFrame(const FrameParams& params) {
    params_ = params;
    layout_ = FilmLayout(params.settings, params.subset);
    counts_.assign(isOpen() ? layout_.size().area() : 0, 0);
}

void Shutter::resume(const Film& film) {
    for (std::size_t index = 0; index < counts_.size(); ++index)
        counts_[index] = std::uint32_t(film.color.pixels[index].w);
}

FrameParams Shutter::instantOf(std::uint32_t sample) const {
    FrameParams instant = params_;
    if (!params_.shutter) return instant;
    // Van der Corput's sequence, moved so that the planned samples lie in the middles of their strata.
    const std::uint32_t strata = std::min(std::bit_ceil(std::uint32_t(params_.settings.samples)), kInstants);
    const float offset =
        shader::fract(shader::fractionOf(shader::reverseBits(sample % kInstants)) + 0.5f / float(strata)) - 0.5f;
    const ShutterInterval& shutter = *params_.shutter;
    instant.settings.clipTime.seconds += offset * shutter.seconds;
    instant.camera =
        blendedCamera(params_.camera, offset < 0 ? shutter.opening : shutter.closing, 2 * std::abs(offset));
    return instant;
}

void Shutter::trace(Rect region, int samples, const TraceInstant& traceInstant) {
    region = clippedTo(layout_.bounds(), region);
    std::vector<PixelId> pixels;
    for (int y = region.y; y < region.y + region.height; ++y) {
        for (int x = region.x; x < region.x + region.width; ++x) pixels.push_back(pixelId(x, y));
    }
    trace(pixels, samples, traceInstant);
}

void Shutter::trace(std::span<const PixelId> pixels, int samples, const TraceInstant& traceInstant) {
    for (int sample = 0; sample < samples; ++sample) {
        std::map<std::uint32_t, std::vector<PixelId>> byInstant;
        for (const PixelId pixel : pixels) byInstant[counts_[layout_.indexOf(pixel)]++ % kInstants].push_back(pixel);
        for (const auto& [number, group] : byInstant) traceInstant(instantOf(number), group);
    }
}

}  // namespace raywalk
