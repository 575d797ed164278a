#pragma once

#include <optional>
#include <string>

#include "gpu/vulkan/device.h"
#include "viewer/display/input.h"

struct GLFWwindow;

namespace raywalk {

// Keeps GLFW started. There may be only one at a time.
class WindowSystem {
public:
    // Throws DeviceError if there is no display.
    WindowSystem();
    ~WindowSystem();
    WindowSystem(const WindowSystem&) = delete;
    WindowSystem& operator=(const WindowSystem&) = delete;

    [[nodiscard]] static bool isWayland();
    // Ends a wait in DesktopWindow::takeInput(). Any thread may call it.
    static void wake();
};

// What the user's layout prints on that key, for people to read.
[[nodiscard]] std::string keyLabel(int key);

class DesktopWindow {
public:
    explicit DesktopWindow(std::optional<Size> pixels);
    ~DesktopWindow();
    DesktopWindow(const DesktopWindow&) = delete;
    DesktopWindow& operator=(const DesktopWindow&) = delete;

    // Waits that long if nothing has happened.
    [[nodiscard]] Input takeInput(double waitSeconds);

    // Empty while minimised.
    [[nodiscard]] Size pixels() const;
    // Pixels for each of the window's units, and pixels for each of a plain 96 dpi screen's.
    [[nodiscard]] float pixelsPerUnit() const;
    [[nodiscard]] float contentScale() const;

    // Of the screen that it is on, in hertz.
    [[nodiscard]] int refreshRate() const;

    void setTitle(const std::string& title);
    void setFullscreen(bool fullscreen);
    void captureCursor(bool captured);
    void hide();

    [[nodiscard]] GLFWwindow* handle() const { return window_; }
    [[nodiscard]] static DeviceOptions presentingDevice(const std::string& selector);
    // The caller destroys it.
    [[nodiscard]] VkSurfaceKHR makeSurface(VkInstance instance) const;

private:
    void listen();
    void onKey(int key, int scancode, int action, int modifiers);
    void onButton(int button, int action);
    void onCursor(vec2 position);
    void readGamepad();

    GLFWwindow* window_ = nullptr;
    Input input_;
    std::set<int> keysDown_;
    std::optional<vec2> lastCursor_;
    double lastLeftPress_ = -1;  // By GLFW's clock.
    std::array<bool, 2> gamepadButtons_{};
    std::string title_;
    std::optional<Rect> windowed_;  // Set while fullscreen.
    bool captured_ = false;
    bool iconified_ = false;
};

}  // namespace raywalk
