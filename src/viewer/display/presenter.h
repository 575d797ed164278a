#pragma once

#include <array>
#include <memory>

#include "core/stopwatch.h"
#include "gpu/gpu_renderer.h"
#include "gpu/vulkan/buffer.h"
#include "gpu/vulkan/storage_image.h"
#include "gpu/vulkan/stream.h"
#include "viewer/display/overlay.h"
#include "viewer/display/swapchain.h"
#include "viewer/worker.h"

namespace raywalk {

// Keeps a copy of the latest picture, and shows it stretched over the window, under the overlay.
class Presenter {
public:
    // `stretchOnHost` suits software devices. Without it the device blits.
    Presenter(const DesktopWindow& window, Device& device, bool stretchOnHost);

    void setPicture(Image8 ldr);
    // The image must belong to this presenter's device, which must not stretch on the host. It is copied
    // by the next present(), and must stay as it is until then.
    void setPicture(const DisplayImage& source);
    [[nodiscard]] Image8 picture();

    [[nodiscard]] Overlay& overlay() { return *overlay_; }
    // Makes the overlay again if the window has moved to a screen of another density.
    void followContentScale();
    void setRefreshRate(int hertz) { refreshSeconds_ = 1.0 / hertz; }

    // False if the window was changing, and it has to be drawn again.
    bool present(Size windowPixels);
    // Waits until the last picture is on the screen. False as for present().
    bool settle();
    // Of the last present(): the time in which nothing was done but wait for the display.
    [[nodiscard]] double waitedSeconds() const { return waitedSeconds_; }

    // What a GPU took to draw a recent frame, by timestamps.
    [[nodiscard]] double drawingSeconds() const { return stretchOnHost_ ? 0 : drawingSeconds_; }

private:
    bool awaitShowing();
    void reserveImage(StorageImage& image, Size size);
    void draw(VkCommandBuffer commands, const Swapchain::Target& target);

    void reserveStaging(Size size, Memory memory);
    void copyStretched(VkCommandBuffer commands, VkImage target);
    void blit(VkCommandBuffer commands, VkImage target);

    const DesktopWindow& window_;
    Device& device_;
    bool stretchOnHost_ = false;
    Image8 ldr_;
    Buffer staging_;
    std::optional<Size> stretchedTo_;
    StorageImage uploaded_;
    StorageImage image_;  // Its picture has a border on the right and below, for the filter to reach into.
    Size pictureSize_;
    std::array<Owned<VkSemaphore>, 2> acquired_;  // As many as the stream has submits.
    std::size_t frameNumber_ = 0;
    Swapchain swapchain_;
    std::unique_ptr<Overlay> overlay_;
    Stream stream_;  // It ends before what its work uses.
    Stream::Ticket stagingTicket_ = 0;
    double drawingSeconds_ = 0;
    double refreshSeconds_;
    Stopwatch sinceShown_;
    double waitedSeconds_ = 0;
    bool shown_ = true;
    Worker showing_;  // Last, so that its job ends before what it uses.
};

}  // namespace raywalk
