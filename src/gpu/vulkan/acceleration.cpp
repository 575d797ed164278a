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

VkAccelerationStructureBuildGeometryInfoKHR buildInfoOf(const BuildArrays& arrays, VkAccelerationStructureTypeKHR type,
                                                        Upkeep upkeep) {
    VkBuildAccelerationStructureFlagsKHR flags = VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_TRACE_BIT_KHR;
    if (upkeep == Upkeep::Compacted) flags |= VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_COMPACTION_BIT_KHR;
    if (upkeep == Upkeep::Updated) flags |= VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_UPDATE_BIT_KHR;
    return {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
            .type = type,
            .flags = flags,
            .geometryCount = std::uint32_t(arrays.geometries.size()),
            .pGeometries = arrays.geometries.data()};
}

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

Structures::Structures(Device& device, std::span<const StructureInput> inputs, Upkeep upkeep) : upkeep_(upkeep) {
    if (inputs.empty()) return;
    reserve(device, inputs);
    if (upkeep == Upkeep::Updated) build(device, inputs, VK_NULL_HANDLE);
    if (upkeep != Upkeep::Compacted) return;
    const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_ACCELERATION_STRUCTURE_COMPACTED_SIZE_KHR,
                                     .queryCount = std::uint32_t(inputs.size())};
    const auto sizes = device.make(vkCreateQueryPool, vkDestroyQueryPool, info, "make a query pool");
    build(device, inputs, sizes.get());
    scratch_ = {};
    *this = compacted(device, sizes.get());
}

bool Structures::fit(std::span<const StructureInput> inputs) const {
    const auto fitsGeometry = [](const StructureGeometry& wanted, const StructureGeometry& held) {
        return wanted.geometry.geometryType == held.geometry.geometryType &&
               wanted.geometry.flags == held.geometry.flags && wanted.count <= held.count;
    };
    return std::ranges::equal(inputs, reservedFor_, [&](const auto& wanted, const auto& held) {
        return std::ranges::equal(wanted, held, fitsGeometry);
    });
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

void Structures::reserve(Device& device, std::span<const StructureInput> inputs) {
    const bool top = inputs[0].at(0).geometry.geometryType == VK_GEOMETRY_TYPE_INSTANCES_KHR;
    const auto type =
        top ? VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR : VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR;
    const VkDeviceSize scratchAlignment = std::max(device.info().scratchAlignment, 1u);
    const auto sizesOf = RW_EXTENSION(vkGetAccelerationStructureBuildSizesKHR);
    std::vector<VkDeviceSize> sizes;
    VkDeviceSize scratchBytes = 0;
    for (const StructureInput& input : inputs) {
        const BuildArrays arrays(input);
        const VkAccelerationStructureBuildGeometryInfoKHR info = buildInfoOf(arrays, type, upkeep_);
        VkAccelerationStructureBuildSizesInfoKHR needs{VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
        sizesOf(device.handle(), VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &info, arrays.counts.data(), &needs);
        sizes.push_back(needs.accelerationStructureSize);
        scratchAddresses_.push_back(scratchBytes);
        scratchBytes +=
            alignedUp(std::max(needs.buildScratchSize, upkeep_ == Upkeep::Updated ? needs.updateScratchSize : 0),
                      scratchAlignment);
    }
    requireBudget(device, std::accumulate(sizes.begin(), sizes.end(), scratchBytes));
    allocate(device, type, sizes);
    scratch_ = Buffer(device, scratchBytes + scratchAlignment,
                      VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, Memory::Device,
                      "building acceleration structures");
    for (VkDeviceAddress& address : scratchAddresses_) address += alignedUp(scratch_.address(), scratchAlignment);
    reservedFor_.assign(inputs.begin(), inputs.end());
    buildAll_ = RW_EXTENSION(vkCmdBuildAccelerationStructuresKHR);
}

void Structures::recordBuilds(VkCommandBuffer commands, std::span<const std::size_t> indices,
                              std::span<const StructureInput> inputs, VkBuildAccelerationStructureModeKHR mode) const {
    const std::vector<BuildArrays> arrays(inputs.begin(), inputs.end());
    std::vector<VkAccelerationStructureBuildGeometryInfoKHR> builds;
    std::vector<const VkAccelerationStructureBuildRangeInfoKHR*> ranges;
    for (std::size_t i = 0; i < arrays.size(); ++i) {
        VkAccelerationStructureBuildGeometryInfoKHR& info = builds.emplace_back(buildInfoOf(arrays[i], type_, upkeep_));
        info.mode = mode;
        info.dstAccelerationStructure = handle(indices[i]);
        if (mode == VK_BUILD_ACCELERATION_STRUCTURE_MODE_UPDATE_KHR) info.srcAccelerationStructure = handle(indices[i]);
        info.scratchData.deviceAddress = scratchAddresses_[indices[i]];
        ranges.push_back(arrays[i].ranges.data());
    }
    buildAll_(commands, std::uint32_t(builds.size()), builds.data(), ranges.data());
}

void Structures::record(VkCommandBuffer commands, std::span<const std::size_t> indices,
                        std::span<const StructureInput> inputs) const {
    fullBarrier(commands);
    recordBuilds(commands, indices, inputs,
                 upkeep_ == Upkeep::Updated ? VK_BUILD_ACCELERATION_STRUCTURE_MODE_UPDATE_KHR
                                            : VK_BUILD_ACCELERATION_STRUCTURE_MODE_BUILD_KHR);
}

void Structures::build(Device& device, std::span<const StructureInput> inputs, VkQueryPool compactedSizes) const {
    std::vector<std::size_t> all(inputs.size());
    std::iota(all.begin(), all.end(), 0);
    std::vector<VkAccelerationStructureKHR> built(all.size());
    std::ranges::transform(all, built.begin(), [&](std::size_t index) { return handle(index); });
    const auto writeSizes = RW_EXTENSION(vkCmdWriteAccelerationStructuresPropertiesKHR);
    const auto count = std::uint32_t(all.size());
    Commands(device, "building acceleration structures").run([&](VkCommandBuffer commands) {
        recordBuilds(commands, all, inputs, VK_BUILD_ACCELERATION_STRUCTURE_MODE_BUILD_KHR);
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
