#include "core/parallel.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <set>
#include <thread>

#include "support/catch.h"
#include "support/messages.h"

namespace raywalk {
namespace {

TEST_CASE("nested parallel loops visit every item once") {
    std::vector<std::atomic<int>> visits(40 * 1001);
    parallelFor(40, [&](std::size_t row) {
        parallelRanges(1001, 10, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) ++visits[1001 * row + i];
        });
    });
    CHECK(std::ranges::all_of(visits, [](const std::atomic<int>& count) { return count == 1; }));
}

TEST_CASE("a parallel loop's exception reaches its caller, and cuts no nested loop short") {
    std::atomic<int> cutShort = 0;
    const auto work = [&](std::size_t item) {
        if (item == 20) throw InputError("item 20");
        std::atomic<int> done = 0;
        parallelFor(5000, [&](std::size_t) { ++done; });
        if (done != 5000) ++cutShort;
    };
    CHECK(test::refusalOf([&] { parallelFor(100, work); }) == "item 20");
    CHECK(cutShort == 0);
}

TEST_CASE("with one core, all work runs on the calling thread") {
    const unsigned before = coreCount();
    setCoreCount(1);
    std::mutex mutex;
    std::set<std::thread::id> threads;
    parallelFor(200'000, [&](std::size_t) {
        const std::scoped_lock lock(mutex);
        threads.insert(std::this_thread::get_id());
    });
    setCoreCount(before);
    CHECK(threads == std::set{std::this_thread::get_id()});
}

}  // namespace
}  // namespace raywalk
