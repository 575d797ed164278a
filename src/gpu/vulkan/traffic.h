#pragma once

#include <cstdint>

namespace raywalk {

// What the host has asked of Vulkan in this process, over all its devices.
struct Traffic {
    std::uint64_t instances = 0;
    std::uint64_t allocations = 0;
    std::uint64_t submits = 0;
    std::uint64_t drains = 0;  // Submits made once the host had seen all earlier ones end, so that a GPU stood idle.
    std::uint64_t readBackBytes = 0;
};

[[nodiscard]] Traffic trafficSince(const Traffic& before = {});

// Any thread may count.
void countTraffic(std::uint64_t Traffic::* counter, std::uint64_t amount = 1);
// Gives the submit's number.
[[nodiscard]] std::uint64_t countSubmit();
void countWaitFor(std::uint64_t submit);

}  // namespace raywalk
