#pragma once

#include "gpu/trace/kernels.h"
#include "gpu/trace/submit_planner.h"
#include "gpu/vulkan/stream.h"

namespace raywalk {

// The shader to run, and what one sample may need room for.
struct Workload {
    ShaderKey kernel;
    std::uint32_t stackEntries = 0;
    std::uint32_t lightSamples = 0;  // At one hit.
    std::size_t filmPixels = 0;      // A frame's jobs may grow to this, and room is made once.

    [[nodiscard]] bool isWavefront() const { return kernel.program == Program::Wavefront; }
    // That the wavefront queues at one visit to a hit.
    [[nodiscard]] std::uint32_t shadowRays() const { return std::clamp(lightSamples, 1u, 4u); }
    // With no more than that many entries of the stack.
    [[nodiscard]] std::size_t workBytesPerSlot(std::uint32_t maxEntries = UINT32_MAX) const;
    [[nodiscard]] std::size_t queueBytesPerSlot() const;
};

// The state of the samples that are under way, and the dispatches that take it further by either scheduler.
class SlotPool {
public:
    SlotPool(Device& device, Kernels& kernels, Stream& stream);

    // Gives as many slots as the job can use and the memory allows. To grow, it waits for the stream.
    [[nodiscard]] std::uint32_t reserve(const Workload& workload, std::uint32_t pixels);
    void record(VkCommandBuffer commands, const Workload& workload, shader::Job job, const Batch& batch) const;

private:
    void allocate(std::size_t workBytes, std::size_t queueBytes);
    void dispatchSlots(VkCommandBuffer commands, const Workload& workload, const shader::Job& job) const;
    void recordWavefront(VkCommandBuffer commands, const Workload& workload, shader::Job job, bool isTail) const;

    Device& device_;
    Kernels& kernels_;
    Stream& stream_;
    std::size_t poolBytes_;  // Of what samples commonly touch.
    std::size_t maxBytes_;   // With their deep stacks.
    Buffer work_;
    Buffer queues_;
};

}  // namespace raywalk
