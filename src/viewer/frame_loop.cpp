#include "viewer/frame_loop.h"

#include <cstdio>

#include <fmt/core.h>

#include "core/platform.h"
#include "core/platform_paths.h"
#include "core/platform_process.h"
#include "core/printable.h"
#include "image/image_file.h"
#include "viewer/tools/camera_control.h"

namespace raywalk {
namespace {

constexpr int kSettlingFrames = 3;
constexpr int kMaxFailuresInARow = 3;
constexpr double kBusyFrameSeconds = 1.0 / 20;  // While only a worker has anything to do.
constexpr double kGamepadSeconds = 1.0 / 30;    // Sticks send no events.
constexpr double kTidyingSeconds = 2;
constexpr double kRefreshRateSeconds = 1;  // Asking for it takes a round trip to the display.
constexpr float kWakingStepSeconds = 1.0f / 60;

std::string windowTitle(const Document& document) {
    if (!document.isOpen()) return "raywalk";
    return fmt::format("raywalk - {}{}", document.file().filename().string(), document.hasUnsavedEdits() ? " *" : "");
}

}  // namespace

FrameLoop::FrameLoop(DesktopWindow& window, Studio& studio, SceneFiles& files, const ViewerOptions& options)
    : window_(window),
      studio_(studio),
      files_(files),
      options_(options),
      firstInstance_(DesktopWindow::presentingDevice("").instanceExtensions) {
    window.setTitle(windowTitle(studio.document));
    const DeviceInfo device = chooseDevice(listDevices(), options.engine.device);
    const bool software = device.kind == DeviceKind::Software;
    studio.view.onCpu = resolveBackend(options.engine, options.log) == Backend::Cpu;
    if (!software && !studio.view.onCpu && options.targetFps == 0) defaultFps_ = float(window.refreshRate());
    studio.view.targetFps = options.targetFps > 0 ? options.targetFps : defaultFps_ > 0 ? defaultFps_ : 30.0f;
    studio.status.device = device.name;
}

void FrameLoop::startGraphics() {
    graphics_ = std::make_unique<Graphics>(window_, studio_, options_);
    firstInstance_.reset();
    framesOwed_ = kSettlingFrames;
    windowStale_ = true;
}

void FrameLoop::recover(const DeviceError& error) {
    const bool neverStarted = !graphics_ && studio_.status.deviceRebuilds == 0;
    if (neverStarted || ++failuresInARow_ > kMaxFailuresInARow) throw;
    graphics_.reset();
    fmt::print(stderr, "raywalk: {}; starting the device again\n", error.what());
    studio_.notices.say(std::string(error.what()) + ". The device was started again, and nothing was lost.");
    ++studio_.status.deviceRebuilds;
    studio_.status.idle = studio_.status.preparing = false;
    // A driver takes a moment to come back from a reset.
    std::this_thread::sleep_for(std::chrono::milliseconds(500) * (failuresInARow_ - 1));
}

bool FrameLoop::returnToShownScene(const DeviceMemoryError& error) {
    const std::string name = studio_.document.file().filename().string();
    if (!studio_.document.returnToShown()) return false;
    graphics_.reset();
    studio_.dropStaleSelection();
    studio_.notices.fileError =
        fmt::format("{} does not fit on the device, so the last good scene stays. {}", name, error.what());
    fmt::print(stderr, "raywalk: {}\n", printable(studio_.notices.fileError));
    studio_.status.idle = studio_.status.preparing = false;
    return true;
}

SessionReport FrameLoop::run() {
    bool displayLost = false;
    while (!studio_.requests.close) {
        try {
            if (!graphics_) startGraphics();
            const double sleep = sleepSeconds();
            const Input input = window_.takeInput(sleep);
            displayLost = input.displayLost;
            if (displayLost) break;
            if (sleep > 0 && !graphics_->picture.stalled()) sinceFrameBegan_ = {};
            frame(input);
            if (sleepSeconds() > 0 && !graphics_->presenter.settle()) windowStale_ = true;
        } catch (const DeviceMemoryError& error) {
            if (!returnToShownScene(error)) recover(error);
        } catch (const DeviceError& error) {
            recover(error);
        }
        if (interruptSignal() != 0) studio_.requests.close = true;
        studio_.status.asleep = graphics_ && sleepSeconds() > 0 && !wantsFrame() && !studio_.status.preparing;
        if (options_.observer) options_.observer(studio_);
    }
    if (displayLost) throw DeviceError("the connection to the display was lost");
    window_.hide();
    report_.statistics = studio_.status.statistics;
    report_.camera = studio_.scene().camera;
    report_.samples = studio_.status.samples;
    return report_;
}

bool FrameLoop::wantsFrame() const {
    const LivePicture& picture = graphics_->picture;
    return framesOwed_ > 0 || picture.working() || picture.hasPreparedShader() || interface_.animating() ||
           windowStale_;
}

double FrameLoop::sleepSeconds() const {
    const LivePicture& picture = graphics_->picture;
    if (studio_.status.windowSize.area() == 0) return FileWatcher::kPollSeconds;
    if (picture.stalled() || !studio_.document.isOpen()) return kBusyFrameSeconds;
    if (picture.working() || framesOwed_ > 0) return 0;
    if (!studio_.status.loading.empty() || interface_.animating()) return kBusyFrameSeconds;
    return hasGamepad_ ? kGamepadSeconds : FileWatcher::kPollSeconds;
}

void FrameLoop::frame(const Input& input) {
    const Stopwatch interfaceClock;
    const bool wasAsleep = sleepSeconds() > kBusyFrameSeconds;
    hasGamepad_ = input.gamepad.connected;
    if (input.closeRequested) studio_.requests.pendingClose = PendingClose{};
    const bool filesChanged = files_.update();
    const bool noticesChanged = studio_.notices.dropExpired() || std::exchange(studio_.requests.redraw, false);
    if (input.any || !input.dropped.empty() || wantsToMove(input.gamepad) || filesChanged || noticesChanged)
        framesOwed_ = kSettlingFrames;
    windowStale_ = windowStale_ || input.exposed;
    window_.setTitle(windowTitle(studio_.document));

    LivePicture& picture = graphics_->picture;
    if (!wantsFrame()) return;
    const Size size = window_.pixels();
    windowStale_ = windowStale_ || size != studio_.status.windowSize;
    studio_.status.windowSize = size;
    if (size.area() == 0) return;
    framesOwed_ = std::max(framesOwed_ - 1, 0);

    graphics_->presenter.followContentScale();
    followRefreshRate();
    Overlay& overlay = graphics_->presenter.overlay();
    const float seconds = wasAsleep ? kWakingStepSeconds : float(sinceInterface_.seconds());
    sinceInterface_ = {};
    overlay.beginFrame(input);
    const bool wasAnimating = interface_.animating();
    interface_.frame(studio_, input, seconds);
    windowStale_ = overlay.endFrame() || windowStale_;
    if (overlay.hasQueuedInput() || (wasAnimating && !interface_.animating())) framesOwed_ = kSettlingFrames;
    window_.captureCursor(interface_.capturesCursor());
    window_.setFullscreen(studio_.view.fullscreen);
    const double interfaceSeconds = interfaceClock.seconds();

    const bool wasWorking = picture.working();
    const bool wasStalled = studio_.status.stalled;
    const bool newPicture = studio_.document.isOpen() && picture.advance(size);
    // The overlay was laid out before this frame's tracing, and has yet to show how that ended.
    if (wasWorking && !picture.working()) framesOwed_ = kSettlingFrames;
    present(size, newPicture, interfaceSeconds, wasStalled);
    if (newPicture) tidyMemory();
    if (newPicture && studio_.status.samples > 0) failuresInARow_ = 0;
    if (studio_.requests.screenshot && studio_.status.samples > 0) saveScreenshot();
}

void FrameLoop::present(Size size, bool newPicture, double otherSeconds, bool endsStall) {
    Presenter& presenter = graphics_->presenter;
    LivePicture& picture = graphics_->picture;
    if (newPicture || windowStale_) {
        const Stopwatch presenting;
        windowStale_ = !presenter.present(size);
        otherSeconds += presenting.seconds() - presenter.waitedSeconds() + presenter.drawingSeconds();
    }
    if (newPicture && picture.moved())
        report_.frames.add(sinceFrameBegan_.seconds(), studio_.status.pictureSize.area());
    if (picture.stalled()) return;
    if (picture.working() && !endsStall) studio_.status.frameSeconds.add(sinceFrameBegan_.seconds(), 1);
    sinceFrameBegan_ = {};
    picture.finishFrame(otherSeconds);
}

// The window may have moved to another screen. A target that the user has set stays.
void FrameLoop::followRefreshRate() {
    if (sinceRefreshRate_.seconds() < kRefreshRateSeconds) return;
    sinceRefreshRate_ = {};
    const int hertz = window_.refreshRate();
    graphics_->presenter.setRefreshRate(hertz);
    if (studio_.view.targetFps == defaultFps_) studio_.view.targetFps = defaultFps_ = float(hertz);
}

// Old scenes, shaders and pictures leave holes in the heap, which otherwise add up over hours.
void FrameLoop::tidyMemory() {
    if (graphics_->picture.moved() || sinceTidying_.seconds() < kTidyingSeconds) return;
    returnFreedMemory();
    sinceTidying_ = {};
}

void FrameLoop::saveScreenshot() {
    studio_.requests.screenshot = false;
    framesOwed_ = kSettlingFrames;
    const Image8 picture = graphics_->presenter.picture();
    try {
        const auto file = absolutePath(unusedFileName(studio_.document.file().stem().string() + "-screenshot.png"));
        writeImage(file, picture);
        studio_.notices.say("Saved " + file.string());
    } catch (const std::runtime_error& error) {
        studio_.notices.fileError = error.what();
    }
}

}  // namespace raywalk
