#pragma once

#include "bvh/scene_bvh.h"
#include "gpu/scene/deformer.h"
#include "gpu/scene/table.h"

namespace raywalk {

// Entries in the traversal's stacks.
struct StackSizes {
    int top = 1;
    int instance = 1;

    auto operator<=>(const StackSizes&) const = default;
};

// Keeps our BVH in two tables: a range of each for every BLAS, and the TLAS behind them.
class DeviceBvh {
public:
    DeviceBvh(Table& nodes, Table& primitives) : nodes_(nodes), primitives_(primitives) {}

    shader::Roots update(const PackedGeometry& geometry);

    [[nodiscard]] BlasPlace placeOf(std::size_t blas) const {
        return {residences_[blas].primitives, residences_[blas].nodes, residences_[blas].levels};
    }

    // Until then they only grow, so that the poses of a clip need few shaders.
    void shrinkStacks() { stacks_ = neededStacks_; }
    [[nodiscard]] StackSizes stacks() const { return stacks_; }
    // Enough for any BLAS to be moved, and for objects to be added.
    [[nodiscard]] StackSizes stacksForEditing() const;

private:
    struct Residence {
        Revision revision = 0;
        Range nodes;
        Range primitives;
        std::vector<std::vector<std::uint32_t>> levels;
    };

    void replaceBlases(const PackedGeometry& geometry);

    Table& nodes_;
    Table& primitives_;
    std::vector<StoredBvh> blases_;
    std::vector<Residence> residences_;
    RangeAllocator nodeRanges_;
    RangeAllocator primitiveRanges_;
    StackSizes stacks_;
    StackSizes neededStacks_;
};

}  // namespace raywalk
