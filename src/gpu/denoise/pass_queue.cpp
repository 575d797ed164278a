#include "gpu/denoise/pass_queue.h"

#include <algorithm>

#include "core/stopwatch.h"

namespace raywalk {
namespace {

constexpr Size kPassGroup{16, 4};  // As in shaders/denoise/pass_pixels.glsl.
constexpr std::uint32_t kMaxPassImages = 7;
constexpr double kBandSeconds = 0.02;
constexpr double kPassSecondsASubmit = 0.04;

}  // namespace

std::shared_ptr<DescriptorSet> PassQueue::unusedSet() {
    const auto unused = std::ranges::find_if(sets_, [](const auto& set) { return set.use_count() == 1; });
    if (unused != sets_.end()) return *unused;
    std::vector<Binding> bindings(kMaxPassImages);
    for (std::uint32_t i = 0; i < kMaxPassImages; ++i) bindings[i] = {i, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE};
    return sets_.emplace_back(std::make_shared<DescriptorSet>(device_, bindings, sizeof(PushConstants)));
}

PassQueue::Kernel& PassQueue::kernelFor(const PassShader& shader, const DescriptorSet& set) {
    if (const auto found = kernels_.find(shader); found != kernels_.end()) return found->second;
    stream_.finish();
    const Stopwatch clock;
    ComputePipeline pipeline(device_, set, compiler_.compile(shader.name, {shader.macros}), shader.name);
    Kernel& kernel = kernels_.emplace(shader, Kernel{std::move(pipeline)}).first->second;
    // Some drivers compile only now. No pixel lies in an empty picture.
    const PushConstants nothing;
    kernel.pipeline.dispatch(stream_.commands(), set, &nothing, 1);
    stream_.finish();
    compileSeconds_ += clock.seconds();
    return kernel;
}

std::shared_ptr<DescriptorSet> PassQueue::setOf(const std::vector<VkImageView>& images) {
    std::shared_ptr<DescriptorSet> set = unusedSet();
    std::uint32_t binding = 0;
    for (VkImageView image : images) set->setImage(binding++, image);
    // Old lavapipe reads even those that the shader does not use, and an earlier pass's image may be gone.
    while (binding < kMaxPassImages) set->setImage(binding++, *images.begin());
    return set;
}

PassQueue::PushConstants& PassQueue::addPass(const PassShader& shader, Size size,
                                             const std::vector<VkImageView>& images) {
    const std::shared_ptr<DescriptorSet> set = setOf(images);
    try {
        return passes_.emplace_back(Pass{&kernelFor(shader, *set), set, {size}}).constants;
    } catch (...) {
        clear();  // Or the passes before a broken shader would be taken for all of them.
        throw;
    }
}

double PassQueue::recordBand(Pass& pass) {
    Kernel& kernel = *pass.kernel;
    PushConstants& band = pass.constants;
    const double groupRows = std::ceil(kernel.pixelsPerSecond * kBandSeconds / (band.size.width * kPassGroup.height));
    band.firstRow = band.endRow;
    band.endRow = int(std::min<double>(band.firstRow + groupRows * kPassGroup.height, band.size.height));
    const int rows = band.endRow - band.firstRow;
    const double pixels = double(rows) * band.size.width;
    const double expected = pixels / kernel.pixelsPerSecond;

    if (stream_.ticket() == lastTicket_ && secondsInLastTicket_ + expected > kPassSecondsASubmit) stream_.submit();
    const auto dispatch = [&](VkCommandBuffer commands) {
        kernel.pipeline.dispatch(commands, *pass.set, &band,
                                 groupsFor<std::uint32_t>(band.size.width, kPassGroup.width),
                                 groupsFor<std::uint32_t>(rows, kPassGroup.height));
    };
    stream_.timed(dispatch, [this, &kernel, pixels, inUse = pass.set](double seconds) {
        deviceSeconds_ += seconds;
        // A small band does not fill the device, so it can only show that it is faster than thought.
        const double measured = pixels / std::max(seconds, 1e-7);
        if (measured > kernel.pixelsPerSecond || seconds > kBandSeconds) {
            kernel.pixelsPerSecond = std::min(measured, 4 * kernel.pixelsPerSecond);
        }
    });
    if (std::exchange(lastTicket_, stream_.ticket()) != stream_.ticket()) secondsInLastTicket_ = 0;
    secondsInLastTicket_ += expected;
    return expected;
}

bool PassQueue::record(double seconds) {
    while (!passes_.empty() && seconds >= 0) {
        Pass& pass = passes_.front();
        seconds -= recordBand(pass);
        if (pass.constants.endRow == pass.constants.size.height) passes_.pop_front();
    }
    return passes_.empty();
}

void PassQueue::reserve(StorageImage& image, Size size, VkFormat format, const std::string& name) {
    const Size held = image.size();
    if (size.width <= held.width && size.height <= held.height) return;
    StorageImage grown(device_, {std::max(size.width, held.width), std::max(size.height, held.height)}, format, name,
                       VK_IMAGE_USAGE_STORAGE_BIT, stream_.commands());
    stream_.retire(std::exchange(image, std::move(grown)));
}

void PassQueue::forgetShaders() {
    passes_.clear();
    kernels_.clear();
}

}  // namespace raywalk
