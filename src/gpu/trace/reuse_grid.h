#pragma once

#include "gpu/trace/kernels.h"
#include "gpu/vulkan/buffer.h"
#include "gpu/vulkan/stream.h"

namespace raywalk {

// The memory of shaders/reuse/grid.glsl, and which of its entries still count.
class ReuseGrid {
public:
    ReuseGrid(Device& device, Kernels& kernels, Stream& stream);

    // Lets the frame reuse the light of those before it. `gain` is its exposure. The first
    // call waits for the stream.
    void startFrame(shader::FrameRecord& frame, float gain);
    // The scene or the settings have changed.
    void forget() { oldestFrame_ = frame_ + 1; }

private:
    void allocate(std::size_t entries);

    Device& device_;
    Kernels& kernels_;
    Stream& stream_;
    Buffer entries_;
    std::uint32_t frame_ = 0;
    std::uint32_t oldestFrame_ = 1;
};

}  // namespace raywalk
