#include "gpu/kernel_variant.h"

#include <array>

#include <fmt/core.h>
#include <algorithm>
#include <set>

#include "core/disk_cache.h"
#include "gpu/vulkan/device_list.h"

namespace raywalk {
namespace {

bool hasSubgroupOperation(const DeviceInfo& device, VkSubgroupFeatureFlags operation) {
    return (device.subgroupOperations & operation) != 0;
}

// Small groups, one loop and a stack in shared memory, as Ylitie, Karras and Laine 2017 have them.
KernelVariant gpuVariant(const DeviceInfo& device) {
    constexpr std::uint32_t kNvidia = 0x10de;
    return {.bytes =
                device.properties.vendorID == kNvidia ? KernelVariant::Bytes::Mantissa : KernelVariant::Bytes::Shift};
}

// Old lavapipe runs both sides of every branch, so it votes on leaves. One that has ray queries skips them by itself.
KernelVariant softwareVariant(const DeviceInfo& device) {
    const bool votes = hasSubgroupOperation(device, VK_SUBGROUP_FEATURE_SHUFFLE_BIT) && !device.rayQuery;
    return {.stack = KernelVariant::Stack::Registers,
            .leaves = votes ? KernelVariant::Leaves::AfterAVote : KernelVariant::Leaves::AfterEachNode,
            .storageBuffers = false,
            .oneLoop = false,
            .bytes = KernelVariant::Bytes::Mask,
            .alphaInTraversal = false,
            .scheduler = Scheduler::Megakernel};
}

KernelVariant defaultVariant(const DeviceInfo& device) {
    return device.kind == DeviceKind::Software ? softwareVariant(device) : gpuVariant(device);
}

bool canRun(const KernelVariant& variant, const DeviceInfo& device) {
    const bool votes = variant.leaves == KernelVariant::Leaves::AfterAVote;
    if (variant.oneLoop && (votes || variant.stack == KernelVariant::Stack::Registers)) return false;
    if (votes && !hasSubgroupOperation(device, VK_SUBGROUP_FEATURE_SHUFFLE_BIT)) return false;
    if (variant.dynamicFetch && variant.scheduler != Scheduler::Wavefront) return false;
    if ((variant.postponesLeaves || variant.dynamicFetch) &&
        !(variant.oneLoop && hasSubgroupOperation(device, VK_SUBGROUP_FEATURE_BALLOT_BIT)))
        return false;
    return variant.subgroupSize == 0 ||
           variant.subgroupSize * device.maxGroupSubgroups >= std::uint32_t(variant.groupSize);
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
    constexpr std::array kBytes{"mask", "shift", "mantissa"};
    return fmt::format("{}/{}/{}/{}/{}/{}{}{}{}{}{}", rowOf(kSchedulers, scheduler).key, groupSize,
                       kStacks.at(std::size_t(stack)), kLeaves.at(std::size_t(leaves)),
                       storageBuffers ? "storage" : "texels", kBytes.at(std::size_t(bytes)), oneLoop ? "+one-loop" : "",
                       postponesLeaves ? "+postpone" : "", dynamicFetch ? "+fetch" : "",
                       alphaInTraversal ? "+alpha" : "", subgroupSize != 0 ? fmt::format("+wave{}", subgroupSize) : "");
}

std::vector<KernelVariant> neighboursOf(const KernelVariant& variant, const DeviceInfo& device) {
    using enum KernelVariant::Stack;
    using enum KernelVariant::Leaves;
    using enum KernelVariant::Bytes;
    std::vector<KernelVariant> found;
    const auto vary = [&]<typename Value>(Value KernelVariant::* choice, std::initializer_list<Value> values) {
        for (const Value value : values) {
            KernelVariant other = variant;
            other.*choice = value;
            if (other.oneLoop && !variant.oneLoop) {
                if (other.stack == Registers) other.stack = Private;
                if (other.leaves == AfterAVote) other.leaves = AfterEachNode;
            }
            if (other != variant && canRun(other, device)) found.push_back(other);
        }
    };
    vary(&KernelVariant::scheduler, {Scheduler::Megakernel, Scheduler::Wavefront});
    vary(&KernelVariant::groupSize, {32, 64});
    vary(&KernelVariant::stack, {Registers, Shared, Private});
    vary(&KernelVariant::leaves, {AfterEachNode, OnePerStep, AfterAVote});
    vary(&KernelVariant::bytes, {Mask, Shift, Mantissa});
    for (const auto flag : {&KernelVariant::storageBuffers, &KernelVariant::oneLoop, &KernelVariant::postponesLeaves,
                            &KernelVariant::dynamicFetch, &KernelVariant::alphaInTraversal}) {
        vary(flag, {false, true});
    }
    if (device.minSubgroupSize < device.maxSubgroupSize) {
        for (std::uint32_t size = device.minSubgroupSize; size <= device.maxSubgroupSize; size *= 2)
            vary(&KernelVariant::subgroupSize, {size});
    }
    return found;
}

std::vector<KernelVariant> kernelVariantsOf(const DeviceInfo& device) {
    std::vector<KernelVariant> variants;
    const auto add = [&](const KernelVariant& variant) {
        if (std::ranges::count(variants, variant) == 0) variants.push_back(variant);
    };
    for (const KernelVariant& start : {defaultVariant(device), gpuVariant(device)}) {
        add(start);
        std::ranges::for_each(neighboursOf(start, device), add);
    }
    return variants;
}

// Every variant can be reached from the default one change at a time, so a stored name needs no parser.
KernelVariant kernelVariantFor(const DeviceInfo& device) {
    const auto name = DiskCache::named("tuning").read(tuningKey(device));
    std::vector<KernelVariant> reached{defaultVariant(device)};
    std::set<std::string> seen;
    for (std::size_t next = 0; name && next < reached.size(); ++next) {
        if (reached[next].name() == *name) return reached[next];
        for (const KernelVariant& other : neighboursOf(reached[next], device)) {
            if (seen.insert(other.name()).second) reached.push_back(other);
        }
    }
    return reached.front();
}

void rememberKernelVariant(const DeviceInfo& device, const KernelVariant& variant) {
    DiskCache::named("tuning").write(tuningKey(device), variant.name());
}

}  // namespace raywalk
