#pragma once

#include "viewer/interface.h"
#include "viewer/studio/scene_files.h"
#include "viewer/tracing/graphics.h"

namespace raywalk {

// Takes input, traces and presents until the window closes. With nothing to do it sleeps.
class FrameLoop {
public:
    FrameLoop(DesktopWindow& window, Studio& studio, SceneFiles& files, const ViewerOptions& options);

    [[nodiscard]] SessionReport run();

private:
    void startGraphics();
    // Call it while handling `error`, which it throws again if the device never started or keeps failing.
    void recover(const DeviceError& error);
    [[nodiscard]] bool returnToShownScene(const DeviceMemoryError& error);
    [[nodiscard]] bool wantsFrame() const;
    [[nodiscard]] double sleepSeconds() const;
    void frame(const Input& input);
    void present(Size size, bool newPicture, double otherSeconds, bool endsStall);
    void followRefreshRate();
    void tidyMemory();
    void saveScreenshot();

    DesktopWindow& window_;
    Studio& studio_;
    SceneFiles& files_;
    const ViewerOptions& options_;
    std::optional<Instance> firstInstance_;  // Start-up shares it, but a lost device may need a new one.
    float defaultFps_ = 0;                   // The target that the screen last gave; 0 if it gives none.
    Interface interface_;
    std::unique_ptr<Graphics> graphics_;
    SessionReport report_;
    int framesOwed_ = 0;  // The overlay needs a few to settle after anything happens.
    bool windowStale_ = true;
    bool hasGamepad_ = false;
    int failuresInARow_ = 0;
    Stopwatch sinceInterface_;
    Stopwatch sinceFrameBegan_;
    Stopwatch sinceTidying_;
    Stopwatch sinceRefreshRate_;
};

}  // namespace raywalk
