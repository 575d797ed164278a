#include "gpu/vulkan/acceleration.h"

#include <fmt/core.h>

#include <algorithm>

#include "gpu/vulkan/commands.h"

#define RW_EXTENSION(name) device.function<PFN_##name>(#name)

namespace raywalk {
namespace {

constexpr VkDeviceSize kStructureAlignment = 256;
constexpr std::size_t kPrimitivesPerSubmit = 1 << 20;

VkDeviceSize alignedUp(VkDeviceSize value, VkDeviceSize alignment) {
    return (value + alignment - 1) / alignment * alignment;
}

StructureInput inputOf(VkGeometryTypeKHR type, std::uint32_t count, bool opaque) {
    return {{.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
             .geometryType = type,
             .flags = opaque ? VkGeometryFlagsKHR(VK_GEOMETRY_OPAQUE_BIT_KHR) : 0},
            count};
}

VkAccelerationStructureBuildGeometryInfoKHR buildOf(const StructureInput& input) {
    const bool top = input.geometry.geometryType == VK_GEOMETRY_TYPE_INSTANCES_KHR;
    return {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
        .type = top ? VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR : VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR,
        .flags = VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_TRACE_BIT_KHR,
        .mode = VK_BUILD_ACCELERATION_STRUCTURE_MODE_BUILD_KHR,
        .geometryCount = 1,
        .pGeometries = &input.geometry};
}

}  // namespace

StructureInput StructureInput::triangles(VkDeviceAddress corners, std::uint32_t stride, std::uint32_t count,
                                         bool opaque) {
    StructureInput input = inputOf(VK_GEOMETRY_TYPE_TRIANGLES_KHR, count, opaque);
    input.geometry.geometry.triangles = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
                                         .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
                                         .vertexData = {corners},
                                         .vertexStride = stride,
                                         .maxVertex = std::max(3 * count, 1u) - 1,
                                         .indexType = VK_INDEX_TYPE_NONE_KHR};
    return input;
}

StructureInput StructureInput::boxes(VkDeviceAddress boxes, std::uint32_t count) {
    StructureInput input = inputOf(VK_GEOMETRY_TYPE_AABBS_KHR, count, true);
    input.geometry.geometry.aabbs = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
                                     .data = {boxes},
                                     .stride = sizeof(VkAabbPositionsKHR)};
    return input;
}

StructureInput StructureInput::instances(VkDeviceAddress instances, std::uint32_t count) {
    StructureInput input = inputOf(VK_GEOMETRY_TYPE_INSTANCES_KHR, count, false);
    input.geometry.geometry.instances = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
                                         .data = {instances}};
    return input;
}

Structures::Structures(Device& device, std::span<const StructureInput> inputs) {
    if (inputs.empty()) return;
    std::vector<VkDeviceSize> starts{0};
    VkDeviceSize scratchBytes = 0;
    for (const StructureInput& input : inputs) {
        const auto build = buildOf(input);
        VkAccelerationStructureBuildSizesInfoKHR sizes{VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
        RW_EXTENSION(vkGetAccelerationStructureBuildSizesKHR)
        (device.handle(), VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &build, &input.count, &sizes);
        starts.push_back(starts.back() + alignedUp(sizes.accelerationStructureSize, kStructureAlignment));
        scratchBytes = std::max(scratchBytes, sizes.buildScratchSize);
    }
    // Past the budget, drivers page to the host's memory, which is far slower than the compute traversal.
    if (const VkDeviceSize needed = starts.back() + scratchBytes, spare = device.spareBytes(); needed > spare) {
        throw DeviceMemoryError(fmt::format("acceleration structures need {} MiB, but {} has {} MiB free", needed >> 20,
                                            device.info().name, spare >> 20));
    }
    constexpr VkBufferUsageFlags kAddressed = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    storage_ = Buffer(device, starts.back(), kAddressed | VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR,
                      Memory::Device, "acceleration structures");
    const VkDeviceSize scratchAlignment = std::max(device.info().scratchAlignment, 1u);
    const Buffer scratch(device, scratchBytes + scratchAlignment, kAddressed | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                         Memory::Device, "building acceleration structures");

    for (std::size_t i = 0; i < inputs.size(); ++i) {
        const VkAccelerationStructureCreateInfoKHR info{
            .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
            .buffer = storage_.handle(),
            .offset = starts[i],
            .size = starts[i + 1] - starts[i],
            .type = buildOf(inputs[i]).type};
        handles_.push_back(device.make(RW_EXTENSION(vkCreateAccelerationStructureKHR),
                                       RW_EXTENSION(vkDestroyAccelerationStructureKHR), info,
                                       "make an acceleration structure"));
        const VkAccelerationStructureDeviceAddressInfoKHR which{
            .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR,
            .accelerationStructure = handle(i)};
        addresses_.push_back(RW_EXTENSION(vkGetAccelerationStructureDeviceAddressKHR)(device.handle(), &which));
    }

    Commands commands(device, "building acceleration structures");
    for (std::size_t next = 0; next < inputs.size();) {
        commands.run([&](VkCommandBuffer recording) {
            for (std::size_t load = 0; next < inputs.size() && load < kPrimitivesPerSubmit; ++next) {
                auto build = buildOf(inputs[next]);
                build.dstAccelerationStructure = handle(next);
                build.scratchData.deviceAddress = alignedUp(scratch.address(), scratchAlignment);
                const VkAccelerationStructureBuildRangeInfoKHR range{.primitiveCount = inputs[next].count};
                const auto* ranges = &range;
                RW_EXTENSION(vkCmdBuildAccelerationStructuresKHR)(recording, 1, &build, &ranges);
                fullBarrier(recording);
                load += inputs[next].count + 1024;
            }
        });
    }
}

}  // namespace raywalk

#undef RW_EXTENSION
