#include "gpu/kernel_variant.h"

#include <array>

#include <fmt/core.h>

#include "core/disk_cache.h"
#include "gpu/vulkan/device_list.h"

namespace raywalk {
namespace {

// Small groups and a stack in shared memory, as Ylitie, Karras and Laine 2017 have them.
constexpr KernelVariant kForGpus{};
constexpr KernelVariant kForSoftware{64, KernelVariant::Stack::Registers, KernelVariant::Leaves::AfterEachNode, false};
constexpr KernelVariant kForOldSoftware{64, KernelVariant::Stack::Registers, KernelVariant::Leaves::AfterAVote, false};

bool canVote(const DeviceInfo& device) {
    return (device.subgroupOperations & VK_SUBGROUP_FEATURE_SHUFFLE_BIT) != 0;
}

std::uint64_t tuningKey(const DeviceInfo& device) {
    const VkPhysicalDeviceProperties& ids = device.properties;
    return hashBytes(
        fmt::format("{} {} {} {} {}", device.name, device.driver, ids.vendorID, ids.deviceID, ids.driverVersion));
}

}  // namespace

std::string KernelVariant::name() const {
    constexpr std::array kStacks{"registers", "shared", "private"};
    constexpr std::array kLeaves{"each-node", "one-leaf", "vote"};
    return fmt::format("{}/{}/{}/{}", groupSize, kStacks.at(std::size_t(stack)), kLeaves.at(std::size_t(leaves)),
                       storageBuffers ? "storage" : "texels");
}

std::vector<KernelVariant> kernelVariantsOf(const DeviceInfo& device) {
    using enum KernelVariant::Stack;
    using enum KernelVariant::Leaves;
    std::vector<KernelVariant> variants;
    if (canVote(device)) variants.push_back(kForOldSoftware);
    for (const int groupSize : {64, 32}) {
        for (const auto stack : {Registers, Shared, Private}) {
            for (const auto leaves : {AfterEachNode, OnePerStep}) {
                for (const bool storageBuffers : {false, true}) {
                    variants.push_back({groupSize, stack, leaves, storageBuffers});
                }
            }
        }
    }
    return variants;
}

KernelVariant kernelVariantFor(const DeviceInfo& device) {
    if (const auto name = DiskCache::named("tuning").read(tuningKey(device))) {
        for (const KernelVariant& variant : kernelVariantsOf(device)) {
            if (variant.name() == *name) return variant;
        }
    }
    if (device.kind != DeviceKind::Software) return kForGpus;
    // A lavapipe that has ray queries is new enough to skip branches by itself.
    return canVote(device) && !device.rayQuery ? kForOldSoftware : kForSoftware;
}

void rememberKernelVariant(const DeviceInfo& device, const KernelVariant& variant) {
    DiskCache::named("tuning").write(tuningKey(device), variant.name());
}

}  // namespace raywalk
