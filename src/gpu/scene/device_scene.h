#pragma once

#include "gpu/gpu_renderer.h"
#include "gpu/scene/device_bvh.h"
#include "gpu/scene/hardware_bvh.h"
#include "gpu/scene/hardware_textures.h"

namespace raywalk {

// A packed scene's tables on the device, with a BVH of ours or of the driver's.
class DeviceScene {
public:
    // Throws DeviceError if the options ask for ray queries and the device has none.
    DeviceScene(Device& device, Stream& stream, const GpuOptions& options);
    DeviceScene(const DeviceScene&) = delete;
    DeviceScene& operator=(const DeviceScene&) = delete;

    // Uploads what has changed, and poses meshes, partly by work that it leaves in the stream. Returns whether a table
    // or the TLAS has moved, so that descriptors must be set again; nothing in the stream then uses the old ones.
    bool update(const PackedScene& packed);

    // Frees the driver's BVH, so that the next update() builds ours. False unless Traversal::Auto had chosen the
    // driver's.
    bool fallBackToCompute(const DeviceMemoryError& cause);

    [[nodiscard]] const std::vector<Table>& tables() const { return tables_; }  // By their binding.
    [[nodiscard]] int chunkBits() const { return chunkBits_; }
    [[nodiscard]] shader::Roots roots() const { return roots_; }
    // Does nothing with ray queries, whose stacks are the driver's.
    void shrinkStacks() {
        if (compute_) compute_->shrinkStacks();
    }
    [[nodiscard]] const DeviceBvh* computeBvh() const { return compute_.get(); }
    [[nodiscard]] const HardwareBvh* hardwareBvh() const { return hardware_.get(); }
    // Empty where the kernel filters the table of texels.
    [[nodiscard]] std::span<const VkDescriptorImageInfo> images() const;
    [[nodiscard]] std::span<const VkDescriptorImageInfo> samplers() const;
    [[nodiscard]] bool placesTexels() const { return textures_ && textures_->placesTexels(); }
    [[nodiscard]] std::uint64_t uploadedBytes() const;

private:
    void upload(const PackedScene& packed);
    void uploadGeometry(const PackedGeometry& geometry);
    [[nodiscard]] std::vector<Revision> allocations() const;
    void uploadTextures(const PackedScene& packed);
    [[nodiscard]] Table emptyTable(std::uint32_t binding, VkBufferUsageFlags usage = 0) const;
    void clearTable(std::uint32_t binding);
    void warn(const std::string& text) const;

    Device& device_;
    Stream& stream_;
    const GpuOptions options_;
    int chunkBits_;
    std::vector<Table> tables_;
    std::unique_ptr<DeviceBvh> compute_;
    std::unique_ptr<HardwareBvh> hardware_;
    std::unique_ptr<HardwareTextures> textures_;  // Null on a device that does not use its samplers.
    std::unique_ptr<Deformer> deformer_;          // Made when a mesh first needs it.
    bool imagesFit_ = true;
    std::uint64_t clearedBytes_ = 0;  // Uploaded to tables that have since been emptied.
    shader::Roots roots_{};
    std::uint64_t revision_ = 0;
};

}  // namespace raywalk
