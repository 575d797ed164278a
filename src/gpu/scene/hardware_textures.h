#pragma once

#include <map>

#include "gpu/vulkan/sampled_image.h"
#include "pack/packed_scene.h"

namespace raywalk {

// Keeps a scene's mip chains as sampled images, in place of the table of texels. See shaders/materials/images.glsl.
class HardwareTextures {
public:
    HardwareTextures(Device& device, std::uint32_t maxImages, std::uint32_t maxSamplers);

    // Uploads the images that are new, and frees those that are not used. If the device cannot bind them all, it frees
    // everything and returns why. Throws DeviceMemoryError.
    [[nodiscard]] std::optional<std::string> update(const PackedScene& packed);

    // One for each pair of an image and a sampler, or with samplers() for each image, the environment map first. Copies
    // pad them to a count that edits seldom change, as shaders are compiled for it. Empty until a scene has had an
    // image.
    [[nodiscard]] const std::vector<VkDescriptorImageInfo>& descriptors() const { return descriptors_; }
    // Empty, unless the device binds fewer samplers than images, as Apple's do. Images then share these, which are
    // padded to shader::kSamplerCount. Other devices keep them combined, because SwiftShader picks shared ones wrongly.
    [[nodiscard]] const std::vector<VkDescriptorImageInfo>& samplers() const { return samplerDescriptors_; }
    // The scene's. firstLevel is the number of an image, and from kSamplerShift up that of any shared sampler. kMapSrgb
    // is set only where the image holds squares.
    [[nodiscard]] const std::vector<shader::MapRecord>& maps() const { return maps_; }
    // Whether any map so far has needed sampleLevel(). Shaders without it take fewer registers.
    [[nodiscard]] bool placesTexels() const { return placesTexels_; }
    [[nodiscard]] std::uint64_t uploadedBytes() const { return uploadedBytes_; }
    [[nodiscard]] std::size_t allocationCount() const { return pool_.blockCount(); }

private:
    struct Chain {
        Size size;
        VkFormat format;
        bool isHalves = false;  // Already, in the table.
    };
    using Chains = std::map<std::size_t, Chain>;  // By their first texel.

    void freeStale(const PackedScene& packed, const Chains& used);
    void uploadMissing(const PackedScene& packed, const Chains& used);
    [[nodiscard]] VkSampler samplerFor(std::uint32_t flags);

    Device& device_;
    std::uint32_t maxDescriptors_;
    bool sharesSamplers_;
    MemoryPool pool_;
    std::map<std::size_t, SampledImage> images_;  // By their first texel.
    std::map<std::uint32_t, Owned<VkSampler>> samplers_;
    std::vector<VkDescriptorImageInfo> descriptors_;
    std::vector<VkDescriptorImageInfo> samplerDescriptors_;
    std::vector<shader::MapRecord> maps_;
    bool placesTexels_ = false;
    Revision followed_ = 0;
    std::uint64_t uploadedBytes_ = 0;
};

}  // namespace raywalk
