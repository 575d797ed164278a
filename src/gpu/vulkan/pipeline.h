#pragma once

#include <span>

#include "gpu/vulkan/device.h"

namespace raywalk {

struct Binding {
    std::uint32_t number = 0;
    VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    std::uint32_t count = 1;  // Of an array.
};

// Throws DeviceError, naming the limit, if one shader cannot have these. Vulkan promises less than raywalk needs.
void requireDescriptors(const DeviceInfo& device, std::span<const Binding> bindings);

// Set 0 and the push constants of some shaders. Any number of pipelines may share one, and a pipeline also runs
// with any other that was made from the same list. Only bindings that the shader uses need be set, arrays in full.
// Set them before recording the commands that use them, and not while those run.
class DescriptorSet {
public:
    DescriptorSet() = default;
    DescriptorSet(const Device& device, std::vector<Binding> bindings, std::uint32_t pushConstantBytes,
                  VkShaderStageFlags stages = VK_SHADER_STAGE_COMPUTE_BIT);

    void setBuffer(std::uint32_t binding, VkBuffer buffer, std::uint32_t element = 0, VkDeviceSize offset = 0,
                   VkDeviceSize bytes = VK_WHOLE_SIZE);
    void setTexels(std::uint32_t binding, VkBufferView view, std::uint32_t element = 0);
    // The image must be in layout GENERAL when the shader runs.
    void setImage(std::uint32_t binding, VkImageView view);
    // Fills an array of combined image samplers from its start.
    void setSampledImages(std::uint32_t binding, std::span<const VkDescriptorImageInfo> images);
    void setAccelerationStructure(std::uint32_t binding, VkAccelerationStructureKHR structure);

    [[nodiscard]] VkPipelineLayout layout() const { return pipelineLayout_.get(); }
    // `constants` points to pushConstantBytes bytes.
    void bind(VkCommandBuffer commands, VkPipelineBindPoint point, const void* constants) const;

private:
    void write(std::uint32_t binding, std::uint32_t element, VkWriteDescriptorSet content, std::uint32_t count = 1);

    VkDevice device_ = VK_NULL_HANDLE;
    std::vector<Binding> bindings_;
    VkPushConstantRange constants_{};
    Owned<VkDescriptorSetLayout> setLayout_;
    Owned<VkPipelineLayout> pipelineLayout_;
    Owned<VkDescriptorPool> pool_;
    VkDescriptorSet set_ = VK_NULL_HANDLE;
};

[[nodiscard]] Owned<VkShaderModule> makeShaderModule(const Device& device, std::span<const std::uint32_t> spirv);

class ComputePipeline {
public:
    ComputePipeline() = default;
    // The subgroup size is a power of two from the device's minSubgroupSize to its maxSubgroupSize, or 0 for any.
    ComputePipeline(const Device& device, const DescriptorSet& set, std::span<const std::uint32_t> spirv,
                    const std::string& name, std::uint32_t requiredSubgroupSize = 0);

    // Records no barrier.
    void dispatch(VkCommandBuffer commands, const DescriptorSet& set, const void* constants, std::uint32_t groupsX,
                  std::uint32_t groupsY = 1, std::uint32_t groupsZ = 1) const;
    void dispatchIndirect(VkCommandBuffer commands, const DescriptorSet& set, const void* constants, VkBuffer groups,
                          VkDeviceSize offset) const;

private:
    Owned<VkPipeline> pipeline_;
};

}  // namespace raywalk
