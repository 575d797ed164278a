#include "gpu/vulkan/pipeline.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace raywalk {

namespace {

double statisticValue(const VkPipelineExecutableStatisticKHR& statistic) {
    switch (statistic.format) {
        case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR: return statistic.value.b32;
        case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR: return double(statistic.value.i64);
        case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR: return double(statistic.value.u64);
        default: return statistic.value.f64;
    }
}

// Of its first executable. A compute pipeline seldom has another.
PipelineStatistics statisticsOf(const Device& device, VkPipeline pipeline, const std::string& name) {
    const auto executablesOf =
        device.function<PFN_vkGetPipelineExecutablePropertiesKHR>("vkGetPipelineExecutablePropertiesKHR");
    const auto read = device.function<PFN_vkGetPipelineExecutableStatisticsKHR>("vkGetPipelineExecutableStatisticsKHR");
    constexpr const char* kAction = "read a shader's statistics";
    PipelineStatistics result{name};
    const VkPipelineInfoKHR whole{.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = pipeline};
    std::uint32_t count = 0;
    checkVulkan(executablesOf(device.handle(), &whole, &count, nullptr), kAction);
    if (count == 0) return result;
    const VkPipelineExecutableInfoKHR first{.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                            .pipeline = pipeline};
    checkVulkan(read(device.handle(), &first, &count, nullptr), kAction);
    std::vector statistics(count,
                           VkPipelineExecutableStatisticKHR{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR});
    checkVulkan(read(device.handle(), &first, &count, statistics.data()), kAction);
    for (const auto& each : std::span(statistics).first(count))
        result.values.emplace_back(each.name, statisticValue(each));
    return result;
}

}  // namespace

void requireDescriptors(const DeviceInfo& device, std::span<const Binding> bindings) {
    const auto require = [&](const char* what, std::uint32_t limit, std::initializer_list<VkDescriptorType> types) {
        std::uint32_t count = 0;
        for (const Binding& binding : bindings) count += std::ranges::count(types, binding.type) * binding.count;
        if (count <= limit) return;
        throw DeviceError(fmt::format("a shader needs {} {}, but {} allows {}", count, what, device.name, limit));
    };
    const VkPhysicalDeviceLimits& limits = device.properties.limits;
    require("storage buffers", limits.maxPerStageDescriptorStorageBuffers, {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER});
    require("storage images", limits.maxPerStageDescriptorStorageImages, {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE});
    require("sampled images and texel buffers", limits.maxPerStageDescriptorSampledImages,
            {VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
             VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER});
}

DescriptorSet::DescriptorSet(const Device& device, std::vector<Binding> bindings, std::uint32_t pushConstantBytes,
                             VkShaderStageFlags stages)
    : device_(device.handle()), bindings_(std::move(bindings)), constants_{stages, 0, pushConstantBytes} {
    requireDescriptors(device.info(), bindings_);
    std::vector<VkDescriptorSetLayoutBinding> slots;
    std::vector<VkDescriptorPoolSize> sizes;
    for (const Binding& binding : bindings_) {
        slots.push_back({binding.number, binding.type, binding.count, stages});
        sizes.push_back({binding.type, binding.count});
    }
    const VkDescriptorSetLayoutCreateInfo set{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                              .bindingCount = std::uint32_t(slots.size()),
                                              .pBindings = slots.data()};
    setLayout_ = device.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout, set, "lay out descriptors");
    const VkPipelineLayoutCreateInfo pipeline{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                              .setLayoutCount = 1,
                                              .pSetLayouts = setLayout_.pointer(),
                                              .pushConstantRangeCount = pushConstantBytes > 0 ? 1u : 0u,
                                              .pPushConstantRanges = &constants_};
    pipelineLayout_ = device.make(vkCreatePipelineLayout, vkDestroyPipelineLayout, pipeline, "lay out a pipeline");
    const VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                          .maxSets = 1,
                                          .poolSizeCount = std::uint32_t(sizes.size()),
                                          .pPoolSizes = sizes.data()};
    pool_ = device.make(vkCreateDescriptorPool, vkDestroyDescriptorPool, pool, "make a descriptor pool");
    const VkDescriptorSetAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                                 .descriptorPool = pool_.get(),
                                                 .descriptorSetCount = 1,
                                                 .pSetLayouts = setLayout_.pointer()};
    checkVulkan(vkAllocateDescriptorSets(device_, &allocation, &set_), "make a descriptor set");
}

void DescriptorSet::setBuffer(std::uint32_t binding, VkBuffer buffer, std::uint32_t element, VkDeviceSize offset,
                              VkDeviceSize bytes) {
    const VkDescriptorBufferInfo info{buffer, offset, bytes};
    write(binding, element, {.pBufferInfo = &info});
}

void DescriptorSet::setTexels(std::uint32_t binding, VkBufferView view, std::uint32_t element) {
    write(binding, element, {.pTexelBufferView = &view});
}

void DescriptorSet::setImage(std::uint32_t binding, VkImageView view) {
    const VkDescriptorImageInfo info{VK_NULL_HANDLE, view, VK_IMAGE_LAYOUT_GENERAL};
    write(binding, 0, {.pImageInfo = &info});
}

void DescriptorSet::setSampledImages(std::uint32_t binding, std::span<const VkDescriptorImageInfo> images) {
    if (!images.empty()) write(binding, 0, {.pImageInfo = images.data()}, std::uint32_t(images.size()));
}

void DescriptorSet::setAccelerationStructure(std::uint32_t binding, VkAccelerationStructureKHR structure) {
    const VkWriteDescriptorSetAccelerationStructureKHR info{
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR,
        .accelerationStructureCount = 1,
        .pAccelerationStructures = &structure};
    write(binding, 0, {.pNext = &info});
}

void DescriptorSet::write(std::uint32_t binding, std::uint32_t element, VkWriteDescriptorSet content,
                          std::uint32_t count) {
    const auto found = std::ranges::find(bindings_, binding, &Binding::number);
    if (found == bindings_.end() || element + count > found->count)
        throw std::out_of_range("no such descriptor binding");
    content.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET;
    content.dstSet = set_;
    content.dstBinding = binding;
    content.dstArrayElement = element;
    content.descriptorCount = count;
    content.descriptorType = found->type;
    vkUpdateDescriptorSets(device_, 1, &content, 0, nullptr);
}

void DescriptorSet::bind(VkCommandBuffer commands, VkPipelineBindPoint point, const void* constants) const {
    vkCmdBindDescriptorSets(commands, point, layout(), 0, 1, &set_, 0, nullptr);
    if (constants_.size > 0)
        vkCmdPushConstants(commands, layout(), constants_.stageFlags, 0, constants_.size, constants);
}

Owned<VkShaderModule> makeShaderModule(const Device& device, std::span<const std::uint32_t> spirv) {
    const VkShaderModuleCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = spirv.size_bytes(), .pCode = spirv.data()};
    return device.make(vkCreateShaderModule, vkDestroyShaderModule, info, "load a shader");
}

ComputePipeline::ComputePipeline(const Device& device, const DescriptorSet& set, std::span<const std::uint32_t> spirv,
                                 const std::string& name, std::uint32_t requiredSubgroupSize) {
    const DeviceInfo& offers = device.info();
    const bool offered = std::has_single_bit(requiredSubgroupSize) && requiredSubgroupSize >= offers.minSubgroupSize &&
                         requiredSubgroupSize <= offers.maxSubgroupSize;
    if (requiredSubgroupSize != 0 && !offered)
        throw DeviceError(fmt::format("{} has no subgroups of {}", offers.name, requiredSubgroupSize));
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfoEXT subgroups{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO_EXT,
        .requiredSubgroupSize = requiredSubgroupSize};
    const PipelineObserver& observer = device.pipelineObserver();
    const Owned<VkShaderModule> shader = makeShaderModule(device, spirv);
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .flags = observer ? VkPipelineCreateFlags(VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR) : 0,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .pNext = requiredSubgroupSize != 0 && offers.subgroupSizeControl ? &subgroups : nullptr,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = shader.get(),
                  .pName = "main"},
        .layout = set.layout()};
    VkPipeline made = VK_NULL_HANDLE;
    checkVulkan(vkCreateComputePipelines(device.handle(), device.pipelineCache(), 1, &info, nullptr, &made),
                "compile " + name);
    pipeline_ = {device.handle(), made, vkDestroyPipeline};
    device.setName(VK_OBJECT_TYPE_PIPELINE, made, name);
    if (observer) observer(statisticsOf(device, made, name));
}

void ComputePipeline::dispatch(VkCommandBuffer commands, const DescriptorSet& set, const void* constants,
                               std::uint32_t groupsX, std::uint32_t groupsY, std::uint32_t groupsZ) const {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_.get());
    set.bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE, constants);
    vkCmdDispatch(commands, groupsX, groupsY, groupsZ);
}

void ComputePipeline::dispatchIndirect(VkCommandBuffer commands, const DescriptorSet& set, const void* constants,
                                       VkBuffer groups, VkDeviceSize offset) const {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_.get());
    set.bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE, constants);
    vkCmdDispatchIndirect(commands, groups, offset);
}

}  // namespace raywalk
