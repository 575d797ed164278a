#pragma once

#include <filesystem>
#include <memory>

#include <vulkan/vulkan.h>

#include "render/renderer.h"

namespace raywalk {

class Device;

enum class Traversal { Auto, Compute, Hardware };

struct GpuOptions {
    Traversal traversal = Traversal::Auto;
    std::filesystem::path shaderFolder;  // Read shaders from here, not from the program.
    // Compiles in what sliders can switch on, so that dragging one never waits for a compiler. Costs a little speed.
    bool interactive = false;
    bool countRays = true;
};

// An RGBA8 UNORM image in layout TRANSFER_SRC_OPTIMAL, whose top-left `size` holds the levels to show.
struct DisplayImage {
    VkImage image = VK_NULL_HANDLE;
    Size size;
};

class GpuRenderer : public Renderer {
public:
    // Tone maps the film on the device. The image stays the renderer's; it may be read by commands that are
    // submitted to the device's queue before the renderer's next call.
    [[nodiscard]] virtual DisplayImage develop() = 0;

    // Compiles in what moving and adding objects needs, ahead of the first such edit.
    virtual void prepareForEditing() = 0;

    // Reads shaderFolder again. Throws InputError with the compiler's located message, and keeps the old shaders.
    virtual void reloadShaders() = 0;
};

// The device must outlive the renderer.
[[nodiscard]] std::unique_ptr<GpuRenderer> makeGpuRenderer(Device& device, const GpuOptions& options = {});

}  // namespace raywalk
