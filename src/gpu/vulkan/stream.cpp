#include "gpu/vulkan/stream.h"

#include <algorithm>
#include <utility>

#include "gpu/vulkan/timestamps.h"

namespace raywalk {
namespace {

constexpr std::uint32_t kTimersPerSubmit = 32;

std::uint64_t timestampMask(const Device& device) {
    std::uint32_t count = device.info().queueFamily + 1;
    std::vector<VkQueueFamilyProperties> families(count);
    vkGetPhysicalDeviceQueueFamilyProperties(device.physical(), &count, families.data());
    const std::uint32_t bits = families.back().timestampValidBits;
    if (bits == 0) throw DeviceError(device.info().name + " has no timestamps, by which work is kept short");
    return ~std::uint64_t(0) >> (64 - bits);
}

}  // namespace

Stream::Stream(Device& device, const std::string& name) : device_(device), tickMask_(timestampMask(device)) {
    const VkQueryPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                     .queryCount = 2 * kTimersPerSubmit};
    for (Submit& slot : slots_) {
        slot.timestamps = device.make(vkCreateQueryPool, vkDestroyQueryPool, pool, "make timestamps");
        slot.commands = std::make_unique<Commands>(device, name);
    }
}

VkCommandBuffer Stream::commands() {
    if (open_ != VK_NULL_HANDLE) return open_;
    while (retired_ + 1 < submitted_) retireOldest();
    Submit& slot = slotOf(submitted_ + 1);
    slot.timers = 0;
    slot.callbacks.clear();
    open_ = slot.commands->begin();
    vkCmdResetQueryPool(open_, slot.timestamps.get(), 0, 2 * kTimersPerSubmit);
    return open_;
}

void Stream::timed(const std::function<void(VkCommandBuffer)>& record, std::function<void(double)> done) {
    if (open_ != VK_NULL_HANDLE && slotOf(ticket()).timers == kTimersPerSubmit) submit();
    VkCommandBuffer recording = commands();
    Submit& slot = slotOf(ticket());
    const std::uint32_t timer = slot.timers++;
    // At the bottom of the pipe, so that no earlier work, and no wait for the screen, is counted.
    vkCmdWriteTimestamp(recording, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, slot.timestamps.get(), 2 * timer);
    fullBarrier(recording);
    record(recording);
    vkCmdWriteTimestamp(recording, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, slot.timestamps.get(), 2 * timer + 1);
    slot.callbacks.push_back({timer, std::move(done)});
}

void Stream::upload(Buffer& buffer, std::span<const std::byte> bytes, VkDeviceSize offset) {
    constexpr std::size_t kMaxUpdateBytes = 65'536;  // Vulkan's limit.
    constexpr std::size_t kMaxRecordedBytes = 32 * kMaxUpdateBytes;
    if (bytes.size() > kMaxRecordedBytes) {
        finish();
        return buffer.upload(bytes, offset);
    }
    fullBarrier(commands());
    for (std::size_t done = 0; done < bytes.size(); done += kMaxUpdateBytes) {
        vkCmdUpdateBuffer(commands(), buffer.handle(), offset + done, std::min(kMaxUpdateBytes, bytes.size() - done),
                          &bytes[done]);
    }
}

void Stream::whenDone(std::function<void()> done) {
    if (ticket() == retired_) return done();
    slotOf(ticket()).callbacks.push_back({std::nullopt, [done = std::move(done)](double) { done(); }});
}

void Stream::submit(VkSemaphore waitFor, VkSemaphore signal) {
    if (std::exchange(open_, VK_NULL_HANDLE) == VK_NULL_HANDLE) return;
    slotOf(submitted_ + 1).sinceSubmitted = {};
    slotOf(submitted_ + 1).commands->submit(waitFor, signal);
    ++submitted_;
}

void Stream::wait(Ticket ticket) {
    if (ticket > submitted_) submit();
    while (retired_ < std::min(ticket, submitted_)) retireOldest();
}

void Stream::retireOldest() {
    Submit& slot = slotOf(retired_ + 1);
    const Stopwatch waiting;
    slot.commands->wait();
    waitedSeconds_ += waiting.seconds();
    const HostTiming host{slot.sinceSubmitted.seconds(), waiting.seconds() / std::max(slot.timers, 1u)};
    ++retired_;
    std::array<std::uint64_t, std::size_t(2) * kTimersPerSubmit> ticks{};
    if (slot.timers > 0) {
        // The work has run, so a timestamp that is not ready never will be. It stays 0.
        const VkResult result =
            vkGetQueryPoolResults(device_.handle(), slot.timestamps.get(), 0, 2 * slot.timers, sizeof(ticks),
                                  ticks.data(), sizeof(ticks[0]), VK_QUERY_RESULT_64_BIT);
        if (result != VK_NOT_READY) checkVulkan(result, "read timestamps");
    }
    double total = 0;
    for (const Callback& callback : std::exchange(slot.callbacks, {})) {
        const std::size_t first = std::size_t(2) * callback.timer.value_or(0);
        const double seconds = callback.timer ? secondsBetween(ticks.at(first), ticks.at(first + 1), tickMask_,
                                                               device_.limits().timestampPeriod, host)
                                              : 0;
        total += seconds;
        deviceSeconds_ += seconds;
        if (callback.done) callback.done(seconds);
    }
    longestSubmitSeconds_ = std::max(longestSubmitSeconds_, total);
}

}  // namespace raywalk
