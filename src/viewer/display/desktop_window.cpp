#include "viewer/display/desktop_window.h"

#include <algorithm>
#include <cctype>

#include <GLFW/glfw3.h>

#include "core/platform.h"
#include "core/platform_desktop.h"

namespace raywalk {
namespace {

constexpr Size kUsualWindow{1280, 720};
constexpr int kUsualRefreshRate = 60;
constexpr double kDoubleClickSeconds = 0.4;  // GTK's default, as is the distance.
constexpr float kDoubleClickUnits = 5;

// On Wayland, GLFW 3.5 crashes if it is asked for a key's name before a keyboard has sent its layout. A keyboard
// that has given the focus has done so.
bool hasKeyboardLayout = false;

std::string windowSystemError() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description ? description : "no reason was given";
}

DesktopWindow& eventOwner(GLFWwindow* window) {
    return *static_cast<DesktopWindow*>(glfwGetWindowUserPointer(window));
}

Size fittingWindow() {
    GLFWmonitor* monitor = glfwGetPrimaryMonitor();
    if (!monitor) return kUsualWindow;
    Rect area;
    glfwGetMonitorWorkarea(monitor, &area.x, &area.y, &area.width, &area.height);
    if (area.width <= 0 || area.height <= 0) return kUsualWindow;
    // On X11 GLFW multiplies the size by the monitor's scale. On Wayland it is the work area that is in pixels.
    vec2 scale;
    glfwGetMonitorContentScale(monitor, &scale.x, &scale.y);
    const ivec2 room = vec2(area.width, area.height) / glm::max(scale, 1.0f);
    return {std::min(kUsualWindow.width, room.x), std::min(kUsualWindow.height, room.y)};
}

// Windows lets a new window reach under the task bar and past the screen's edge, where window managers move it.
void keepOnScreen(GLFWwindow* window) {
    Rect area;
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor())
        glfwGetMonitorWorkarea(monitor, &area.x, &area.y, &area.width, &area.height);
    ivec2 size, before, after;
    glfwGetWindowSize(window, &size.x, &size.y);
    glfwGetWindowFrameSize(window, &before.x, &before.y, &after.x, &after.y);
    const ivec2 spare = ivec2(area.width, area.height) - size - before - after;
    const ivec2 corner = ivec2(area.x, area.y) + glm::max(spare, 0) / 2 + before;
    glfwSetWindowPos(window, corner.x, corner.y);
    if (spare.x < 0 || spare.y < 0) glfwMaximizeWindow(window);
}

GLFWmonitor* monitorAround(ivec2 point) {
    int count = 0;
    GLFWmonitor** monitors = glfwGetMonitors(&count);
    for (GLFWmonitor* monitor : std::span(monitors, std::size_t(count))) {
        ivec2 corner;
        glfwGetMonitorPos(monitor, &corner.x, &corner.y);
        const GLFWvidmode* mode = glfwGetVideoMode(monitor);
        const ivec2 within = point - corner;
        if (mode && within.x >= 0 && within.y >= 0 && within.x < mode->width && within.y < mode->height) return monitor;
    }
    return glfwGetPrimaryMonitor();
}

}  // namespace

WindowSystem::WindowSystem() {
    if (!glfwInit()) {
        throw DeviceError("no window can be opened (" + windowSystemError() +
                          "). `raywalk term` and `raywalk render` need no display.");
    }
    keepGamepadLibrary();
    hasKeyboardLayout = !isWayland();
}

WindowSystem::~WindowSystem() {
    glfwTerminate();
}

// By the surface's extension, since GLFW 3.3 has no call for it.
bool WindowSystem::isWayland() {
    std::uint32_t count = 0;
    const char** names = glfwGetRequiredInstanceExtensions(&count);
    return std::ranges::count(std::span(names, count), std::string_view("VK_KHR_wayland_surface")) > 0;
}

void WindowSystem::wake() {
    glfwPostEmptyEvent();
}

std::string keyLabel(int key) {
    if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F12) return "F" + std::to_string(key - GLFW_KEY_F1 + 1);
    switch (key) {
        case GLFW_KEY_SPACE: return "Space";
        case GLFW_KEY_ESCAPE: return "Esc";
        case GLFW_KEY_DELETE: return "Delete";
        case GLFW_KEY_HOME: return "Home";
        case GLFW_KEY_END: return "End";
        case GLFW_KEY_PAGE_UP: return "Page Up";
        case GLFW_KEY_PAGE_DOWN: return "Page Down";
        default: break;
    }
    const char* printed = hasKeyboardLayout ? glfwGetKeyName(key, 0) : nullptr;
    std::string label = printed ? printed : std::string(1, char(key));
    if (label.size() == 1) label[0] = char(std::toupper(std::uint8_t(label[0])));
    return label;
}

DesktopWindow::DesktopWindow(std::optional<Size> pixels) {
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, pixels ? GLFW_FALSE : GLFW_TRUE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "raywalk");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "raywalk");
#ifdef GLFW_WAYLAND_APP_ID
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, "raywalk");
#endif
    const bool placesItself = kSystem == System::Windows && !pixels;
    glfwWindowHint(GLFW_VISIBLE, placesItself ? GLFW_FALSE : GLFW_TRUE);
    const Size size = pixels.value_or(fittingWindow());
    window_ = glfwCreateWindow(size.width, size.height, "raywalk", nullptr, nullptr);
    if (!window_) throw DeviceError("the window could not be opened: " + windowSystemError());
    if (placesItself) {
        keepOnScreen(window_);
        glfwShowWindow(window_);
    }
    if (glfwRawMouseMotionSupported()) glfwSetInputMode(window_, GLFW_RAW_MOUSE_MOTION, GLFW_TRUE);
    listen();
}

DesktopWindow::~DesktopWindow() {
    glfwDestroyWindow(window_);
}

void DesktopWindow::listen() {
    glfwSetWindowUserPointer(window_, this);
    glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int scancode, int action, int modifiers) {
        eventOwner(window).onKey(key, scancode, action, modifiers);
    });
    glfwSetMouseButtonCallback(
        window_, [](GLFWwindow* window, int button, int action, int) { eventOwner(window).onButton(button, action); });
    glfwSetCursorPosCallback(window_,
                             [](GLFWwindow* window, double x, double y) { eventOwner(window).onCursor({x, y}); });
    glfwSetScrollCallback(window_, [](GLFWwindow* window, double, double notches) {
        eventOwner(window).input_.wheel += float(notches);
        eventOwner(window).input_.any = true;
    });
    glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
        eventOwner(window).input_.dropped.assign(paths, paths + count);
        eventOwner(window).input_.any = true;
    });
    glfwSetWindowCloseCallback(window_, [](GLFWwindow* window) {
        eventOwner(window).input_.closeRequested = true;
        eventOwner(window).input_.any = true;
    });
    const auto notice = [](GLFWwindow* window, auto...) { eventOwner(window).input_.any = true; };
    glfwSetCharCallback(window_, notice);
    glfwSetCursorEnterCallback(window_, notice);
    glfwSetFramebufferSizeCallback(window_, notice);
    glfwSetWindowContentScaleCallback(window_, notice);
    glfwSetWindowFocusCallback(
        window_, [](GLFWwindow* window, int) { hasKeyboardLayout = eventOwner(window).input_.any = true; });
    glfwSetWindowIconifyCallback(window_, [](GLFWwindow* window, int iconified) {
        eventOwner(window).iconified_ = iconified == GLFW_TRUE;
        eventOwner(window).input_.any = true;
    });
    glfwSetWindowRefreshCallback(window_, [](GLFWwindow* window) {
        eventOwner(window).input_.exposed = true;
        eventOwner(window).input_.any = true;
    });
}

void DesktopWindow::onKey(int key, int scancode, int action, int modifiers) {
    input_.any = true;
    if (action == GLFW_RELEASE) {
        keysDown_.erase(key);
        return;
    }
    const bool control = (modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER)) != 0;
    // The S of Ctrl+S is no wish to move, even if Ctrl comes up first.
    if (action == GLFW_PRESS && (!control || key >= GLFW_KEY_LEFT_SHIFT)) {
        keysDown_.insert(key);
        input_.heldKeys.insert(key);
    }
    // Layouts of other alphabets take their shortcuts from the American one.
    const char* printed = glfwGetKeyName(key, scancode);
    const int letter = printed && std::uint8_t(printed[0]) < 128 ? std::toupper(printed[0]) : key;
    input_.presses.push_back({key, letter >= 'A' && letter <= 'Z' ? char(letter) : '\0', control,
                              (modifiers & GLFW_MOD_SHIFT) != 0, action == GLFW_REPEAT});
}

void DesktopWindow::onButton(int button, int action) {
    input_.any = true;
    if (button > GLFW_MOUSE_BUTTON_MIDDLE) return;
    MouseButton& state = *std::array{&input_.left, &input_.right, &input_.middle}[button];
    if (!lastCursor_) {
        glm::dvec2 position;
        glfwGetCursorPos(window_, &position.x, &position.y);
        onCursor(position);
    }
    state.down = action == GLFW_PRESS;
    state.pressed = state.pressed || state.down;
    if (state.down && button == GLFW_MOUSE_BUTTON_LEFT) {
        state.doubleClicked = glfwGetTime() - lastLeftPress_ < kDoubleClickSeconds &&
                              glm::distance(state.pressedAt, input_.cursor) < kDoubleClickUnits * contentScale();
        lastLeftPress_ = state.doubleClicked ? -1 : glfwGetTime();
    }
    (state.down ? state.pressedAt : state.releasedAt) = input_.cursor;
}

void DesktopWindow::onCursor(vec2 position) {
    input_.any = true;
    for (MouseButton* button : {&input_.left, &input_.right, &input_.middle}) {
        if (button->down && lastCursor_) button->dragged += position - *lastCursor_;
    }
    lastCursor_ = input_.cursor = position;
}

void DesktopWindow::readGamepad() {
    GLFWgamepadstate state{};
    int joystick = GLFW_JOYSTICK_1;
    while (joystick <= GLFW_JOYSTICK_LAST && !glfwGetGamepadState(joystick, &state)) ++joystick;
    if (joystick > GLFW_JOYSTICK_LAST || !glfwGetWindowAttrib(window_, GLFW_FOCUSED)) return;
    const auto& axes = state.axes;
    const std::array<bool, 2> buttons{state.buttons[GLFW_GAMEPAD_BUTTON_Y] != 0,
                                      state.buttons[GLFW_GAMEPAD_BUTTON_X] != 0};
    input_.gamepad = {
        .connected = true,
        .leftStick = {axes[GLFW_GAMEPAD_AXIS_LEFT_X], -axes[GLFW_GAMEPAD_AXIS_LEFT_Y]},
        .rightStick = {axes[GLFW_GAMEPAD_AXIS_RIGHT_X], -axes[GLFW_GAMEPAD_AXIS_RIGHT_Y]},
        .triggers = 0.5f * (vec2(axes[GLFW_GAMEPAD_AXIS_LEFT_TRIGGER], axes[GLFW_GAMEPAD_AXIS_RIGHT_TRIGGER]) + 1.0f),
        .boost = state.buttons[GLFW_GAMEPAD_BUTTON_A] != 0,
        .nextMode = buttons[0] && !gamepadButtons_[0],
        .nextBookmark = buttons[1] && !gamepadButtons_[1]};
    gamepadButtons_ = buttons;
}

Input DesktopWindow::takeInput(double waitSeconds) {
    if (waitSeconds > 0 && !input_.any) {
        glfwWaitEventsTimeout(waitSeconds);
    } else {
        glfwPollEvents();
    }
    // When the compositor has gone, GLFW only asks for the window to close, at every poll.
    if (input_.closeRequested && WindowSystem::isWayland()) {
        input_.closeRequested = false;
        glfwPollEvents();
        input_.displayLost = std::exchange(input_.closeRequested, true);
    }
    readGamepad();
    Input taken = std::move(input_);
    const auto carried = [](const MouseButton& button) {
        return MouseButton{.down = button.down, .pressedAt = button.pressedAt};
    };
    input_ = {.heldKeys = keysDown_,
              .left = carried(taken.left),
              .right = carried(taken.right),
              .middle = carried(taken.middle),
              .cursor = taken.cursor};
    // A key that was down at the last frame and has come up since has had its frame.
    std::erase_if(taken.heldKeys, [&](int key) {
        return !keysDown_.contains(key) && std::ranges::none_of(taken.presses, [&](const KeyPress& press) {
            return press.key == key && !press.repeated;
        });
    });
    return taken;
}

Size DesktopWindow::pixels() const {
    Size size;
    if (!iconified_) glfwGetFramebufferSize(window_, &size.width, &size.height);
    return size;
}

float DesktopWindow::pixelsPerUnit() const {
    int units = 0;
    glfwGetWindowSize(window_, &units, nullptr);
    int width = 0;
    glfwGetFramebufferSize(window_, &width, nullptr);
    return units > 0 && width > 0 ? float(width) / float(units) : 1;
}

float DesktopWindow::contentScale() const {
    float scale = 1;
    glfwGetWindowContentScale(window_, &scale, nullptr);
    return std::clamp(scale, 1.0f, 4.0f);
}

int DesktopWindow::refreshRate() const {
    Rect place;
    if (!WindowSystem::isWayland()) glfwGetWindowPos(window_, &place.x, &place.y);
    glfwGetWindowSize(window_, &place.width, &place.height);
    GLFWmonitor* monitor = monitorAround({place.x + place.width / 2, place.y + place.height / 2});
    const GLFWvidmode* mode = monitor ? glfwGetVideoMode(monitor) : nullptr;
    return mode && mode->refreshRate > 0 ? mode->refreshRate : kUsualRefreshRate;
}

void DesktopWindow::setTitle(const std::string& title) {
    if (title == title_) return;
    title_ = title;
    std::string plain = title;
    std::replace_if(plain.begin(), plain.end(), [](char c) { return std::uint8_t(c) < ' '; }, '?');
    glfwSetWindowTitle(window_, plain.c_str());
}

void DesktopWindow::setFullscreen(bool fullscreen) {
    if (fullscreen == windowed_.has_value()) return;
    if (!fullscreen) {
        const Rect place = *std::exchange(windowed_, std::nullopt);
        glfwSetWindowMonitor(window_, nullptr, place.x, place.y, place.width, place.height, GLFW_DONT_CARE);
        return;
    }
    Rect place;
    glfwGetWindowPos(window_, &place.x, &place.y);
    glfwGetWindowSize(window_, &place.width, &place.height);
    GLFWmonitor* monitor = monitorAround({place.x + place.width / 2, place.y + place.height / 2});
    const GLFWvidmode* mode = monitor ? glfwGetVideoMode(monitor) : nullptr;
    if (!mode) return;
    windowed_ = place;
    glfwSetWindowMonitor(window_, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

void DesktopWindow::captureCursor(bool captured) {
    if (captured == std::exchange(captured_, captured)) return;
    glfwSetInputMode(window_, GLFW_CURSOR, captured ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_NORMAL);
    // The cursor jumps between its real and its endless position, and that is no motion of the hand.
    glm::dvec2 position;
    glfwGetCursorPos(window_, &position.x, &position.y);
    lastCursor_ = input_.cursor = position;
}

void DesktopWindow::hide() {
    glfwHideWindow(window_);
}

DeviceOptions DesktopWindow::presentingDevice(const std::string& selector) {
    std::uint32_t count = 0;
    const char** names = glfwGetRequiredInstanceExtensions(&count);
    if (!names)
        throw DeviceError(std::string("no Vulkan driver can show a window here. ") + kInstallDriverAdvice,
                          Hint::RenderWithoutVulkan);
    return {.selector = selector,
            .instanceExtensions = {names, names + count},
            .canPresent = [](VkInstance instance, VkPhysicalDevice device, std::uint32_t family) {
                return glfwGetPhysicalDevicePresentationSupport(instance, device, family) == GLFW_TRUE;
            }};
}

VkSurfaceKHR DesktopWindow::makeSurface(VkInstance instance) const {
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    checkVulkan(glfwCreateWindowSurface(instance, window_, nullptr, &surface), "draw in the window");
    return surface;
}

}  // namespace raywalk
