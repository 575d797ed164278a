#include "gpu/denoise/device_passes.h"

#include <algorithm>

#include "render/history/signal_filter.h"
#include "render/history/upscaler.h"

namespace raywalk {
namespace {

constexpr double kTrustedSeconds = 0.002;  // A shorter measurement may not have filled the device.
constexpr int kLargestTrialSide = 2048;

PassShader shaderOf(PassKind kind) {
#define RW_PASS_SHADER(Name, Constants) \
    if (kind == PassKind::Name) return {"history/pass.comp", {{"PASS_" #Name, "1"}, {"CONSTANTS", #Constants}}};
    RW_HISTORY_PASSES(RW_PASS_SHADER)
    return {};
}

VkFormat formatOf(PassImage::Kind kind) {
    if (kind == PassImage::Kind::Floats) return VK_FORMAT_R32G32B32A32_SFLOAT;
    if (kind == PassImage::Kind::Halves) return VK_FORMAT_R16G16B16A16_SFLOAT;
    return kind == PassImage::Kind::Levels ? VK_FORMAT_R8G8B8A8_UNORM : VK_FORMAT_R32G32B32A32_UINT;
}

}  // namespace

VkImageView DevicePasses::viewOf(const PassImage& image) {
    if (image.kind == PassImage::Kind::Aov) return film_.image(std::size_t(image.index)).view();
    if (image.kind == PassImage::Kind::ToneMapped) return toneMapped_;
    StorageImage& own = images_[{image.kind, image.index}];
    const Size held = own.size();
    queue_.reserve(own, image.size, formatOf(image.kind), "the history");
    // A pass gives no weight to an image that was never written, but even that would not cancel a NaN in it.
    if (own.size() != held) own.clear(queue_.stream().commands());
    own.transition(queue_.stream().commands(), VK_IMAGE_LAYOUT_GENERAL);
    return own.view();
}

std::vector<VkImageView> DevicePasses::viewsOf(const Pass& pass) {
    std::vector<VkImageView> views;
    views.reserve(pass.images.size());
    for (const PassImage& image : pass.images) views.push_back(viewOf(image));
    return views;
}

void DevicePasses::enqueue(std::span<const Pass> passes) {
    for (const Pass& pass : passes) queue_.add(shaderOf(pass.kind), pass.size, viewsOf(pass), pass.constants);
}

void DevicePasses::record(std::span<const Pass> passes) {
    enqueue(passes);
    queue_.record();
}

std::optional<DisplayImage> DevicePasses::record(const PicturePasses& passes, double seconds) {
    if (queue_.empty()) enqueue(passes.filter);
    if (!queue_.record(seconds)) return std::nullopt;
    toneMapped_ = toneMapper_.toneMap(viewOf(passes.color), viewOf(passes.transparency), passes.settings);
    record(passes.upscale);
    if (passes.picture.kind == PassImage::Kind::ToneMapped) return toneMapper_.display();
    StorageImage& picture = images_.at({passes.picture.kind, passes.picture.index});
    picture.transition(queue_.stream().commands(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    return DisplayImage{picture.handle(), passes.picture.size};
}

void DevicePasses::prepareForEdits() {
    std::vector<Pass> probing;
    SignalFilter(Signal::Diffuse).addProbePasses(probing, {.settings = {.size = {1, 1}}}, true);
    queue_.compile(shaderOf(probing.back().kind), viewsOf(probing.back()));
}

double DevicePasses::upscalingSecondsPerPixel() {
    if (!upscalingSecondsPerPixel_) queue_.clear();
    for (int side = 128; !upscalingSecondsPerPixel_; side *= 2) {
        const Pass trial = upscalerTrial(side);
        double fastest = kInfinity;
        for (int timing = 0; timing < kUpscalerTimings; ++timing) {
            const double before = queue_.deviceSeconds();
            record({&trial, 1});
            queue_.stream().finish();
            fastest = std::min(fastest, queue_.deviceSeconds() - before);
        }
        for (const PassImage& image : trial.images) images_.erase({image.kind, image.index});
        if (fastest >= kTrustedSeconds || side >= kLargestTrialSide)
            upscalingSecondsPerPixel_ = std::max(fastest, 1e-7) / (side * side);
    }
    return *upscalingSecondsPerPixel_;
}

}  // namespace raywalk
