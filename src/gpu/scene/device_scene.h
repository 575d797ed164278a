#pragma once

#include "gpu/gpu_renderer.h"
#include "gpu/scene/device_bvh.h"
#include "gpu/scene/hardware_bvh.h"

namespace raywalk {

// A packed scene's tables on the device, with a BVH of ours or of the driver's.
class DeviceScene {
public:
    // Throws DeviceError if the options ask for ray queries and the device has none.
    DeviceScene(Device& device, const GpuOptions& options);
    DeviceScene(const DeviceScene&) = delete;
    DeviceScene& operator=(const DeviceScene&) = delete;

    // Uploads what has changed. Tables may move, so descriptors must be set again.
    void update(const PackedScene& packed);

    // Frees the driver's BVH, so that the next update() builds ours. False unless Traversal::Auto had chosen the
    // driver's.
    bool fallBackToCompute(const DeviceMemoryError& cause);

    [[nodiscard]] const std::vector<Table>& tables() const { return tables_; }  // By their binding.
    [[nodiscard]] int partBits() const { return partBits_; }
    [[nodiscard]] shader::Roots roots() const { return roots_; }
    // Exactly one of these is null.
    [[nodiscard]] const DeviceBvh* computeBvh() const { return compute_.get(); }
    [[nodiscard]] const HardwareBvh* hardwareBvh() const { return hardware_.get(); }
    [[nodiscard]] std::uint64_t uploadedBytes() const;

private:
    void upload(const PackedScene& packed);

    Device& device_;
    const GpuOptions options_;
    int partBits_;
    std::vector<Table> tables_;
    std::unique_ptr<DeviceBvh> compute_;
    std::unique_ptr<HardwareBvh> hardware_;
    shader::Roots roots_{};
    std::uint64_t revision_ = 0;
};

}  // namespace raywalk
