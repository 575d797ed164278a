#pragma once

#include "viewer/display/input.h"
#include "viewer/studio/studio.h"

namespace raywalk {

// A stick at rest is never quite in the middle, and that counts as no input.
[[nodiscard]] MoveInput gamepadMove(const Gamepad& gamepad);
[[nodiscard]] bool wantsToMove(const Gamepad& gamepad);

// What the overlay has left for the view in this frame.
struct InputClaims {
    bool keysFree = true;
    bool mouseFree = true;
    bool leftDragFree = true;  // The left button is not on the gizmo.
};

// Moves the camera by keys, mouse and gamepad, or along its path.
class CameraControl {
public:
    void update(Studio& studio, const Input& input, InputClaims claims, float viewHeight, float seconds);

    [[nodiscard]] bool looking() const { return looking_; }

private:
    void addMouse(MoveInput& move, const Studio& studio, const Input& input, InputClaims claims, float viewHeight,
                  bool orbits);

    bool looking_ = false;
    bool panning_ = false;
};

}  // namespace raywalk
