#include "pack/range_allocator.h"

namespace raywalk {

Range RangeAllocator::allocate(std::size_t count) {
    if (count == 0) return {};
    const auto fitting = holesBySize_.lower_bound({count, 0});
    if (fitting == holesBySize_.end()) {
        end_ += count;
        return {end_ - count, count};
    }
    const Range hole{fitting->second, fitting->first};
    removeHole(hole);
    if (hole.count > count) addHole({hole.first + count, hole.count - count});
    return {hole.first, count};
}

void RangeAllocator::free(Range range) {
    if (range.count == 0) return;
    if (const auto next = holes_.find(range.end()); next != holes_.end()) {
        range.count += next->second;
        removeHole({next->first, next->second});
    }
    if (const auto next = holes_.lower_bound(range.first); next != holes_.begin()) {
        const Range before{std::prev(next)->first, std::prev(next)->second};
        if (before.end() == range.first) {
            removeHole(before);
            range = {before.first, before.count + range.count};
        }
    }
    if (range.end() == end_) {
        end_ = range.first;
    } else {
        addHole(range);
    }
}

void RangeAllocator::addHole(Range hole) {
    holes_.emplace(hole.first, hole.count);
    holesBySize_.emplace(hole.count, hole.first);
    holeCount_ += hole.count;
}

void RangeAllocator::removeHole(Range hole) {
    holes_.erase(hole.first);
    holesBySize_.erase({hole.count, hole.first});
    holeCount_ -= hole.count;
}

}  // namespace raywalk
