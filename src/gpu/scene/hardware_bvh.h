#pragma once

#include <memory>
#include "gpu/scene/table.h"
#include "gpu/vulkan/acceleration.h"
#include "pack/packed_scene.h"

namespace raywalk {

// Keeps the driver's acceleration structures, for ray queries: one for each BLAS, built once, one each for the
// analytic triangles and the other analytic shapes, and the TLAS.
class HardwareBvh {
public:
    HardwareBvh(Device& device, Table& primitives) : device_(device), primitives_(primitives) {}

    shader::Roots update(const PackedGeometry& geometry);

    [[nodiscard]] VkAccelerationStructureKHR top() const { return top_.handle(0); }

private:
    struct Built {
        Revision revision = 0;
        std::shared_ptr<const Structures> group;
        VkDeviceAddress address = 0;
    };

    void buildGroup(const PackedGeometry& geometry, std::span<const std::size_t> indices);
    void replaceBlases(const PackedGeometry& geometry);
    [[nodiscard]] Structures buildAnalytic(const PackedGeometry& geometry) const;
    [[nodiscard]] Buffer inputBuffer(std::span<const std::byte> bytes) const;

    Device& device_;
    Table& primitives_;
    std::vector<Built> blases_;
    std::size_t triangleCount_ = 0;  // In the table, before the analytic shapes.
    Structures analytic_;
    Structures top_;
};

}  // namespace raywalk
