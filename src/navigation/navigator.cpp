#include "navigation/navigator.h"

#include <algorithm>
#include <cmath>

#include "core/limits.h"
#include "core/rotation.h"
#include "navigation/walk.h"
#include "scene/animation/posing.h"

namespace raywalk {
namespace {

constexpr float kWheelFactor = 1.2f;
constexpr float kLongestStepSeconds = 1;  // A stall is not a wish to travel far.
constexpr float kHumanEyeMetres = 1.7f;
constexpr float kSmallestRoomMetres = 4;    // Across its diagonal.
constexpr float kPaceInEyeHeights = 0.85f;  // A second, which is 1.4 metres for a person.
constexpr float kSteepestPitch = 0.495f * kPi;

float lookDistance(const Camera& camera) {
    const float distance = glm::distance(camera.eye, camera.lookAt);
    // A target within rounding of the eye would make the view jitter.
    return std::max(distance > 0 ? distance : 1.0f, 1e-3f * glm::length(camera.eye));
}

vec3 turnedForward(const Camera& camera, vec3 upright, vec2 turn) {
    const CameraAxes axes = cameraAxes(camera);
    const float pitch = std::asin(std::clamp(glm::dot(axes.forward, upright), -1.0f, 1.0f));
    const float rise = std::clamp(pitch + turn.y, -kSteepestPitch, kSteepestPitch) - pitch;
    return glm::normalize(rotated(rotated(axes.forward, axes.right, rise), upright, -turn.x));
}

void shift(Camera& camera, vec3 offset) {
    camera.eye += offset;
    camera.lookAt += offset;
}

// The near plane stays put as the eye comes closer, so that nothing in sight is cut away by approaching it.
void approachClip(Camera& camera, float advance) {
    camera.nearClip = std::max(camera.nearClip - std::max(advance, 0.0f), 0.0f);
}

// Diagonals are no faster than straight lines.
vec3 atMostUnit(vec3 move) {
    return move / std::max(1.0f, glm::length(move));
}

vec3 panOffset(const Camera& camera, vec2 pan) {
    const CameraAxes axes = cameraAxes(camera);
    const ScreenWindow window = cameraWindow(camera, {1000, 1000});
    const float scale = camera.projection == Projection::Parallel ? 1 : lookDistance(camera);
    return -(window.top - window.bottom) * scale * (pan.x * axes.right + pan.y * axes.up);
}

// A parallel view looks the same from any distance, so coming closer has to narrow it.
void zoomIfParallel(Camera& camera, float factor) {
    if (camera.projection != Projection::Parallel) return;
    camera.parallelExtent *= factor;
    if (auto& window = camera.window) {
        window = {window->left * factor, window->right * factor, window->bottom * factor, window->top * factor};
    }
}

// With no unit stated, it is the one in which a scene of that size could be a building.
float metresPerUnit(const Scene& scene, float diagonal) {
    if (scene.unit) return rowOf(kLengthUnits, *scene.unit).metres;
    return diagonal < 400 ? 1 : diagonal < 8000 ? 0.01f : 0.001f;
}

}  // namespace

Navigation resolvedNavigation(const Scene& scene) {
    const Aabb bounds = sceneBounds(scene);
    const float diagonal = bounds.empty() ? 0 : glm::length(bounds.extent());
    const float size = std::max(diagonal, 2 * lookDistance(scene.camera));
    Navigation navigation = scene.navigation;
    if (navigation.speed <= 0) navigation.speed = size / 8;
    const float metres = metresPerUnit(scene, diagonal);
    const bool fitsPerson = diagonal * metres >= kSmallestRoomMetres;
    if (navigation.eyeHeight <= 0) navigation.eyeHeight = fitsPerson ? kHumanEyeMetres / metres : size / 25;
    if (navigation.bodyRadius <= 0) navigation.bodyRadius = navigation.eyeHeight / 6;
    return navigation;
}

void Navigator::setScene(const Scene& scene) {
    Navigation next = resolvedNavigation(scene);
    if (stated_ && stated_->mode == scene.navigation.mode) next.mode = current_.mode;
    // Edits nudge the bounds all the time; only another order of size means that this is another scene.
    const bool alike = stated_ && std::abs(std::log2(next.eyeHeight / current_.eyeHeight)) < 1;
    if (alike && stated_->speed == scene.navigation.speed) next.speed = current_.speed;
    if (alike && *stated_ == scene.navigation) {
        next.eyeHeight = current_.eyeHeight;
        next.bodyRadius = current_.bodyRadius;
    } else {
        pace_ = scene.navigation.speed > 0 ? scene.navigation.speed : kPaceInEyeHeights * next.eyeHeight;
    }
    ground_.reset();
    current_ = next;
    stated_ = scene.navigation;
    scene_ = scene;
    probed_.reset();
}

const SceneProbe& Navigator::probe() {
    if (!probe_) probe_ = std::make_unique<SceneProbe>();
    if (probed_ != clipTime_) probe_->setScene(posedScene(scene_, clipTime_));
    probed_ = clipTime_;
    return *probe_;
}

bool Navigator::step(Camera& camera, const MoveInput& input, float seconds) {
    const Camera before = camera;
    seconds = std::clamp(seconds, 0.0f, kLongestStepSeconds);
    const vec2 turn = input.look + input.turn * current_.turnSpeed * seconds;
    if (current_.mode == MoveMode::Orbit) {
        orbit(camera, input, turn, seconds);
        return camera != before;
    }
    setSpeed(std::clamp(speed() * std::pow(kWheelFactor, input.wheel), 1e-9f, limits::kCoordinate));
    if (turn != vec2(0)) {
        const vec3 upright = uprightAxis(camera);
        camera.lookAt = camera.eye + lookDistance(camera) * turnedForward(camera, upright, turn);
        camera.up = upright;
    }
    if (current_.mode == MoveMode::Walk) {
        walk(camera, input, seconds);
    } else {
        fly(camera, input, seconds);
    }
    approachClip(camera, glm::dot(camera.eye - before.eye, cameraAxes(camera).forward));
    return camera != before;
}

void Navigator::orbit(Camera& camera, const MoveInput& input, vec2 turn, float seconds) const {
    const vec3 held = input.move * input.boost * seconds;
    turn -= vec2(held) * current_.turnSpeed;
    const float zoom = std::pow(kWheelFactor, -input.wheel) * std::exp(-held.z);
    if (turn != vec2(0) || zoom != 1) {
        const vec3 upright = uprightAxis(camera);
        const float distance = std::min(lookDistance(camera) * zoom, limits::kCoordinate);
        approachClip(camera, lookDistance(camera) - distance);
        camera.eye = camera.lookAt - distance * turnedForward(camera, upright, turn);
        camera.up = upright;
        zoomIfParallel(camera, zoom);
        if (input.zoomAnchor)
            shift(camera, (1 - std::pow(kWheelFactor, -input.wheel)) * (*input.zoomAnchor - camera.lookAt));
    }
    shift(camera, panOffset(camera, input.pan));
}

void Navigator::fly(Camera& camera, const MoveInput& input, float seconds) const {
    const CameraAxes axes = cameraAxes(camera);
    const vec3 move = atMostUnit(input.move) * input.boost * seconds;
    const float ahead = camera.projection == Projection::Parallel ? 0 : move.z;
    shift(camera, current_.speed * (move.x * axes.right + move.y * uprightAxis(camera) + ahead * axes.forward));
    shift(camera, panOffset(camera, input.pan));
    zoomIfParallel(camera, std::exp(-move.z));
}

void Navigator::walk(Camera& camera, const MoveInput& input, float seconds) {
    Body body{uprightAxis(camera), current_.eyeHeight, current_.bodyRadius};
    if (scene_.settings.floor && body.up == vec3(0, 1, 0)) {
        if (!ground_) ground_ = solids().floorHeight();
        body.ground = ground_;
    }
    const vec3 right = cameraAxes(camera).right;
    const vec3 move = atMostUnit({input.move.x, 0, input.move.z}) * pace_ * input.boost * seconds;
    const vec3 stride = move.x * right + move.z * glm::cross(body.up, right);
    const vec3 eye = walked(solids(), body, camera.eye, stride, seconds);
    camera.lookAt += eye - camera.eye;
    camera.eye = eye;
}

}  // namespace raywalk
