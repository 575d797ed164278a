#include "core/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

#include "core/math.h"
#include "core/platform.h"

namespace raywalk {

namespace {

unsigned chosenCoreCount = 0;

}  // namespace

unsigned coreCount() {
    static const unsigned allowed = allowedCores();
    return chosenCoreCount > 0 ? chosenCoreCount : allowed;
}

void setCoreCount(unsigned count) {
    chosenCoreCount = count;
    setEnvironmentVariable("LP_NUM_THREADS", std::to_string(count));  // Those of Mesa's software driver.
}

void parallelFor(std::size_t count, const std::function<void(std::size_t)>& work) {
    std::atomic<std::size_t> next = 0;
    std::atomic_flag failed;
    std::exception_ptr failure;
    const auto drain = [&] {
        try {
            for (std::size_t item = next++; item < count; item = next++) work(item);
        } catch (...) {
            next = count;
            if (!failed.test_and_set()) failure = std::current_exception();
        }
    };
    {
        std::vector<std::jthread> helpers;
        for (std::size_t i = 1; i < std::min<std::size_t>(count, coreCount()); ++i) helpers.emplace_back(drain);
        drain();
    }
    if (failure) std::rethrow_exception(failure);
}

void parallelRanges(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& work) {
    parallelFor(groupsFor(count, grain),
                [&](std::size_t range) { work(range * grain, std::min(count, (range + 1) * grain)); });
}

}  // namespace raywalk
