#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>

#include "core/stopwatch.h"
#include "gpu/vulkan/buffer.h"
#include "gpu/vulkan/commands.h"

namespace raywalk {

// Work that the host records while the device runs what came before: at most two submits are in flight. Each sees what
// all earlier ones wrote. For one thread at a time; callbacks run in order, inside its calls, and must not record.
class Stream {
public:
    using Ticket = std::uint64_t;

    explicit Stream(Device& device, const std::string& name = "stream");
    Stream(const Stream&) = delete;
    Stream& operator=(const Stream&) = delete;
    ~Stream() { device_.waitIdle(); }

    // The open command buffer. Opening one waits for all but the last submit.
    [[nodiscard]] VkCommandBuffer commands();
    // Records after a barrier, between two timestamps. `done` is told the device's seconds once the work has run.
    void timed(const std::function<void(VkCommandBuffer)>& record, std::function<void(double)> done = {});
    // After all that is recorded so far. Only megabytes wait for that. Offset and size are multiples of 4.
    void upload(Buffer& buffer, std::span<const std::byte> bytes, VkDeviceSize offset = 0);
    // Once all that is recorded so far has run, and the host can read what it wrote.
    void whenDone(std::function<void()> done);

    // Keeps something alive until then, and until what others have submitted to the queue has run.
    template <typename Resource>
    void retire(Resource resource) {
        (void)commands();
        whenDone([kept = std::make_shared<Resource>(std::move(resource))] {});
    }

    // Of all that is recorded so far.
    [[nodiscard]] Ticket ticket() const { return submitted_ + (open_ ? 1 : 0); }
    // Does nothing if nothing is open.
    void submit(VkSemaphore waitFor = VK_NULL_HANDLE, VkSemaphore signal = VK_NULL_HANDLE);
    // Submits too, if the ticket needs it.
    void wait(Ticket ticket);
    void finish() { wait(ticket()); }

    // Of the timed work that has been waited for.
    [[nodiscard]] double deviceSeconds() const { return deviceSeconds_; }
    [[nodiscard]] double longestSubmitSeconds() const { return longestSubmitSeconds_; }

    // That the host has spent in waiting, whether for this work or for what lay before it in the queue.
    [[nodiscard]] double waitedSeconds() const { return waitedSeconds_; }

private:
    struct Callback {
        std::optional<std::uint32_t> timer;
        std::function<void(double)> done;
    };
    struct Submit {
        std::unique_ptr<Commands> commands;
        Owned<VkQueryPool> timestamps;
        std::uint32_t timers = 0;
        std::vector<Callback> callbacks;
        Stopwatch sinceSubmitted;
    };

    [[nodiscard]] Submit& slotOf(Ticket ticket) { return slots_.at(ticket % slots_.size()); }
    void retireOldest();

    Device& device_;
    std::uint64_t tickMask_;
    std::array<Submit, 2> slots_;
    VkCommandBuffer open_ = VK_NULL_HANDLE;
    Ticket submitted_ = 0;
    Ticket retired_ = 0;
    double deviceSeconds_ = 0;
    double waitedSeconds_ = 0;
    double longestSubmitSeconds_ = 0;
};

}  // namespace raywalk
