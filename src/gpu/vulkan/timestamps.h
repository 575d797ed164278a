#pragma once

#include <cstdint>

namespace raywalk {

// What the host's clock saw of the submit that holds a pair of timestamps.
struct HostTiming {
    double elapsedSeconds = 0;  // From the submit until it was seen to have run.
    double waitedSeconds = 0;   // This pair's part of the wait for it.
};

// The time between two timestamps. Some drivers give equal ones, or zeros, and all sizing of work trusts this. So where
// they cannot be true, the host's wait stands in: that is long just when the device is what holds things up.
[[nodiscard]] inline double secondsBetween(std::uint64_t start, std::uint64_t end, std::uint64_t mask,
                                           double nanosecondsPerTick, HostTiming host) {
    const double seconds = 1e-9 * nanosecondsPerTick * double((end - start) & mask);
    const bool isPossible = start != 0 && end != 0 && seconds > 0 && seconds <= 2 * host.elapsedSeconds;
    return isPossible ? seconds : host.waitedSeconds;
}

}  // namespace raywalk
