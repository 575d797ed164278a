#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

#include <vulkan/vulkan.h>

#include "gpu/kernel_variant.h"
#include "render/renderer.h"
#include "render/traversal.h"

namespace raywalk {

class Device;
struct Pass;
struct PicturePasses;

struct GpuOptions {
    Traversal traversal = Traversal::Auto;
    Scheduler scheduler = Scheduler::Auto;
    std::filesystem::path shaderFolder;  // Read shaders from here, not from the program.
    // A scene that outgrows its shader gets that of PrewarmSet::editing, so that the next edit need not wait too.
    bool interactive = false;
    bool expectsMoves = false;    // Shaders then allow for instances at once, so that moving an object compiles none.
    bool overlapsFrames = false;  // See GpuRenderer::overlaps().
    bool countRays = true;
    std::optional<KernelVariant> variant;  // Otherwise kernelVariantFor() the device.
    // Told when Traversal::Auto gives up ray queries, and why.
    std::function<void(const std::string&)> onWarning;
    // Lower the device's limits, to try what big scenes need on small ones.
    std::uint32_t maxTexels = UINT32_MAX;
    std::uint32_t maxStorageBytes = UINT32_MAX;
    std::uint32_t maxImages = UINT32_MAX;  // For the device's samplers. With 0, textures are filtered in the kernel.
    std::uint32_t maxSamplers = UINT32_MAX;
};

// An RGBA8 UNORM image in layout TRANSFER_SRC_OPTIMAL, whose top-left `size` holds the levels to show.
struct DisplayImage {
    VkImage image = VK_NULL_HANDLE;
    Size size;
};

// What shaders are wanted before anything needs them.
struct PrewarmSet {
    // A general one, for whatever sliders can switch on and for moving and adding objects. It is slower, so it runs
    // only until the edited scene has one of its own.
    bool editing = false;
    bool rayTrees = false;

    bool operator==(const PrewarmSet&) const = default;
};

// In seconds, since the renderer was made. The first two are by timestamps, so no wait for the screen is in them.
struct DeviceTimes {
    double tracing = 0;
    double postProcessing = 0;  // Denoising, tone mapping and upscaling.
    double waiting = 0;         // The host's wait for the device's work, and for whatever else held the queue.
};

class GpuRenderer : public Renderer {
public:
    // As trace(), but it does not wait, so that tone mapping can go in the same submit. Any call that needs the film
    // waits, and so does finish().
    virtual void queueTrace(Rect region, int samples) = 0;
    virtual void finish() = 0;
    // Whether toneMap() and runPasses() return while the device still works on such a frame, so that it never idles.
    // times() then lag by a frame. A pixel whose sample outlasts all that was recorded keeps its last value.
    [[nodiscard]] virtual bool overlaps(const FrameParams& params) const = 0;
    [[nodiscard]] virtual DeviceTimes times() const = 0;
    // Takes the display settings among these for toneMap(), and keeps the film.
    virtual void setDisplay(const RenderSettings& settings) = 0;
    // Tone maps the film on the device. The image stays the renderer's; it may be read by commands that are
    // submitted to the device's queue before the renderer's next call.
    [[nodiscard]] virtual DisplayImage toneMap() = 0;

    // toneMap() with the help of earlier frames; see render/history/frame_history.h. Stops after about `seconds`, and
    // then gives nothing; the next call goes on from there.
    [[nodiscard]] virtual std::optional<DisplayImage> runPasses(const PicturePasses& passes, double seconds) = 0;
    virtual void runPasses(std::span<const Pass> passes) = 0;
    // What upscaling costs on this device for each pixel that it makes. The first call measures it.
    [[nodiscard]] virtual double upscalingSecondsPerPixel() = 0;

    // Takes up a shader that another thread has compiled, and starts that on the next one which the last frame lacks.
    // Returns whether one is under way; call again when hasPreparedShader().
    virtual bool prepare(PrewarmSet prewarm) = 0;
    [[nodiscard]] virtual bool hasPreparedShader() const = 0;

    // Reads shaderFolder again. Throws InputError with the compiler's located message, and keeps the old shaders.
    virtual void reloadShaders() = 0;
};

// The device must outlive the renderer.
[[nodiscard]] std::unique_ptr<GpuRenderer> makeGpuRenderer(Device& device, const GpuOptions& options = {});

}  // namespace raywalk
