#pragma once

#include <span>

#include "bvh/item.h"

namespace raywalk {

struct ItemRange {
    std::span<BvhItem> items;
    WideBox bounds;
    WideBox twiceCenters;
};

[[nodiscard]] ItemRange rangeOf(std::span<BvhItem> items);

// Reorders two or more items into two groups, neither empty, by the binned surface area heuristic (Wald 2007).
// With `evenly` it halves them instead, which bounds the tree's depth whatever the geometry.
void splitRange(const ItemRange& range, bool evenly, ItemRange& left, ItemRange& right);

}  // namespace raywalk
