#pragma once

#include <cstddef>
#include <map>
#include <set>

namespace raywalk {

struct Range {
    std::size_t first = 0;
    std::size_t count = 0;

    [[nodiscard]] std::size_t end() const { return first + count; }
};

// Hands out ranges of a table that grows as needed, and takes them back: the smallest hole that fits, or else the end.
class RangeAllocator {
public:
    [[nodiscard]] Range allocate(std::size_t count);
    void free(Range range);

    // Past the last range that is in use.
    [[nodiscard]] std::size_t end() const { return end_; }
    // Whether so little is in use that filling the table again costs less than what was freed did.
    [[nodiscard]] bool isMostlyHoles() const { return 3 * holeCount_ > 2 * end_; }

private:
    void addHole(Range hole);
    void removeHole(Range hole);

    std::map<std::size_t, std::size_t> holes_;                   // First, count.
    std::set<std::pair<std::size_t, std::size_t>> holesBySize_;  // Count, first.
    std::size_t holeCount_ = 0;                                  // Of items.
    std::size_t end_ = 0;
};

}  // namespace raywalk
