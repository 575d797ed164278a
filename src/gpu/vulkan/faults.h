#pragma once

#include <string_view>

namespace raywalk {

// Makes the device fail on purpose, to test what follows. Counts run from 1, over all devices of the process,
// and each fault happens once. RAYWALK_FAULT gives the first plan: "lose-device=N" or "fail-allocation=N".
struct FaultPlan {
    long loseDeviceAtSubmit = 0;
    long failAllocation = 0;
};

// Throws InputError.
[[nodiscard]] FaultPlan parseFaultPlan(std::string_view text);

// Replaces the plan, and counts from now.
void planFaults(const FaultPlan& plan);

// Each counts one event, and says whether it is the one to fail.
[[nodiscard]] bool submitShouldFail();
[[nodiscard]] bool allocationShouldFail();

}  // namespace raywalk
