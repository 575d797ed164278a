#include "gpu/denoise/upscaler.h"

#include <algorithm>

#include "core/stopwatch.h"

namespace raywalk {
namespace {

// These two are as in shaders/denoise/motion.comp and upscale.comp.
struct MotionConstants {
    Reprojection reprojection;
    vec2 jitter;
    vec2 jitterBefore;
};

struct UpscaleConstants {
    Size tracedSize;
    Size sizeBefore;
    vec2 jitter;
};

constexpr double kTrustedSeconds = 0.002;  // A shorter measurement is mostly the cost of submitting.
constexpr int kTimings = 3;

}  // namespace

void Upscaler::reserve(Frame& frame, Size picture, Size motion) {
    reserveStorage(device_, frame.picture, picture, VK_FORMAT_R16G16B16A16_SFLOAT, "the upscaler's history");
    reserveStorage(device_, frame.motion, motion, VK_FORMAT_R32G32B32A32_UINT, "the upscaler's notes");
}

void Upscaler::moveDisplay(VkImageLayout layout) {
    commands_.run([&](VkCommandBuffer commands) { display_.transition(commands, layout); });
}

DisplayImage Upscaler::upscale(PassQueue& queue, const ShaderCompiler& compiler, const Source& source,
                               const FrameParams& params, Size size) {
    const Size traced = params.settings.size;
    Frame& now = frames_.now();
    Frame& before = frames_.before();
    reserve(now, size, traced);
    reserve(before, {1, 1}, {1, 1});
    reserveStorage(device_, display_, size, VK_FORMAT_R8G8B8A8_UNORM, "the upscaled picture");
    moveDisplay(VK_IMAGE_LAYOUT_GENERAL);

    const std::optional<FrameParams>& paramsBefore = frames_.paramsBefore();
    MotionConstants motion{reprojectionOf(params, paramsBefore), params.pixelShift,
                           paramsBefore ? paramsBefore->pixelShift : vec2(0)};
    motion.reprojection.hasDepthBefore = before.hasMotion ? 1 : 0;
    queue.add(compiler, "denoise/motion.comp", traced,
              {source.ldr, source.albedo, source.normalDepth, before.motion.view(), now.motion.view()}, motion);
    queue.add(compiler, "denoise/upscale.comp", size,
              {source.ldr, now.motion.view(), before.picture.view(), now.picture.view(), display_.view()},
              UpscaleConstants{traced, paramsBefore ? before.size : Size{1, 1}, params.pixelShift});
    queue.run();
    moveDisplay(VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    now.size = size;
    now.hasMotion = true;
    frames_.finish(params);
    return {display_.handle(), size};
}

void Upscaler::remember(const DisplayImage& picture, const FrameParams& params) {
    Frame& now = frames_.now();
    reserve(now, picture.size, {1, 1});
    constexpr VkImageSubresourceLayers kLayer{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkOffset3D corner{picture.size.width, picture.size.height, 1};
    const VkImageBlit whole{kLayer, {{}, corner}, kLayer, {{}, corner}};
    commands_.run([&](VkCommandBuffer commands) {
        now.picture.transition(commands, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
        // The picture's alpha of 1 becomes the greatest weight.
        vkCmdBlitImage(commands, picture.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, now.picture.handle(),
                       VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &whole, VK_FILTER_NEAREST);
        now.picture.transition(commands, VK_IMAGE_LAYOUT_GENERAL);
    });
    now.size = picture.size;
    now.hasMotion = false;
    frames_.finish(params);
}

double measureUpscalingSecondsPerPixel(Device& device, PassQueue& queue, const ShaderCompiler& compiler) {
    for (int side = 128;; side *= 2) {
        const Size traced{side / 2, side / 2};
        StorageImage ldr(device, traced, VK_FORMAT_R8G8B8A8_UNORM, "a blank picture");
        StorageImage aovs(device, traced, VK_FORMAT_R32G32B32A32_SFLOAT, "blank AOVs");
        Commands(device).run([&](VkCommandBuffer commands) {
            ldr.clear(commands);
            aovs.clear(commands, vec4(1));
        });
        Upscaler upscaler(device);
        const FrameParams params{.settings = {.size = traced}};
        double fastest = kInfinity;
        // The first two runs compile and allocate.
        for (int run = 0; run < 2 + kTimings; ++run) {
            const Stopwatch clock;
            upscaler.startFrame();
            (void)upscaler.upscale(queue, compiler, {ldr.view(), aovs.view(), aovs.view()}, params, {side, side});
            fastest = std::min(fastest, clock.seconds());
        }
        if (fastest >= kTrustedSeconds || side >= 2048) return fastest / (side * side);
    }
}

}  // namespace raywalk
