#include "viewer/display/presenter.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "core/stopwatch.h"
#include "gpu/display_download.h"
#include "viewer/display/stretch.h"

namespace raywalk {
namespace {

constexpr VkImageSubresourceLayers kColorLayer{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
constexpr Rgba8 kEmptyWindow{17, 19, 24, 255};

}  // namespace

Presenter::Presenter(const DesktopWindow& window, Device& device, bool stretchOnHost)
    : window_(window),
      device_(device),
      acquired_{makeSemaphore(device), makeSemaphore(device)},
      // Wayland sends a hidden window no refresh to wait for, and does not say that it is hidden.
      swapchain_(device, window.makeSurface(device.instance()), WindowSystem::isWayland()),
      stream_(device, "a frame"),
      refreshSeconds_(1.0 / window.refreshRate()),
      showing_([] {}) {
    stretchOnHost_ = stretchOnHost && swapchain_.hasByteChannels();
    followContentScale();
    setPicture(Image8({1, 1}, kEmptyWindow));
}

void Presenter::followContentScale() {
    if (overlay_ && overlay_->contentScale() == window_.contentScale()) return;
    overlay_.reset();
    overlay_ = std::make_unique<Overlay>(window_, device_, swapchain_.renderPass());
}

// Pictures change size in motion, so the image only ever grows.
void Presenter::reserveImage(StorageImage& image, Size size) {
    const Size had = image.size();
    if (size.width <= had.width && size.height <= had.height) return;
    stream_.finish();
    image = StorageImage(device_, {std::max(size.width, had.width), std::max(size.height, had.height)},
                         VK_FORMAT_R8G8B8A8_UNORM, "the window's picture", VK_IMAGE_USAGE_SAMPLED_BIT);
}

void Presenter::reserveStaging(Size size, Memory memory) {
    stream_.wait(stagingTicket_);
    if (staging_.size() < size.area() * 4)
        staging_ = Buffer(device_, size.area() * 4, 0, memory, "the window's picture");
}

void Presenter::setPicture(Image8 ldr) {
    if (stretchOnHost_) {
        ldr_ = std::move(ldr);
        stretchedTo_.reset();
        return;
    }
    reserveStaging(ldr.size, Memory::Upload);
    reserveImage(uploaded_, ldr.size);
    staging_.upload(std::as_bytes(std::span(ldr.pixels)));
    VkCommandBuffer commands = stream_.commands();
    uploaded_.transition(commands, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    uploaded_.copyFrom(commands, staging_.handle(), {0, 0, ldr.size.width, ldr.size.height});
    stagingTicket_ = stream_.ticket();
    setPicture(DisplayImage{uploaded_.handle(), ldr.size});
}

void Presenter::setPicture(const DisplayImage& source) {
    const auto [width, height] = pictureSize_ = source.size;
    reserveImage(image_, {width + 1, height + 1});
    const auto piece = [](Rect from, int x, int y) {
        return VkImageCopy{kColorLayer,
                           {from.x, from.y, 0},
                           kColorLayer,
                           {x, y, 0},
                           {std::uint32_t(from.width), std::uint32_t(from.height), 1}};
    };
    const std::array pieces{piece({0, 0, width, height}, 0, 0), piece({width - 1, 0, 1, height}, width, 0),
                            piece({0, height - 1, width, 1}, 0, height),
                            piece({width - 1, height - 1, 1, 1}, width, height)};
    VkCommandBuffer commands = stream_.commands();
    image_.transition(commands, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdCopyImage(commands, source.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, image_.handle(),
                   VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, pieces.size(), pieces.data());
    image_.transition(commands, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
}

Image8 Presenter::picture() {
    if (stretchOnHost_) return ldr_;
    stream_.submit();
    return downloadPicture(device_, {image_.handle(), pictureSize_});
}

void Presenter::copyStretched(VkCommandBuffer commands, VkImage target) {
    const Size size = swapchain_.size();
    if (stretchedTo_ != size) {
        reserveStaging(size, Memory::Readback);
        stretchPicture(ldr_, size, swapchain_.blueFirst(), staging_.mapped());
        staging_.flush();
        stretchedTo_ = size;
    }
    const VkBufferImageCopy copy = packedRegion({0, 0, size.width, size.height});
    stagingTicket_ = stream_.ticket();
    vkCmdCopyBufferToImage(commands, staging_.handle(), target, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &copy);
}

void Presenter::blit(VkCommandBuffer commands, VkImage target) {
    const Size size = swapchain_.size();
    const VkImageBlit region{kColorLayer,
                             {{}, {pictureSize_.width, pictureSize_.height, 1}},
                             kColorLayer,
                             {{}, {size.width, size.height, 1}}};
    vkCmdBlitImage(commands, image_.handle(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, target,
                   VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region,
                   size == pictureSize_ ? VK_FILTER_NEAREST : VK_FILTER_LINEAR);
}

void Presenter::draw(VkCommandBuffer commands, const Swapchain::Target& target) {
    changeLayout(commands, target.image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    if (stretchOnHost_) {
        copyStretched(commands, target.image);
    } else {
        blit(commands, target.image);
    }
    const Size size = swapchain_.size();
    const VkRenderPassBeginInfo pass{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     .renderPass = swapchain_.renderPass(),
                                     .framebuffer = target.framebuffer.get(),
                                     .renderArea = {{}, {std::uint32_t(size.width), std::uint32_t(size.height)}}};
    vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
    overlay_->record(commands);
    vkCmdEndRenderPass(commands);
}

bool Presenter::awaitShowing() {
    while (showing_.busy() && !showing_.finish(1)) continue;
    return std::exchange(shown_, true);
}

bool Presenter::settle() {
    stream_.finish();
    return awaitShowing();
}

bool Presenter::present(Size windowPixels) {
    awaitShowing();
    const Stopwatch waiting;
    if (!swapchain_.waitsForScreen()) {
        std::this_thread::sleep_for(std::chrono::duration<double>(refreshSeconds_ - sinceShown_.seconds()));
        sinceShown_ = {};
    }
    (void)stream_.commands();  // It waits for the frame that last had this semaphore.
    VkSemaphore acquired = acquired_.at(frameNumber_++ % acquired_.size()).get();
    const Swapchain::Target* target = swapchain_.acquire(windowPixels, acquired);
    waitedSeconds_ = waiting.seconds();
    if (!target) {
        stream_.submit();
        return false;
    }
    stream_.timed([&](VkCommandBuffer commands) { draw(commands, *target); },
                  [this](double seconds) { drawingSeconds_ = seconds; });
    stream_.submit(acquired, target->drawn.get());

    if (stretchOnHost_) {
        // A software driver draws here, then copies to the display on one core. The others can trace the next frame.
        showing_.start([this, target] { shown_ = swapchain_.present(*target); });
        return true;
    }
    // Some GPU drivers wait for the display here.
    const Stopwatch showing;
    const bool shown = swapchain_.present(*target);
    waitedSeconds_ += showing.seconds();
    return shown;
}

}  // namespace raywalk
