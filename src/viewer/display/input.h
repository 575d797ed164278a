#pragma once

#include <array>
#include <filesystem>
#include <set>
#include <vector>

#include "core/math.h"

namespace raywalk {

struct KeyPress {
    int key = 0;      // GLFW's code, which names a place on the keyboard.
    char letter = 0;  // The capital that the user's layout prints there, if it is one of A to Z.
    bool control = false;
    bool shift = false;
    bool repeated = false;
};

struct MouseButton {
    bool down = false;
    bool pressed = false;        // Since the last frame, which may also have seen the release.
    bool doubleClicked = false;  // That press was the second of two.
    vec2 pressedAt{0};
    vec2 releasedAt{0};
    vec2 dragged{0};  // While it was down.
};

struct Gamepad {
    bool connected = false;
    vec2 leftStick{0};  // From -1 to 1, with y up.
    vec2 rightStick{0};
    vec2 triggers{0};  // Left and right, from 0 to 1.
    bool boost = false;
    bool nextMode = false;  // Set only in the frame of the press, as nextBookmark is.
    bool nextBookmark = false;
};

// What happened since the last frame. Positions are in the window's own units, from its top-left corner.
struct Input {
    bool any = false;
    bool exposed = false;    // The window has lost its pixels.
    std::set<int> heldKeys;  // A tap between two frames counts as held for one.
    std::vector<KeyPress> presses;
    MouseButton left, right, middle;
    vec2 cursor{-1};
    float wheel = 0;
    Gamepad gamepad;
    std::vector<std::filesystem::path> dropped;
    bool closeRequested = false;
    bool displayLost = false;
};

}  // namespace raywalk
