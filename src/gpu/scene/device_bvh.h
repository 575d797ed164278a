#pragma once

#include "bvh/scene_bvh.h"
#include "gpu/scene/table.h"

namespace raywalk {

// Entries in the traversal's stacks.
struct StackSizes {
    int top = 1;
    int instance = 1;

    auto operator<=>(const StackSizes&) const = default;
};

// Keeps our BVH in two tables: first each BLAS's part, which is built once, then the TLAS.
class DeviceBvh {
public:
    DeviceBvh(Table& nodes, Table& primitives) : nodes_(nodes), primitives_(primitives) {}

    shader::Roots update(const PackedGeometry& geometry);

    [[nodiscard]] StackSizes stacks() const { return stacks_; }
    // Enough for any BLAS to be moved, and for objects to be added.
    [[nodiscard]] StackSizes stacksForEditing() const;

private:
    void addBlases(const PackedGeometry& geometry);

    Table& nodes_;
    Table& primitives_;
    std::vector<StoredBvh> blases_;
    std::size_t nodeCount_ = 0;  // Of the BLASes.
    std::size_t primitiveCount_ = 0;
    std::uint64_t epoch_ = 0;
    StackSizes stacks_;
};

}  // namespace raywalk
