#include <cstdio>
#include <cstdlib>

#include "core/platform_child.h"
#include "support/catch.h"

namespace raywalk::test {
namespace {

constexpr ChildLimits kSmallChild{.bytes = 64 << 20, .cpuSeconds = 1};

int childRuns = 0;

const ChildTask kRepeat("repeat", [](std::string_view input, int times) {
    ++childRuns;
    std::puts("A library's chatter");
    std::fflush(stdout);
    std::string result;
    while (times-- > 0) result += input;
    return result;
});

const ChildTask kCrash("crash", [](std::string_view, int aborts) -> std::string {
    if (aborts != 0) std::abort();
    __builtin_trap();
});

const ChildTask kSpin("spin", [](std::string_view, int) {
    for (volatile bool goesOn = true; goesOn;) continue;
    return std::string();
});

TEST_CASE("a child's input and result go whole, and its changes do not come back") {
    std::string input(3 << 20, '\0');
    for (std::size_t index = 0; index < input.size(); ++index) input[index] = char(index % 251);
    const ChildOutcome outcome = kRepeat.run(input, kSmallChild, 2);
    CHECK(outcome.end == ChildOutcome::End::Returned);
    CHECK((outcome.result == input + input));
    CHECK(childRuns == 0);
}

TEST_CASE("a child that crashes or never ends is told from one that returns") {
    CHECK(kCrash.run("", kSmallChild, 0).end == ChildOutcome::End::Crashed);
    CHECK(kCrash.run("", kSmallChild, 1).end == ChildOutcome::End::Crashed);
    CHECK(kSpin.run("", kSmallChild).end == ChildOutcome::End::OutOfTime);
}

// The sanitizer's allocator ends the process itself.
#ifndef __SANITIZE_ADDRESS__
TEST_CASE("a child gets no more memory than its limit") {
    CHECK(kRepeat.run(std::string(1 << 20, 'a'), kSmallChild, 1024).end == ChildOutcome::End::OutOfMemory);
}
#endif

}  // namespace
}  // namespace raywalk::test
