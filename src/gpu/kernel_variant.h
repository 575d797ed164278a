#pragma once

#include <string>
#include <vector>
#include "render/traversal.h"

namespace raywalk {

struct DeviceInfo;

// Ways to compile the kernels. All give the same picture; which is fastest depends on the device.
struct KernelVariant {
    // Numbered as in shaders/traversal/.
    enum class Stack { Registers, Shared, Private };
    enum class Leaves { AfterEachNode, OnePerStep, AfterAVote };

    enum class Bytes { Mask, Shift, Mantissa };

    int groupSize = 64;
    Stack stack = Stack::Shared;
    Leaves leaves = Leaves::AfterEachNode;
    bool storageBuffers = true;  // For nodes and primitives, while they fit one. Otherwise texel buffers.
    bool oneLoop = true;  // For the TLAS and its instances. The next two need it, and it has no stack in registers.
    bool postponesLeaves = false;
    bool dynamicFetch = false;     // Of the wavefront's rays.
    Bytes bytes = Bytes::Shift;    // How a node's planes are unpacked.
    bool alphaInTraversal = true;  // Always so with ray queries.
    // The next four are the wavefront's; see shaders/trace/wavefront.comp.
    bool fusesIntersection = false;
    bool splitsShading = false;  // A GPU does so in any case for frames that are filtered.
    bool endsWithTail = true;    // Never on a software device.
    int poolMebibytes =
        256;  // For the samples under way. A small pool may stay in the cache, and a large one has few tails.
    std::uint32_t subgroupSize = 0;              // 0 leaves it to the driver.
    Scheduler scheduler = Scheduler::Wavefront;  // What Scheduler::Auto takes.

    [[nodiscard]] std::string name() const;
    bool operator==(const KernelVariant&) const = default;
};

// Enough to try every choice: the device's default, that of a GPU, and the neighbours of both.
[[nodiscard]] std::vector<KernelVariant> kernelVariantsOf(const DeviceInfo& device);
// The variants that the device can run, and that differ from `variant` in one choice and in what that needs.
[[nodiscard]] std::vector<KernelVariant> neighboursOf(const KernelVariant& variant, const DeviceInfo& device);

// The one that `bench --tune` found fastest on this device and driver, or else the default for its kind.
[[nodiscard]] KernelVariant kernelVariantFor(const DeviceInfo& device);
[[nodiscard]] bool hasBeenTuned(const DeviceInfo& device);
void rememberKernelVariant(const DeviceInfo& device, const KernelVariant& variant);

}  // namespace raywalk
