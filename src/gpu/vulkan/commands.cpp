#include "gpu/vulkan/commands.h"
#include "gpu/vulkan/traffic.h"

namespace raywalk {
namespace {

void barrierAfterWrites(VkCommandBuffer commands, VkPipelineStageFlags stage, VkAccessFlags access) {
    const VkMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                  .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                  .dstAccessMask = access};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, stage, 0, 1, &barrier, 0, nullptr, 0, nullptr);
}

}  // namespace

void fullBarrier(VkCommandBuffer commands) {
    barrierAfterWrites(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT);
}

Commands::Commands(Device& device, const std::string& name) : device_(device) {
    const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                       .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                       .queueFamilyIndex = device.info().queueFamily};
    pool_ = device.make(vkCreateCommandPool, vkDestroyCommandPool, pool, "make a command pool");
    const VkFenceCreateInfo fence{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    fence_ = device.make(vkCreateFence, vkDestroyFence, fence, "make a fence");
    const VkCommandBufferAllocateInfo buffer{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool_.get(), .commandBufferCount = 1};
    checkVulkan(vkAllocateCommandBuffers(device.handle(), &buffer, &buffer_), "make a command buffer");
    device.setName(VK_OBJECT_TYPE_COMMAND_BUFFER, buffer_, name);
}

Commands::~Commands() {
    if (pending_) device_.waitIdle();
}

void Commands::run(const std::function<void(VkCommandBuffer)>& record) {
    record(begin());
    submit();
    wait();
}

VkCommandBuffer Commands::begin() {
    wait();
    checkVulkan(vkResetCommandPool(device_.handle(), pool_.get(), 0), "reset a command pool");
    const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    checkVulkan(vkBeginCommandBuffer(buffer_, &info), "begin a command buffer");
    fullBarrier(buffer_);
    return buffer_;
}

void Commands::submit(VkSemaphore waitFor, VkSemaphore signal) {
    barrierAfterWrites(buffer_, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
    checkVulkan(vkEndCommandBuffer(buffer_), "end a command buffer");
    checkVulkan(vkResetFences(device_.handle(), 1, fence_.pointer()), "reset a fence");
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    device_.submit({.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                    .waitSemaphoreCount = waitFor != VK_NULL_HANDLE ? 1u : 0u,
                    .pWaitSemaphores = &waitFor,
                    .pWaitDstStageMask = &stage,
                    .commandBufferCount = 1,
                    .pCommandBuffers = &buffer_,
                    .signalSemaphoreCount = signal != VK_NULL_HANDLE ? 1u : 0u,
                    .pSignalSemaphores = &signal},
                   fence_.get());
    pending_ = countSubmit();
}

void Commands::wait() {
    if (!pending_) return;
    device_.wait(fence_.get());
    countWaitFor(std::exchange(pending_, 0));
}

}  // namespace raywalk
