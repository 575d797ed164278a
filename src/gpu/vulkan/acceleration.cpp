#include "gpu/vulkan/acceleration.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "gpu/vulkan/commands.h"

#define RW_EXTENSION(name) device.function<PFN_##name>(#name)

namespace raywalk {
namespace {

constexpr VkDeviceSize kStructureAlignment = 256;

VkDeviceSize alignedUp(VkDeviceSize value, VkDeviceSize alignment) {
    return (value + alignment - 1) / alignment * alignment;
}

StructureGeometry geometryOf(VkGeometryTypeKHR type, std::uint32_t count, bool opaque) {
    return {{.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
             .geometryType = type,
             .flags = opaque ? VkGeometryFlagsKHR(VK_GEOMETRY_OPAQUE_BIT_KHR) : 0},
            count};
}

// One structure's input, in the arrays that Vulkan takes.
struct BuildArrays {
    explicit BuildArrays(const StructureInput& input) {
        for (const StructureGeometry& each : input) {
            geometries.push_back(each.geometry);
            counts.push_back(each.count);
            ranges.push_back({.primitiveCount = each.count});
        }
    }

    std::vector<VkAccelerationStructureGeometryKHR> geometries;
    std::vector<std::uint32_t> counts;
    std::vector<VkAccelerationStructureBuildRangeInfoKHR> ranges;
};

// Past the budget, drivers page to the host's memory, which is far slower than the compute traversal.
void requireBudget(const Device& device, VkDeviceSize needed) {
    const VkDeviceSize spare = device.spareBytes();
    if (needed <= spare) return;
    throw DeviceMemoryError(fmt::format("acceleration structures need {} MiB, but {} has {} MiB free", needed >> 20,
                                        device.info().name, spare >> 20));
}

}  // namespace

StructureGeometry StructureGeometry::triangles(VkDeviceAddress corners, std::uint32_t stride, std::uint32_t count,
                                               bool opaque) {
    StructureGeometry input = geometryOf(VK_GEOMETRY_TYPE_TRIANGLES_KHR, count, opaque);
    input.geometry.geometry.triangles = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
                                         .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
                                         .vertexData = {corners},
                                         .vertexStride = stride,
                                         .maxVertex = std::max(3 * count, 1u) - 1,
                                         .indexType = VK_INDEX_TYPE_NONE_KHR};
    return input;
}

StructureGeometry StructureGeometry::boxes(VkDeviceAddress boxes, std::uint32_t count) {
    StructureGeometry input = geometryOf(VK_GEOMETRY_TYPE_AABBS_KHR, count, true);
    input.geometry.geometry.aabbs = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
                                     .data = {boxes},
                                     .stride = sizeof(VkAabbPositionsKHR)};
    return input;
}

StructureGeometry StructureGeometry::instances(VkDeviceAddress instances, std::uint32_t count) {
    StructureGeometry input = geometryOf(VK_GEOMETRY_TYPE_INSTANCES_KHR, count, false);
    input.geometry.geometry.instances = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
                                         .data = {instances}};
    return input;
}

Structures::Structures(Device& device, std::span<const StructureInput> inputs, Compaction compaction) {
    if (inputs.empty()) return;
    if (compaction == Compaction::No) {
        build(device, inputs, VK_NULL_HANDLE);
        return;
    }
    const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_ACCELERATION_STRUCTURE_COMPACTED_SIZE_KHR,
                                     .queryCount = std::uint32_t(inputs.size())};
    const auto sizes = device.make(vkCreateQueryPool, vkDestroyQueryPool, info, "make a query pool");
    Structures roomy;
    roomy.build(device, inputs, sizes.get());
    *this = roomy.compacted(device, sizes.get());
}

void Structures::allocate(Device& device, VkAccelerationStructureTypeKHR type, std::span<const VkDeviceSize> sizes) {
    VkDeviceSize bytes = 0;
    for (const VkDeviceSize size : sizes) bytes += alignedUp(size, kStructureAlignment);
    requireBudget(device, bytes);
    type_ = type;
    storage_ =
        Buffer(device, bytes,
               VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR,
               Memory::Device, "acceleration structures");
    const auto create = RW_EXTENSION(vkCreateAccelerationStructureKHR);
    const auto destroy = RW_EXTENSION(vkDestroyAccelerationStructureKHR);
    const auto addressOf = RW_EXTENSION(vkGetAccelerationStructureDeviceAddressKHR);
    VkDeviceSize offset = 0;
    for (const VkDeviceSize size : sizes) {
        const VkAccelerationStructureCreateInfoKHR info{
            .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
            .buffer = storage_.handle(),
            .offset = offset,
            .size = size,
            .type = type};
        handles_.push_back(device.make(create, destroy, info, "make an acceleration structure"));
        const VkAccelerationStructureDeviceAddressInfoKHR which{
            .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR,
            .accelerationStructure = handles_.back().get()};
        addresses_.push_back(addressOf(device.handle(), &which));
        offset += alignedUp(size, kStructureAlignment);
    }
}

void Structures::build(Device& device, std::span<const StructureInput> inputs, VkQueryPool compactedSizes) {
    const bool top = inputs[0].at(0).geometry.geometryType == VK_GEOMETRY_TYPE_INSTANCES_KHR;
    const auto type =
        top ? VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR : VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR;
    VkBuildAccelerationStructureFlagsKHR flags = VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_TRACE_BIT_KHR;
    if (compactedSizes != VK_NULL_HANDLE) flags |= VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_COMPACTION_BIT_KHR;
    const VkDeviceSize scratchAlignment = std::max(device.info().scratchAlignment, 1u);
    const auto sizesOf = RW_EXTENSION(vkGetAccelerationStructureBuildSizesKHR);

    const std::vector<BuildArrays> arrays(inputs.begin(), inputs.end());
    std::vector<VkAccelerationStructureBuildGeometryInfoKHR> builds;
    std::vector<const VkAccelerationStructureBuildRangeInfoKHR*> ranges;
    std::vector<VkDeviceSize> sizes;
    VkDeviceSize scratchBytes = 0;
    for (const BuildArrays& each : arrays) {
        builds.push_back({.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
                          .type = type,
                          .flags = flags,
                          .mode = VK_BUILD_ACCELERATION_STRUCTURE_MODE_BUILD_KHR,
                          .geometryCount = std::uint32_t(each.geometries.size()),
                          .pGeometries = each.geometries.data(),
                          .scratchData = {scratchBytes}});
        ranges.push_back(each.ranges.data());
        VkAccelerationStructureBuildSizesInfoKHR needs{VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
        sizesOf(device.handle(), VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &builds.back(), each.counts.data(),
                &needs);
        sizes.push_back(needs.accelerationStructureSize);
        scratchBytes += alignedUp(needs.buildScratchSize, scratchAlignment);
    }
    requireBudget(device, std::accumulate(sizes.begin(), sizes.end(), scratchBytes));
    allocate(device, type, sizes);
    const Buffer scratch(device, scratchBytes + scratchAlignment,
                         VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, Memory::Device,
                         "building acceleration structures");
    const VkDeviceAddress scratchStart = alignedUp(scratch.address(), scratchAlignment);
    std::vector<VkAccelerationStructureKHR> built(builds.size());
    for (std::size_t i = 0; i < builds.size(); ++i) {
        builds[i].dstAccelerationStructure = built[i] = handle(i);
        builds[i].scratchData.deviceAddress += scratchStart;
    }

    const auto buildAll = RW_EXTENSION(vkCmdBuildAccelerationStructuresKHR);
    const auto writeSizes = RW_EXTENSION(vkCmdWriteAccelerationStructuresPropertiesKHR);
    const auto count = std::uint32_t(builds.size());
    Commands(device, "building acceleration structures").run([&](VkCommandBuffer commands) {
        buildAll(commands, count, builds.data(), ranges.data());
        if (compactedSizes == VK_NULL_HANDLE) return;
        vkCmdResetQueryPool(commands, compactedSizes, 0, count);
        fullBarrier(commands);
        writeSizes(commands, count, built.data(), VK_QUERY_TYPE_ACCELERATION_STRUCTURE_COMPACTED_SIZE_KHR,
                   compactedSizes, 0);
    });
}

Structures Structures::compacted(Device& device, VkQueryPool compactedSizes) const {
    std::vector<VkDeviceSize> sizes(handles_.size());
    checkVulkan(vkGetQueryPoolResults(device.handle(), compactedSizes, 0, std::uint32_t(sizes.size()),
                                      std::span(sizes).size_bytes(), sizes.data(), sizeof(VkDeviceSize),
                                      VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
                "read the sizes of acceleration structures");
    Structures tight;
    tight.allocate(device, type_, sizes);
    const auto copy = RW_EXTENSION(vkCmdCopyAccelerationStructureKHR);
    Commands(device, "compacting acceleration structures").run([&](VkCommandBuffer commands) {
        for (std::size_t i = 0; i < sizes.size(); ++i) {
            const VkCopyAccelerationStructureInfoKHR info{
                .sType = VK_STRUCTURE_TYPE_COPY_ACCELERATION_STRUCTURE_INFO_KHR,
                .src = handle(i),
                .dst = tight.handle(i),
                .mode = VK_COPY_ACCELERATION_STRUCTURE_MODE_COMPACT_KHR};
            copy(commands, &info);
        }
    });
    return tight;
}

}  // namespace raywalk

#undef RW_EXTENSION
