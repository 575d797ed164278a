#pragma once

#include <future>
#include <map>

#include "gpu/scene/device_scene.h"
#include "gpu/vulkan/commands.h"
#include "gpu/vulkan/pipeline.h"
#include "gpu/vulkan/shader_compiler.h"

namespace raywalk {

enum class Program { Trace, NearestHits, AnyHits };

// What a shader is compiled for.
struct ShaderKey {
    Program program = Program::Trace;
    Integrator integrator = Integrator::Whitted;
    shader::Features features{};
    shader::FrameFeatures frameFeatures{};
    StackSizes stacks;

    // Whether a shader for these gives the same picture as one for `other`.
    [[nodiscard]] bool covers(const ShaderKey& other) const;
    auto operator<=>(const ShaderKey&) const = default;
};

// Groups across and down.
struct Grid {
    std::uint32_t columns = 1;
    std::uint32_t rows = 1;
};

// The shaders that read one scene, and the descriptors that they share.
class Kernels {
public:
    Kernels(Device& device, const DeviceScene& scene, const GpuOptions& options);

    // After each update of the scene.
    void bindScene();
    // Whatever is bound must stay alive until it is replaced, and be bound before a shader that uses it is compiled.
    void bindBuffer(std::uint32_t binding, VkBuffer buffer);
    void bindInput(VkBufferView texels);
    void bindImage(std::uint32_t binding, VkImageView image);
    void setConstants(const shader::World& world, const shader::FrameRecord& params);

    // The leanest compiled shader that covers the needs, if there is one.
    [[nodiscard]] std::optional<ShaderKey> leanestCover(const ShaderKey& key) const;
    // Does nothing if it is compiled already. Throws InputError if the shader is wrong.
    void compile(const ShaderKey& key);

    // Compiles on another thread, one shader at a time. Nothing uses it until finishAhead(), which waits for it and
    // throws as compile() does.
    void startAhead(const ShaderKey& key);
    void finishAhead();
    [[nodiscard]] std::optional<ShaderKey> compilingAhead() const;
    [[nodiscard]] bool aheadIsReady() const;

    // Reads the shader folder again, and compiles for these needs. If that throws, the old shaders stay.
    void reload(const std::optional<ShaderKey>& key);

    // Fills in the job's slotCount, rowStride and two. Records no barrier.
    void dispatch(VkCommandBuffer commands, const ShaderKey& compiled, shader::Job job, Grid grid) const;
    [[nodiscard]] Grid gridForList(std::size_t count) const;

    [[nodiscard]] const KernelVariant& variant() const { return variant_; }
    [[nodiscard]] const ShaderCompiler& compiler() const { return compiler_; }
    [[nodiscard]] std::size_t maxStorageBytes() const { return maxStorageBytes_; }
    [[nodiscard]] double compileSeconds() const { return compileSeconds_; }

private:
    // What the descriptors' layout and every shader depend on.
    struct Layout {
        std::vector<std::uint32_t> parts;
        bool storageBuffers = false;
        bool hardware = false;

        bool operator==(const Layout&) const = default;
    };

    void makeDescriptors();
    [[nodiscard]] ShaderOptions shaderOptions(const ShaderCompiler& compiler, const ShaderKey& key) const;
    [[nodiscard]] ComputePipeline build(const ShaderCompiler& compiler, const ShaderKey& key);
    void warmUp(const ComputePipeline& pipeline);

    Device& device_;
    const DeviceScene& scene_;
    std::filesystem::path shaderFolder_;
    KernelVariant variant_;
    std::size_t maxStorageBytes_;
    ShaderCompiler compiler_;
    Buffer constants_;
    Layout layout_;
    DescriptorSet set_;
    std::map<std::uint32_t, VkBuffer> buffers_;
    std::map<std::uint32_t, VkImageView> images_;
    VkBufferView input_ = VK_NULL_HANDLE;
    std::map<ShaderKey, ComputePipeline> pipelines_;
    double compileSeconds_ = 0;
    ShaderKey aheadKey_;
    std::future<ComputePipeline> ahead_;  // It reads compiler_ and the layout of set_, so it must end before they do.
};

}  // namespace raywalk
