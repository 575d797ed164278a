#include "gpu/traversal_choice.h"

#include <fmt/core.h>

#include "core/disk_cache.h"
#include "core/error.h"
#include "gpu/vulkan/device_list.h"

namespace raywalk {
namespace {

std::uint64_t traversalKey(const DeviceInfo& device) {
    const VkPhysicalDeviceProperties& ids = device.properties;
    return hashBytes(fmt::format("traversal {} {} {} {} {}", device.name, device.driver, ids.vendorID, ids.deviceID,
                                 ids.driverVersion));
}

}  // namespace

void requireTraversal(const DeviceInfo& device, Traversal traversal) {
    if (traversal != Traversal::Hardware || device.rayQuery) return;
    throw DeviceError(device.name + " has no VK_KHR_ray_query, which hardware traversal needs", Hint::CheckTraversal);
}

Traversal resolveTraversal(const DeviceInfo& device, Traversal asked) {
    requireTraversal(device, asked);
    if (asked != Traversal::Auto) return asked;
    if (!device.rayQuery) return Traversal::Compute;
    const std::optional<std::string> tuned = DiskCache::named("tuning").read(traversalKey(device));
    // A software driver's ray queries are slower than our traversal.
    const bool hardware =
        tuned ? *tuned == rowOf(kTraversals, Traversal::Hardware).key : device.kind != DeviceKind::Software;
    return hardware ? Traversal::Hardware : Traversal::Compute;
}

void rememberTraversal(const DeviceInfo& device, Traversal traversal) {
    DiskCache::named("tuning").write(traversalKey(device), rowOf(kTraversals, traversal).key);
}

}  // namespace raywalk
