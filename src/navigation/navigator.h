#pragma once

#include <memory>

#include "cpu/scene_probe.h"

namespace raywalk {

// One frame's input, from whatever device. x is to the right and y is up.
struct MoveInput {
    vec3 move{0};     // Held keys or a stick, each from -1 to 1; z is forward.
    vec2 turn{0};     // Held keys or a stick, as a fraction of Navigation::turnSpeed.
    vec2 look{0};     // Radians that the mouse turned the view by. In orbit mode the eye swings round to do so.
    vec2 pan{0};      // Picture heights that the scene was dragged by, at the distance of lookAt.
    float wheel = 0;  // Notches: faster in fly and walk mode, closer in orbit mode.
    float boost = 1;  // Multiplies the speed.
    std::optional<vec3> zoomAnchor;  // What stays in its place as the wheel zooms; otherwise the camera's target.

    [[nodiscard]] bool asksForMotion() const {
        return move != vec3(0) || turn != vec2(0) || look != vec2(0) || pan != vec2(0);
    }
};

// The scene's Navigation, with every 0 replaced by a value that suits the scene. Where a person fits, the walker is
// one.
[[nodiscard]] Navigation resolvedNavigation(const Scene& scene);

// Moves a camera by flying, by orbiting its lookAt, or by walking.
class Navigator {
public:
    // Call after every load or edit. The mode and the speed change only if the scene's own did.
    void setScene(const Scene& scene);

    // Returns whether the camera changed. Call it without input too: a walker may be falling.
    bool step(Camera& camera, const MoveInput& input, float seconds);

    [[nodiscard]] MoveMode mode() const { return current_.mode; }
    void setMode(MoveMode mode) { current_.mode = mode; }
    // Walking has a speed of its own.
    [[nodiscard]] float speed() const { return mode() == MoveMode::Walk ? pace_ : current_.speed; }
    void setSpeed(float unitsPerSecond) { (mode() == MoveMode::Walk ? pace_ : current_.speed) = unitsPerSecond; }
    [[nodiscard]] float eyeHeight() const { return current_.eyeHeight; }

    void setClipTime(ClipTime clipTime) { clipTime_ = clipTime; }
    // The geometry at that moment, for picking. Built on first use, so flying never pays for it.
    [[nodiscard]] const SceneProbe& probe();

private:
    // As it was last posed, so that a walker does not pay for every frame of a clip.
    [[nodiscard]] const SceneProbe& solids() { return probed_ ? *probe_ : probe(); }
    void orbit(Camera& camera, const MoveInput& input, vec2 turn, float seconds) const;
    void fly(Camera& camera, const MoveInput& input, float seconds) const;
    void walk(Camera& camera, const MoveInput& input, float seconds);

    Navigation current_;
    float pace_ = 0;
    std::optional<Navigation> stated_;  // As the last scene had it.
    Scene scene_;
    ClipTime clipTime_;
    std::optional<ClipTime> probed_;  // Empty until the probe has this scene.
    std::unique_ptr<SceneProbe> probe_;
    std::optional<float> ground_;  // The height of the scene's floor, once a walker has needed it.
};

}  // namespace raywalk
