#include "bvh/split.h"

#include <algorithm>
#include <array>

namespace raywalk {
namespace {

constexpr int kMaxBins = 32;

struct Binning {
    Float4 start;
    Float4 scale;
    int count;

    [[nodiscard]] Int4 binsOf(const BvhItem& item) const {
        return __builtin_convertvector((item.twiceCenter() - start) * scale, Int4);
    }
};

struct Cut {
    int axis = -1;
    int bin = 0;  // The first of the right side.
    WideBox left;
    WideBox right;
};

Binning binningOf(const ItemRange& range) {
    const int count = int(std::min<std::size_t>(kMaxBins, 4 + range.items.size() / 16));
    const Float4 extent = range.twiceCenters.upper - range.twiceCenters.lower;
    Float4 scale = extent > 1e-30f ? 0.999f * float(count) / extent : Float4{};
    scale[3] = 0;
    return {range.twiceCenters.lower, scale, count};
}

// The half areas of three boxes at once.
Float4 halfAreas(const std::array<WideBox, 3>& boxes) {
    const Float4 a = boxes[0].upper - boxes[0].lower;
    const Float4 b = boxes[1].upper - boxes[1].lower;
    const Float4 c = boxes[2].upper - boxes[2].lower;
    const Float4 x{a[0], b[0], c[0], 0};
    const Float4 y{a[1], b[1], c[1], 0};
    const Float4 z{a[2], b[2], c[2], 0};
    return x * y + (x + y) * z;
}

Cut cheapestCut(std::span<const BvhItem> items, const Binning& binning) {
    std::array<std::array<WideBox, 3>, kMaxBins> boxes;
    std::array<Int4, kMaxBins> counts;
    for (int bin = 0; bin < binning.count; ++bin) {
        boxes[bin].fill(WideBox::none());
        counts[bin] = Int4{};
    }
    for (const BvhItem& item : items) {
        const Int4 bins = binning.binsOf(item);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; ++axis) {
            boxes[bins[axis]][axis].add(item);
            ++counts[bins[axis]][axis];
        }
    }

    // An empty side costs infinity times 0, which is never the cheapest.
    std::array<Float4, kMaxBins> rightCosts;
    std::array<WideBox, 3> side;
    Int4 sideCounts{};
    const auto costWith = [&](int bin) {
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; ++axis) side[axis].add(boxes[bin][axis]);
        sideCounts += counts[bin];
        return halfAreas(side) * __builtin_convertvector(sideCounts, Float4);
    };
    side.fill(WideBox::none());
    for (int bin = binning.count - 1; bin > 0; --bin) rightCosts[bin] = costWith(bin);
    side.fill(WideBox::none());
    sideCounts = Int4{};
    Float4 minCosts = Float4{} + kInfinity;
    Int4 cheapestBins{};
    for (int bin = 1; bin < binning.count; ++bin) {
        const Float4 costs = costWith(bin - 1) + rightCosts[bin];
        cheapestBins = costs < minCosts ? Int4{} + bin : cheapestBins;
        minCosts = costs < minCosts ? costs : minCosts;
    }

    Cut cut{.left = WideBox::none(), .right = WideBox::none()};
    float smallest = kInfinity;
    for (int axis = 0; axis < 3; ++axis) {
        if (minCosts[axis] >= smallest) continue;
        smallest = minCosts[axis];
        cut.axis = axis;
        cut.bin = cheapestBins[axis];
    }
    if (cut.axis < 0) return cut;
    for (int bin = 0; bin < cut.bin; ++bin) cut.left.add(boxes[bin][cut.axis]);
    for (int bin = cut.bin; bin < binning.count; ++bin) cut.right.add(boxes[bin][cut.axis]);
    return cut;
}

WideBox twiceCentersOf(std::span<const BvhItem> items) {
    WideBox centers = WideBox::none();
    for (const BvhItem& item : items) centers.add({item.twiceCenter(), item.twiceCenter()});
    return centers;
}

void halveRange(const ItemRange& range, ItemRange& left, ItemRange& right) {
    const Float4 extent = range.twiceCenters.upper - range.twiceCenters.lower;
    const int axis = extent[0] >= std::max(extent[1], extent[2]) ? 0 : extent[1] >= extent[2] ? 1 : 2;
    const std::span<BvhItem> items = range.items;
    const std::size_t half = items.size() / 2;
    std::ranges::nth_element(items, items.begin() + std::ptrdiff_t(half), {},
                             [axis](const BvhItem& item) { return float(item.twiceCenter()[axis]); });
    left = rangeOf(items.first(half));
    right = rangeOf(items.subspan(half));
}

}  // namespace

ItemRange rangeOf(std::span<BvhItem> items) {
    WideBox bounds = WideBox::none();
    for (const BvhItem& item : items) bounds.add(item);
    return {items, bounds, twiceCentersOf(items)};
}

void splitRange(const ItemRange& range, bool evenly, ItemRange& left, ItemRange& right) {
    const std::span<BvhItem> items = range.items;
    if (items.size() == 2) {
        left = rangeOf(items.first(1));
        right = rangeOf(items.last(1));
        return;
    }
    const Binning binning = binningOf(range);
    const Cut cut = evenly ? Cut{} : cheapestCut(items, binning);
    if (cut.axis < 0) return halveRange(range, left, right);

    // Swapping every item, needed or not, is faster than a branch that cannot be predicted.
    const float start = binning.start[cut.axis];
    const float scale = binning.scale[cut.axis];
    const auto edge = float(cut.bin);
    std::size_t leftCount = 0;
    for (BvhItem& item : items) {
        const bool goesLeft = (item.lower[cut.axis] + item.upper[cut.axis] - start) * scale < edge;
        std::swap(item, items[leftCount]);
        leftCount += goesLeft ? 1 : 0;
    }
    left = {items.first(leftCount), cut.left, twiceCentersOf(items.first(leftCount))};
    right = {items.subspan(leftCount), cut.right, twiceCentersOf(items.subspan(leftCount))};
}

}  // namespace raywalk
