#include "core/parallel.h"

#include <algorithm>
#include <optional>
#include <string>

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "core/math.h"
#include "core/platform.h"

namespace raywalk {
namespace {

unsigned chosenCoreCount = 0;

}  // namespace

unsigned coreCount() {
    static const auto allowed = unsigned(tbb::info::default_concurrency());
    return chosenCoreCount > 0 ? std::min(chosenCoreCount, allowed) : allowed;
}

void setCoreCount(unsigned count) {
    static std::optional<tbb::global_control> limit;
    chosenCoreCount = count;
    limit.emplace(tbb::global_control::max_allowed_parallelism, coreCount());
    setEnvironmentVariable("LP_NUM_THREADS", std::to_string(count));  // Those of Mesa's software driver.
}

void parallelFor(std::size_t count, const std::function<void(std::size_t)>& work) {
    // A nested loop has its own context, so that a failure elsewhere cannot end it half done, and is isolated, so that
    // its thread takes no other item of the outer loop while it waits.
    tbb::task_group_context context(tbb::task_group_context::isolated);
    tbb::this_task_arena::isolate(
        [&] { tbb::parallel_for(std::size_t(0), count, work, tbb::simple_partitioner(), context); });
}

void parallelRanges(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& work) {
    parallelFor(groupsFor(count, grain),
                [&](std::size_t range) { work(range * grain, std::min(count, (range + 1) * grain)); });
}

}  // namespace raywalk
