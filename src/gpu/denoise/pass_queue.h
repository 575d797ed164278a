#pragma once

#include <array>
#include <cstring>
#include <deque>
#include <vector>

#include "gpu/vulkan/pipeline.h"
#include "gpu/vulkan/shader_compiler.h"
#include "gpu/vulkan/storage_image.h"
#include "gpu/vulkan/stream.h"

namespace raywalk {

// It includes denoise/pass.glsl.
struct PassShader {
    std::string name;
    std::map<std::string, std::string> macros;

    auto operator<=>(const PassShader&) const = default;
};

// Compute passes over pictures, recorded into a stream in order and in bands of rows, so that no submit is long and a
// slow device can spread them over several frames.
class PassQueue {
public:
    PassQueue(Device& device, Stream& stream, const ShaderCompiler& compiler)
        : device_(device), stream_(stream), compiler_(compiler) {}

    // `images` take bindings from 0, and are in layout GENERAL. Compiles the shader if it is new.
    template <typename Constants = int>
    void add(const PassShader& shader, Size size, const std::vector<VkImageView>& images,
             const Constants& constants = {}) {
        static_assert(sizeof(Constants) <= sizeof(PushConstants::own));
        std::memcpy(addPass(shader, size, images).own.data(), &constants, sizeof(Constants));
    }

    // Compiles the shader, if it is new, before a pass needs it.
    void compile(const PassShader& shader, const std::vector<VkImageView>& images) {
        kernelFor(shader, *setOf(images));
    }

    // Records about that long a stretch of the device's work, and says whether no pass is left. It submits only what
    // would make the open submit long, and waits for nothing that it need not.
    bool record(double seconds = kInfinity);
    [[nodiscard]] bool empty() const { return passes_.empty(); }
    void clear() { passes_.clear(); }

    // Makes the image at least that large. One that has to grow loses its content.
    void reserve(StorageImage& image, Size size, VkFormat format, const std::string& name);
    [[nodiscard]] Stream& stream() { return stream_; }

    // The stream must be finished.
    void forgetShaders();
    [[nodiscard]] double compileSeconds() const { return compileSeconds_; }
    // By timestamps, of the passes that have been waited for.
    [[nodiscard]] double deviceSeconds() const { return deviceSeconds_; }

private:
    struct PushConstants {
        Size size;
        int firstRow = 0;
        int endRow = 0;
        std::array<std::byte, 112> own{};
    };

    struct Kernel {
        ComputePipeline pipeline;
        double pixelsPerSecond = 1e6;
    };

    struct Pass {
        Kernel* kernel = nullptr;
        std::shared_ptr<DescriptorSet> set;
        PushConstants constants;
    };

    [[nodiscard]] std::shared_ptr<DescriptorSet> unusedSet();
    Kernel& kernelFor(const PassShader& shader, const DescriptorSet& set);
    std::shared_ptr<DescriptorSet> setOf(const std::vector<VkImageView>& images);
    PushConstants& addPass(const PassShader& shader, Size size, const std::vector<VkImageView>& images);
    // Returns the seconds that it is expected to take.
    double recordBand(Pass& pass);

    Device& device_;
    Stream& stream_;
    const ShaderCompiler& compiler_;
    std::vector<std::shared_ptr<DescriptorSet>> sets_;  // Each pass holds its own until the device has run it.
    std::map<PassShader, Kernel> kernels_;
    std::deque<Pass> passes_;
    Stream::Ticket lastTicket_ = 0;
    double secondsInLastTicket_ = 0;
    double compileSeconds_ = 0;
    double deviceSeconds_ = 0;
};

}  // namespace raywalk
