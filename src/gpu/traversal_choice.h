#pragma once

#include "render/traversal.h"

namespace raywalk {

struct DeviceInfo;

// Throws DeviceError if that is Hardware, and the device has no ray queries.
void requireTraversal(const DeviceInfo& device, Traversal traversal);

// Never Auto, which is what `bench --tune` found faster on this device and driver, or else ray queries on a GPU that
// has them. Throws as requireTraversal() does.
[[nodiscard]] Traversal resolveTraversal(const DeviceInfo& device, Traversal asked);
void rememberTraversal(const DeviceInfo& device, Traversal traversal);

}  // namespace raywalk
