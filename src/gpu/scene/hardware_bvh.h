#pragma once

#include "gpu/scene/table.h"
#include "gpu/vulkan/acceleration.h"
#include "pack/packed_scene.h"

namespace raywalk {

// Keeps the driver's acceleration structures, for ray queries: one for each batch, built once, one each for the
// loose triangles and the other loose shapes, and the top level.
class HardwareBvh {
public:
    HardwareBvh(Device& device, Table& primitives) : device_(device), primitives_(primitives) {}

    shader::Roots update(const PackedGeometry& geometry);

    [[nodiscard]] VkAccelerationStructureKHR top() const { return top_.handle(0); }

private:
    void addBatches(const PackedGeometry& geometry);
    [[nodiscard]] Structures buildLoose(const PackedGeometry& geometry) const;
    [[nodiscard]] Buffer inputBuffer(std::span<const std::byte> bytes) const;

    Device& device_;
    Table& primitives_;
    std::vector<Structures> batchGroups_;
    std::vector<VkDeviceAddress> batches_;
    std::size_t triangleCount_ = 0;
    std::uint64_t epoch_ = 0;
    Structures loose_;
    Structures top_;
};

}  // namespace raywalk
