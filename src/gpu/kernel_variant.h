#pragma once

#include <string>
#include <vector>

namespace raywalk {

struct DeviceInfo;

// Ways to compile the traversal. All give the same hits; which is fastest depends on the device.
struct KernelVariant {
    // Numbered as in shaders/traversal/.
    enum class Stack { Registers, Shared, Private };
    enum class Leaves { AfterEachNode, OnePerStep, AfterAVote };

    int groupSize = 64;
    Stack stack = Stack::Shared;
    Leaves leaves = Leaves::AfterEachNode;
    bool storageBuffers = true;  // For nodes and primitives, while they fit one. Otherwise texel buffers.

    [[nodiscard]] std::string name() const;
    bool operator==(const KernelVariant&) const = default;
};

[[nodiscard]] std::vector<KernelVariant> kernelVariantsOf(const DeviceInfo& device);

// The one that `bench --tune` found fastest on this device and driver, or else the default for its kind.
[[nodiscard]] KernelVariant kernelVariantFor(const DeviceInfo& device);
void rememberKernelVariant(const DeviceInfo& device, const KernelVariant& variant);

}  // namespace raywalk
