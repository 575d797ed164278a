#include "viewer/tools/camera_control.h"

#include <GLFW/glfw3.h>

#include "viewer/studio/actions.h"
#include "viewer/studio/operations.h"
#include "viewer/studio/views.h"
#include "viewer/tools/view_tools.h"

namespace raywalk {
namespace {

constexpr float kDeadZone = 0.15f;
constexpr float kBoost = 4;
constexpr float kOrbitRadiansPerHeight = 4;
constexpr float kLookRadiansPerUnit = 0.003f;

// Grows with the square of the push, which makes fine aiming easy.
vec2 pastDeadZone(vec2 stick) {
    const float push = glm::length(stick);
    if (push <= kDeadZone) return vec2(0);
    const float beyond = (std::min(push, 1.0f) - kDeadZone) / (1 - kDeadZone);
    return stick / push * beyond * beyond;
}

void addKeys(MoveInput& move, const std::set<int>& keys) {
    const auto axis = [&](int less, int more) { return float(keys.contains(more)) - float(keys.contains(less)); };
    move.move += vec3(axis(GLFW_KEY_A, GLFW_KEY_D), axis(GLFW_KEY_Q, GLFW_KEY_E), axis(GLFW_KEY_S, GLFW_KEY_W));
    move.turn += vec2(axis(GLFW_KEY_LEFT, GLFW_KEY_RIGHT), axis(GLFW_KEY_DOWN, GLFW_KEY_UP));
    if (keys.contains(GLFW_KEY_LEFT_SHIFT) || keys.contains(GLFW_KEY_RIGHT_SHIFT)) move.boost = kBoost;
}

}  // namespace

MoveInput gamepadMove(const Gamepad& gamepad) {
    const vec2 stride = pastDeadZone(gamepad.leftStick);
    const float rise = pastDeadZone({gamepad.triggers.y - gamepad.triggers.x, 0}).x;
    return {.move = {stride.x, rise, stride.y},
            .turn = pastDeadZone(gamepad.rightStick),
            .boost = gamepad.boost ? kBoost : 1};
}

bool wantsToMove(const Gamepad& gamepad) {
    return gamepadMove(gamepad).asksForMotion() || gamepad.nextMode || gamepad.nextBookmark;
}

void CameraControl::addMouse(MoveInput& move, const Studio& studio, const Input& input, InputClaims claims,
                             float viewHeight, bool orbits) {
    if (input.right.pressed) looking_ = claims.mouseFree;
    if (input.middle.pressed) panning_ = claims.mouseFree;
    vec2 drag = looking_ ? input.right.dragged : vec2(0);
    if (claims.leftDragFree) drag += input.left.dragged;
    // A long lens turns more slowly, so that the picture moves alike under the hand.
    const float zoom = std::min(1.0f, studio.scene().camera.fovDegrees / 45);
    move.look = vec2(drag.x, -drag.y) * (orbits ? kOrbitRadiansPerHeight / viewHeight : kLookRadiansPerUnit * zoom);
    if (panning_) move.pan = vec2(input.middle.dragged.x, -input.middle.dragged.y) / viewHeight;
    if (claims.mouseFree || looking_) move.wheel = input.wheel;
    looking_ = looking_ && input.right.down;
    panning_ = panning_ && input.middle.down;
}

void CameraControl::update(Studio& studio, const Input& input, InputClaims claims, float viewHeight, float seconds) {
    if (input.gamepad.nextMode) perform(studio, Action::NextMode);
    if (input.gamepad.nextBookmark) goToBookmark(studio, studio.nextBookmark);
    Navigator& navigator = studio.navigator();
    const bool orbits = navigator.mode() == MoveMode::Orbit;
    MoveInput move = gamepadMove(input.gamepad);
    if (claims.keysFree) addKeys(move, input.heldKeys);
    addMouse(move, studio, input, claims, viewHeight, orbits);
    if (orbits && move.wheel != 0) move.zoomAnchor = ViewTools::pointAt(studio, input.cursor);
    if (studio.glide && (move.asksForMotion() || move.wheel != 0)) jumpTo(studio, Camera(studio.glide->to));
    if (studio.glide) return advanceGlide(studio, seconds);

    Camera& camera = studio.document.camera();
    studio.clips().step(studio.scene(), camera, move, seconds);
    if (studio.player.step(studio.scene().cameraPath, camera, move, seconds)) return;
    navigator.step(camera, move, seconds);
    if (studio.recorder) studio.recorder->advance(camera, seconds);
}

}  // namespace raywalk
