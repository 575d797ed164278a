#include "pack/range_allocator.h"

#include <algorithm>
#include <random>
#include <vector>

#include "support/catch.h"

namespace raywalk {

TEST_CASE("ranges never overlap, and all their room comes back") {
    std::mt19937 random(3);
    RangeAllocator allocator;
    std::vector<Range> live;
    std::size_t peak = 0;
    for (int step = 0; step < 2000; ++step) {
        if (live.size() >= 20) {
            std::swap(live[random() % live.size()], live.back());
            allocator.free(live.back());
            live.pop_back();
        }
        const Range range = allocator.allocate(1 + random() % 100);
        REQUIRE(std::ranges::none_of(
            live, [&](Range other) { return other.first < range.end() && range.first < other.end(); }));
        live.push_back(range);
        peak = std::max(peak, allocator.end());
    }
    CHECK(peak < 2500);
    for (const Range range : live) allocator.free(range);
    CHECK(allocator.end() == 0);
}

TEST_CASE("a table is mostly holes once two thirds of it are") {
    RangeAllocator allocator;
    const Range first = allocator.allocate(60);
    const Range second = allocator.allocate(10);
    (void)allocator.allocate(30);
    allocator.free(first);
    CHECK(!allocator.isMostlyHoles());
    allocator.free(second);
    CHECK(allocator.isMostlyHoles());
    CHECK(allocator.allocate(70).first == 0);
}

}  // namespace raywalk
