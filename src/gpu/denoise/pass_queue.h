#pragma once

#include <array>
#include <cstring>
#include <deque>

#include "gpu/vulkan/commands.h"
#include "gpu/vulkan/pipeline.h"
#include "gpu/vulkan/shader_compiler.h"
#include "gpu/vulkan/storage_image.h"

namespace raywalk {

// Compute passes over pictures, run in order and in bands of rows, so that no submit is long and a slow device can
// spread them over several frames. Their shaders include denoise/pass.glsl.
class PassQueue {
public:
    explicit PassQueue(Device& device) : device_(device), commands_(device, "denoising") {}

    // `images` take bindings from 0, and are in layout GENERAL. Compiles the shader if it is new.
    template <typename Constants>
    void add(const ShaderCompiler& compiler, const std::string& shader, Size size,
             std::initializer_list<VkImageView> images, const Constants& constants) {
        static_assert(sizeof(Constants) <= sizeof(PushConstants::own));
        std::memcpy(addPass(compiler, shader, size, images).own.data(), &constants, sizeof(Constants));
    }

    // Works for about that long, and says whether every pass is done.
    bool run(double seconds = kInfinity);

    [[nodiscard]] bool empty() const { return passes_.empty(); }
    void clear() { passes_.clear(); }
    void forgetShaders();
    [[nodiscard]] double compileSeconds() const { return compileSeconds_; }

private:
    struct PushConstants {
        Size size;
        int firstRow = 0;
        int endRow = 0;
        std::array<std::byte, 112> own{};
    };

    struct Pass {
        const ComputePipeline* pipeline = nullptr;
        const DescriptorSet* set = nullptr;
        PushConstants constants;
    };

    PushConstants& addPass(const ShaderCompiler& compiler, const std::string& shader, Size size,
                           std::initializer_list<VkImageView> images);
    // Returns how many pixels that was.
    double recordBands(VkCommandBuffer commands, double maxPixels);

    Device& device_;
    Commands commands_;
    std::deque<DescriptorSet> sets_;
    std::map<std::string, ComputePipeline> pipelines_;
    std::deque<Pass> passes_;
    double pixelsPerSecond_ = 1e6;
    double compileSeconds_ = 0;
};

// Makes the image at fastest that large. One that has to grow loses its content.
void reserveStorage(Device& device, StorageImage& image, Size size, VkFormat format, const std::string& name);

}  // namespace raywalk
