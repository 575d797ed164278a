#pragma once

#include <vector>

#include "gpu/vulkan/buffer.h"

namespace raywalk {

// What a buffer needs, to be built from.
inline constexpr VkBufferUsageFlags kBuildInputUsage =
    VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR;

struct StructureGeometry {
    VkAccelerationStructureGeometryKHR geometry;
    std::uint32_t count;

    // Three corners each, as floats, `stride` bytes apart.
    [[nodiscard]] static StructureGeometry triangles(VkDeviceAddress corners, std::uint32_t stride, std::uint32_t count,
                                                     bool opaque);
    [[nodiscard]] static StructureGeometry boxes(VkDeviceAddress boxes, std::uint32_t count);
    [[nodiscard]] static StructureGeometry instances(VkDeviceAddress instances, std::uint32_t count);
};

// One structure's geometries.
using StructureInput = std::vector<StructureGeometry>;

enum class Upkeep {
    Compacted,  // Built at once. That costs a second submit and a copy, so it is for structures that outlast an edit.
    Updated,    // Built at once, and then refitted by record().
    Rebuilt,    // Built only by record(), as often as wanted.
};

// Acceleration structures that are built together, and share one allocation.
class Structures {
public:
    Structures() = default;
    // One command builds them all, so the device can work on them side by side. Throws DeviceMemoryError.
    Structures(Device& device, std::span<const StructureInput> inputs, Upkeep upkeep);

    // Whether the structures, as they are allocated, could be built from the inputs.
    [[nodiscard]] bool fit(std::span<const StructureInput> inputs) const;
    // Refits or builds the structures at `indices`, each from its input, behind a barrier.
    void record(VkCommandBuffer commands, std::span<const std::size_t> indices,
                std::span<const StructureInput> inputs) const;

    [[nodiscard]] VkAccelerationStructureKHR handle(std::size_t index) const { return handles_.at(index).get(); }
    [[nodiscard]] const std::vector<VkDeviceAddress>& addresses() const { return addresses_; }

private:
    void allocate(Device& device, VkAccelerationStructureTypeKHR type, std::span<const VkDeviceSize> sizes);
    void reserve(Device& device, std::span<const StructureInput> inputs);
    void recordBuilds(VkCommandBuffer commands, std::span<const std::size_t> indices,
                      std::span<const StructureInput> inputs, VkBuildAccelerationStructureModeKHR mode) const;
    // `compactedSizes` may be null.
    void build(Device& device, std::span<const StructureInput> inputs, VkQueryPool compactedSizes) const;
    [[nodiscard]] Structures compacted(Device& device, VkQueryPool compactedSizes) const;

    VkAccelerationStructureTypeKHR type_{};
    Upkeep upkeep_ = Upkeep::Compacted;
    std::vector<StructureInput> reservedFor_;
    Buffer scratch_;
    std::vector<VkDeviceAddress> scratchAddresses_;
    PFN_vkCmdBuildAccelerationStructuresKHR buildAll_ = nullptr;
    Buffer storage_;
    std::vector<Owned<VkAccelerationStructureKHR>> handles_;
    std::vector<VkDeviceAddress> addresses_;
};

}  // namespace raywalk
