#pragma once

#include <array>

#include "gpu/vulkan/storage_image.h"
#include "gpu/vulkan/stream.h"
#include "pack/kernel/shader_math.h"
#include "render/renderer.h"

namespace raywalk {

// A Film's AOVs as images, which may be larger than the frame, so that changing its size allocates nothing.
class DeviceFilm {
public:
    enum Aov : std::uint8_t {
        Color,
        Variance,
        Albedo,
        NormalDepth,
        Residual,
        Transparency,
        Openness,
        VisibleAlbedo,
        VisibleNormalDepth,
        Motion,
        Ids,
        VisiblePoint
    };

    DeviceFilm(Device& device, Stream& stream) : device_(device), stream_(stream) {}

    // Whether start() would keep every image.
    [[nodiscard]] bool holds(const FrameParams& params) const;
    // Empties the film, without touching the images yet. It waits for the stream only to replace them.
    void start(const FrameParams& params);
    // Whether the images still hold an earlier frame.
    [[nodiscard]] bool isStale() const { return stale_; }
    void clearIfStale();
    // For a caller that has written every pixel.
    void markWritten() { stale_ = false; }

    [[nodiscard]] Film read();
    void write(const Film& film);

    [[nodiscard]] const FrameParams& params() const { return params_; }
    [[nodiscard]] const FilmLayout& layout() const { return layout_; }
    [[nodiscard]] Size size() const { return layout_.size(); }
    [[nodiscard]] Rect bounds() const { return layout_.bounds(); }
    // In layout GENERAL. An AOV that the frame lacks may be a single pixel.
    [[nodiscard]] const StorageImage& image(std::size_t aov) const { return images_.at(aov); }
    [[nodiscard]] StorageImage& image(std::size_t aov) { return images_.at(aov); }

private:
    [[nodiscard]] bool uses(std::size_t aov) const;

    Device& device_;
    Stream& stream_;
    FrameParams params_;
    FilmLayout layout_;
    std::array<StorageImage, shader::kFilmAovCount> images_;
    bool stale_ = true;
};

}  // namespace raywalk
