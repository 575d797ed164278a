#pragma once

#include <map>
#include <span>

#include "render/history/passes.h"

namespace raywalk {

// Runs the history's passes on the CPU, and keeps their images.
class HostPasses {
public:
    void run(std::span<const Pass> passes, const Film& film);
    [[nodiscard]] Image8 run(const PicturePasses& passes, const Film& film);

    // One of the film's AOVs, or an image of floats that a pass has written or is to read.
    [[nodiscard]] const Image<vec4>& floats(const PassImage& image, const Film& film);
    void setFloats(const PassImage& image, Image<vec4> content);

    // What upscaling costs for each pixel that it makes. The first call measures it.
    [[nodiscard]] double upscalingSecondsPerPixel();

private:
    [[nodiscard]] void* bind(const PassImage& image, const Film& film);

    Image8 toneMapped_;
    std::map<std::pair<PassImage::Kind, int>, Image<vec4>> floats_;  // Halves too.
    std::map<int, Image8> levels_;
    std::map<int, Image<shader::Texel>> texels_;
    std::map<int, Image<shader::Bounds>> bounds_;
    double upscalingSecondsPerPixel_ = 0;
};

}  // namespace raywalk
