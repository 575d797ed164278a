#include "gpu/trace/reuse_grid.h"

#include <algorithm>

#include "gpu/vulkan/commands.h"
#include "gpu/vulkan/device.h"

namespace raywalk {
namespace {

constexpr std::size_t kBytesPerEntry = 64;
constexpr std::size_t kGridEntries = 1 << 19;
constexpr std::size_t kSoftwareGridEntries = 1 << 16;  // Its moving frames are small.
constexpr std::uint32_t kLastGridFrame = (1 << 24) - 1;
constexpr std::uint32_t kFramesKeptInClips = 16;

}  // namespace

ReuseGrid::ReuseGrid(Device& device, Kernels& kernels, Stream& stream)
    : device_(device), kernels_(kernels), stream_(stream) {
    allocate(1);
}

void ReuseGrid::allocate(std::size_t entries) {
    entries_ = Buffer(device_, entries * kBytesPerEntry, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, Memory::Device,
                      "the reused light");
    kernels_.bindBuffer(shader::kBindReuse, entries_.handle());
}

void ReuseGrid::startFrame(shader::FrameRecord& frame, float gain) {
    const std::size_t entries = device_.isSoftware() ? kSoftwareGridEntries : kGridEntries;
    if (frame_ == 0 || frame_ == kLastGridFrame) {
        stream_.finish();
        allocate(entries);
        vkCmdFillBuffer(stream_.commands(), entries_.handle(), 0, VK_WHOLE_SIZE, 0);
        frame_ = 0;
        forget();
    }
    ++frame_;
    if (shader::flagged(frame.flags, shader::kFrameMoved))
        oldestFrame_ = std::max(oldestFrame_, frame_ - std::min(frame_, kFramesKeptInClips));
    frame.flags |= shader::kFrameReuses;
    frame.reuseGain = gain;
    frame.reuseMask = std::uint32_t(entries - 1);
    frame.reuseFrame = frame_;
    frame.oldestReusedFrame = oldestFrame_;
}

}  // namespace raywalk
