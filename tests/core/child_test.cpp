#include <csignal>
#include <vector>

#include "core/platform_child.h"
#include "support/catch.h"

namespace raywalk::test {
namespace {

constexpr ChildLimits kSmallChild{.bytes = 64 << 20, .cpuSeconds = 1};

TEST_CASE("a child's result comes back whole, and its changes do not") {
    int changed = 0;
    const ChildOutcome outcome = runInChild([&] { return std::string(1 << 20, char('a' + ++changed)); }, kSmallChild);
    CHECK(outcome.end == ChildOutcome::End::Returned);
    CHECK((outcome.result == std::string(1 << 20, 'b')));
    CHECK(changed == 0);
}

TEST_CASE("a child that crashes or never ends is told from one that returns") {
    const auto crash = [] { return std::to_string(std::raise(SIGSEGV)); };
    const auto spin = [] {
        for (volatile bool goesOn = true; goesOn;) continue;
        return std::string();
    };
    CHECK(runInChild(crash, kSmallChild).end == ChildOutcome::End::Crashed);
    CHECK(runInChild(spin, kSmallChild).end == ChildOutcome::End::OutOfTime);
}

// The sanitizer's allocator ends the process itself.
#ifndef __SANITIZE_ADDRESS__
TEST_CASE("a child gets no more memory than its limit") {
    const auto hoard = [] { return std::string(std::size_t(1) << 30, 'a'); };
    CHECK(runInChild(hoard, kSmallChild).end == ChildOutcome::End::OutOfMemory);
}
#endif

}  // namespace
}  // namespace raywalk::test
