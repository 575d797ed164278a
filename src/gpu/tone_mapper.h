#pragma once

#include <map>

#include "gpu/gpu_renderer.h"
#include "gpu/trace/device_film.h"
#include "gpu/vulkan/commands.h"
#include "gpu/vulkan/pipeline.h"
#include "gpu/vulkan/shader_compiler.h"

namespace raywalk {

// Turns HDR into LDR on the device, as render/tone_mapping.h does on the host.
class ToneMapper {
public:
    explicit ToneMapper(Device& device);

    // `hdr` is an RGBA32F image in layout GENERAL that holds at least filmSize(settings).
    [[nodiscard]] DisplayImage toneMap(const ShaderCompiler& compiler, VkImageView hdr, const RenderSettings& settings);
    // The last picture, for a shader to read: in layout GENERAL, so no longer a DisplayImage.
    [[nodiscard]] VkImageView pictureForShaders();
    void forgetShaders() { pipelines_.clear(); }

    [[nodiscard]] double compileSeconds() const { return compileSeconds_; }

private:
    Device& device_;
    Commands commands_;
    DescriptorSet set_;
    StorageImage display_;
    std::map<std::pair<ToneMap, bool>, ComputePipeline> pipelines_;
    double compileSeconds_ = 0;
};

}  // namespace raywalk
