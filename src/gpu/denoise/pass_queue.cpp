#include "gpu/denoise/pass_queue.h"

#include <algorithm>

#include "core/stopwatch.h"

namespace raywalk {
namespace {

constexpr Size kPassGroup{16, 4};  // As in shaders/denoise/pass.glsl.
constexpr std::uint32_t kMaxPassImages = 6;
constexpr double kBandSeconds = 0.02;

}  // namespace

PassQueue::PushConstants& PassQueue::addPass(const ShaderCompiler& compiler, const std::string& shader, Size size,
                                             std::initializer_list<VkImageView> images) {
    if (sets_.size() == passes_.size()) {
        std::vector<Binding> bindings(kMaxPassImages);
        for (std::uint32_t i = 0; i < kMaxPassImages; ++i) bindings[i] = {i, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE};
        sets_.emplace_back(device_, bindings, sizeof(PushConstants));
    }
    DescriptorSet& set = sets_[passes_.size()];
    std::uint32_t binding = 0;
    for (VkImageView image : images) set.setImage(binding++, image);
    // Old lavapipe reads even those that the shader does not use, and an earlier pass's image may be gone.
    while (binding < kMaxPassImages) set.setImage(binding++, *images.begin());

    if (!pipelines_.contains(shader)) {
        const Stopwatch clock;
        pipelines_.try_emplace(shader, device_, set, compiler.compile(shader), shader);
        // Some drivers compile only now. No pixel lies in an empty picture.
        const PushConstants nothing;
        commands_.run([&](VkCommandBuffer commands) { pipelines_.at(shader).dispatch(commands, set, &nothing, 1); });
        compileSeconds_ += clock.seconds();
    }
    return passes_.emplace_back(Pass{&pipelines_.at(shader), &set, {size}}).constants;
}

double PassQueue::recordBands(VkCommandBuffer commands, double maxPixels) {
    double pixels = 0;
    while (!passes_.empty() && pixels < maxPixels) {
        auto& [pipeline, set, band] = passes_.front();
        const double groupRows = std::ceil((maxPixels - pixels) / (band.size.width * kPassGroup.height));
        band.firstRow = band.endRow;
        band.endRow = int(std::min<double>(band.firstRow + groupRows * kPassGroup.height, band.size.height));
        const int rows = band.endRow - band.firstRow;
        pipeline->dispatch(commands, *set, &band, groupsFor<std::uint32_t>(band.size.width, kPassGroup.width),
                           groupsFor<std::uint32_t>(rows, kPassGroup.height));
        fullBarrier(commands);
        pixels += double(rows) * band.size.width;
        if (band.endRow == band.size.height) passes_.pop_front();
    }
    return pixels;
}

bool PassQueue::run(double seconds) {
    const Stopwatch total;
    while (!passes_.empty()) {
        const Stopwatch clock;
        double pixels = 0;
        commands_.run(
            [&](VkCommandBuffer commands) { pixels = recordBands(commands, pixelsPerSecond_ * kBandSeconds); });
        // A last, small band is mostly overhead, so it can only show that the device is faster than thought.
        const double measured = pixels / std::max(clock.seconds(), 1e-7);
        if (measured > pixelsPerSecond_ || clock.seconds() > kBandSeconds) {
            pixelsPerSecond_ = std::min(measured, 4 * pixelsPerSecond_);
        }
        if (total.seconds() >= seconds) break;
    }
    return passes_.empty();
}

void PassQueue::forgetShaders() {
    passes_.clear();
    pipelines_.clear();
}

void reserveStorage(Device& device, StorageImage& image, Size size, VkFormat format, const std::string& name) {
    const Size held = image.size();
    if (size.width <= held.width && size.height <= held.height) return;
    device.waitIdle();  // The window may still be reading the old one.
    image = StorageImage(device, {std::max(size.width, held.width), std::max(size.height, held.height)}, format, name);
}

}  // namespace raywalk
