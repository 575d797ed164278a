#include "gpu/kernel_variant.h"

#include <array>

#include <fmt/core.h>
#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <sstream>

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
    const bool needsWavefront = variant.dynamicFetch || variant.fusesIntersection || variant.splitsShading ||
                                !variant.endsWithTail || variant.poolMebibytes != KernelVariant().poolMebibytes;
    if (needsWavefront && variant.scheduler != Scheduler::Wavefront) return false;
    if ((variant.postponesLeaves || variant.dynamicFetch) &&
        !(variant.oneLoop && hasSubgroupOperation(device, VK_SUBGROUP_FEATURE_BALLOT_BIT)))
        return false;
    return variant.subgroupSize == 0 ||
           variant.subgroupSize * device.maxGroupSubgroups >= std::uint32_t(variant.groupSize);
}

std::set<std::string> wordsOf(std::string name) {
    std::ranges::replace_if(name, [](char letter) { return letter == '/' || letter == '+'; }, ' ');
    std::istringstream words(name);
    return {std::istream_iterator<std::string>(words), {}};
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
    return fmt::format("{}/{}/{}/{}/{}/{}{}{}{}{}{}{}{}{}{}", rowOf(kSchedulers, scheduler).key, groupSize,
                       kStacks.at(std::size_t(stack)), kLeaves.at(std::size_t(leaves)),
                       storageBuffers ? "storage" : "texels", kBytes.at(std::size_t(bytes)), oneLoop ? "+one-loop" : "",
                       postponesLeaves ? "+postpone" : "", dynamicFetch ? "+fetch" : "",
                       alphaInTraversal ? "+alpha" : "", fusesIntersection ? "+fuse" : "",
                       splitsShading ? "+split" : "", endsWithTail ? "" : "+no-tail",
                       poolMebibytes != KernelVariant().poolMebibytes ? fmt::format("+pool{}", poolMebibytes) : "",
                       subgroupSize != 0 ? fmt::format("+wave{}", subgroupSize) : "");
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
                            &KernelVariant::dynamicFetch, &KernelVariant::alphaInTraversal,
                            &KernelVariant::fusesIntersection, &KernelVariant::splitsShading}) {
        vary(flag, {false, true});
    }
    if (device.kind != DeviceKind::Software) {
        vary(&KernelVariant::endsWithTail, {false, true});
        vary(&KernelVariant::poolMebibytes, {32, 256, 4096});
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

// Every variant can be reached from the default one change at a time, so a stored name needs no parser. The search
// goes on from whichever has the most words in common with it.
KernelVariant kernelVariantFor(const DeviceInfo& device) {
    const auto name = DiskCache::named("tuning").read(tuningKey(device));
    if (!name) return defaultVariant(device);
    const std::set<std::string> wanted = wordsOf(*name);
    std::multimap<std::size_t, KernelVariant> reached{{0, defaultVariant(device)}};
    std::set<std::string> seen;
    constexpr std::size_t kMaxSeen = 4096;  // The name may be of a variant that no longer exists.
    while (!reached.empty() && seen.size() < kMaxSeen) {
        const KernelVariant nearest = reached.extract(reached.begin()).mapped();
        if (nearest.name() == *name) return nearest;
        for (const KernelVariant& other : neighboursOf(nearest, device)) {
            std::vector<std::string> differing;
            std::ranges::set_symmetric_difference(wordsOf(other.name()), wanted, std::back_inserter(differing));
            if (seen.insert(other.name()).second) reached.emplace(differing.size(), other);
        }
    }
    return defaultVariant(device);
}

bool hasBeenTuned(const DeviceInfo& device) {
    return DiskCache::named("tuning").read(tuningKey(device)).has_value();
}

void rememberKernelVariant(const DeviceInfo& device, const KernelVariant& variant) {
    DiskCache::named("tuning").write(tuningKey(device), variant.name());
}

}  // namespace raywalk
