#include "gpu/vulkan/traffic.h"

#include <algorithm>
#include <mutex>

namespace raywalk {
namespace {

std::mutex trafficMutex;
Traffic totalTraffic;
std::uint64_t lastAwaitedSubmit = 0;

}  // namespace

Traffic trafficSince(const Traffic& before) {
    const std::lock_guard lock(trafficMutex);
    const Traffic& now = totalTraffic;
    return {now.instances - before.instances, now.allocations - before.allocations, now.submits - before.submits,
            now.drains - before.drains, now.readBackBytes - before.readBackBytes};
}

void countTraffic(std::uint64_t Traffic::* counter, std::uint64_t amount) {
    const std::lock_guard lock(trafficMutex);
    totalTraffic.*counter += amount;
}

std::uint64_t countSubmit() {
    const std::lock_guard lock(trafficMutex);
    if (lastAwaitedSubmit == totalTraffic.submits) ++totalTraffic.drains;
    return ++totalTraffic.submits;
}

void countWaitFor(std::uint64_t submit) {
    const std::lock_guard lock(trafficMutex);
    lastAwaitedSubmit = std::max(lastAwaitedSubmit, submit);
}

}  // namespace raywalk
