#include "gpu/vulkan/faults.h"

#include <atomic>
#include <charconv>

#include "core/error.h"
#include "core/platform.h"

namespace raywalk {
namespace {

struct FaultCountdowns {
    explicit FaultCountdowns(const FaultPlan& plan)
        : submits(plan.loseDeviceAtSubmit), allocations(plan.failAllocation) {}

    std::atomic<long> submits;
    std::atomic<long> allocations;
};

FaultCountdowns& faultCountdowns() {
    static FaultCountdowns countdowns(parseFaultPlan(environmentVariable("RAYWALK_FAULT").value_or("")));
    return countdowns;
}

}  // namespace

FaultPlan parseFaultPlan(std::string_view text) {
    if (text.empty()) return {};
    const std::string_view name = text.substr(0, text.find('=') + 1);
    long count = 0;
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data() + name.size(), end, count).ptr == end && count > 0) {
        if (name == "lose-device=") return {.loseDeviceAtSubmit = count};
        if (name == "fail-allocation=") return {.failAllocation = count};
    }
    throw InputError("RAYWALK_FAULT must be lose-device=N or fail-allocation=N, with N from 1");
}

bool pretendsDiscrete() {
    return environmentVariable("RAYWALK_DISCRETE").value_or("0") != "0";
}

void planFaults(const FaultPlan& plan) {
    faultCountdowns().submits = plan.loseDeviceAtSubmit;
    faultCountdowns().allocations = plan.failAllocation;
}

bool submitShouldFail() {
    return faultCountdowns().submits-- == 1;
}

bool allocationShouldFail() {
    return faultCountdowns().allocations-- == 1;
}

}  // namespace raywalk
