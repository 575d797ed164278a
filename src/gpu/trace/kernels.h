#pragma once

#include <future>
#include <map>

#include "gpu/scene/device_scene.h"
#include "gpu/vulkan/commands.h"
#include "gpu/vulkan/pipeline.h"
#include "gpu/vulkan/shader_compiler.h"

namespace raywalk {

enum class Program { Megakernel, Wavefront, NearestHits, AnyHits, DescribedHits };

// What a shader is compiled for.
struct ShaderKey {
    Program program = Program::Megakernel;
    Integrator integrator = Integrator::Whitted;
    shader::SceneFeatures features{};
    shader::FrameFeatures frameFeatures{};
    StackSizes stacks;

    // Whether a shader for this key gives the same picture as one for `other`.
    [[nodiscard]] bool covers(const ShaderKey& other) const;
    auto operator<=>(const ShaderKey&) const = default;
};

// Widens the key for the same objects in any other places.
void allowForMoves(ShaderKey& key, const DeviceScene& scene);

// About the golden section of the rows, which spreads any run of them evenly.
[[nodiscard]] std::uint32_t shufflingStride(std::uint32_t rows);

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
    // Sends the constants to the device, for the commands that follow a barrier.
    void recordConstants(VkCommandBuffer commands) const;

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

    // A dispatch records no barrier. A program other than the wavefront has only stage 0.
    void dispatch(VkCommandBuffer commands, const ShaderKey& compiled, std::uint32_t stage, const shader::Job& job,
                  uvec2 groups) const;
    void dispatchIndirect(VkCommandBuffer commands, const ShaderKey& compiled, std::uint32_t stage,
                          const shader::Job& job, VkBuffer groups, VkDeviceSize offset) const;
    // A scene with no light needs no kernel for shadows, and one that is all opaque none for layers or contacts.
    [[nodiscard]] bool hasStage(const ShaderKey& key, std::uint32_t stage) const;

    // Whether RayCaster gives its rays in a storage buffer, at kBindQueues, because texel buffers are too small.
    [[nodiscard]] bool storesRays() const;

    [[nodiscard]] const KernelVariant& variant() const { return variant_; }
    [[nodiscard]] const ShaderCompiler& compiler() const { return compiler_; }
    [[nodiscard]] std::size_t maxStorageBytes() const { return maxStorageBytes_; }
    [[nodiscard]] double compileSeconds() const { return compileSeconds_; }

private:
    // What the descriptors' layout and every shader depend on.
    struct Layout {
        std::vector<std::uint32_t> chunks;
        std::vector<bool> stored;  // Whether each table is read as a storage buffer.
        bool hardware = false;
        std::uint32_t images = 0;
        bool placesTexels = false;

        bool operator==(const Layout&) const = default;
    };

    using Pipelines = std::map<std::uint32_t, ComputePipeline>;  // By stage.

    void makeDescriptors();
    [[nodiscard]] bool testsAlphaInTraversal() const;
    [[nodiscard]] bool splitsShading(const ShaderKey& key) const;
    [[nodiscard]] bool hasTranslucentShadows(const ShaderKey& key) const;
    [[nodiscard]] ShaderOptions shaderOptions(const ShaderCompiler& compiler, const ShaderKey& key) const;
    [[nodiscard]] std::vector<std::uint32_t> stagesOf(const ShaderKey& key) const;
    // Any thread may call it.
    [[nodiscard]] Pipelines makePipelines(const ShaderCompiler& compiler, Program program,
                                          std::span<const std::uint32_t> stages, const ShaderOptions& options) const;
    [[nodiscard]] Pipelines build(const ShaderCompiler& compiler, const ShaderKey& key);
    void warmUp(const Pipelines& pipelines);

    Device& device_;
    const DeviceScene& scene_;
    std::filesystem::path shaderFolder_;
    KernelVariant variant_;
    std::size_t maxStorageBytes_;
    ShaderCompiler compiler_;
    struct Constants {
        shader::World world;
        shader::FrameRecord frame;
        shader::Roots roots;
    } values_{};
    Buffer constants_;
    Layout layout_;
    DescriptorSet set_;
    std::map<std::uint32_t, VkBuffer> buffers_;
    std::map<std::uint32_t, VkImageView> images_;
    VkBufferView input_ = VK_NULL_HANDLE;
    std::map<ShaderKey, Pipelines> pipelines_;
    double compileSeconds_ = 0;
    ShaderKey aheadKey_;
    std::future<Pipelines> ahead_;  // It reads compiler_ and the layout of set_, so it must end before they do.
};

}  // namespace raywalk
