#pragma once

#include <string_view>

namespace raywalk {

// Makes the device fail on purpose, to test what follows. Counts run from 1, over all devices of the process,
// and each fault happens once. RAYWALK_FAULT gives the first plan: "lose-device=N" or "fail-allocation=N".
struct FaultPlan {
    long loseDeviceAtSubmit = 0;
    long failAllocation = 0;
};

// RAYWALK_DISCRETE=1: every device counts as a discrete GPU, whose own memory is not mapped. That runs the staging
// copies and the GPUs' shaders on a software driver.
[[nodiscard]] bool pretendsDiscrete();

// Throws InputError.
[[nodiscard]] FaultPlan parseFaultPlan(std::string_view text);

// Replaces the plan, and counts from now.
void planFaults(const FaultPlan& plan);

// Each counts one event, and says whether it is the one to fail.
[[nodiscard]] bool submitShouldFail();
[[nodiscard]] bool allocationShouldFail();

}  // namespace raywalk
