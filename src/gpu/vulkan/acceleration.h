#pragma once

#include <vector>

#include "gpu/vulkan/buffer.h"

namespace raywalk {

// What a buffer needs, to be built from.
inline constexpr VkBufferUsageFlags kBuildInputUsage =
    VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR;

// One structure's only geometry.
struct StructureInput {
    VkAccelerationStructureGeometryKHR geometry;
    std::uint32_t count;

    // Three corners each, as floats, `stride` bytes apart.
    [[nodiscard]] static StructureInput triangles(VkDeviceAddress corners, std::uint32_t stride, std::uint32_t count,
                                                  bool opaque);
    [[nodiscard]] static StructureInput boxes(VkDeviceAddress boxes, std::uint32_t count);
    [[nodiscard]] static StructureInput instances(VkDeviceAddress instances, std::uint32_t count);
};

// Acceleration structures that are built together, and share one allocation.
class Structures {
public:
    Structures() = default;
    Structures(Device& device, std::span<const StructureInput> inputs);

    [[nodiscard]] VkAccelerationStructureKHR handle(std::size_t index) const { return handles_.at(index).get(); }
    [[nodiscard]] const std::vector<VkDeviceAddress>& addresses() const { return addresses_; }

private:
    Buffer storage_;
    std::vector<Owned<VkAccelerationStructureKHR>> handles_;
    std::vector<VkDeviceAddress> addresses_;
};

}  // namespace raywalk
