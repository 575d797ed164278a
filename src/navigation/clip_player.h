#pragma once

#include "navigation/navigator.h"
#include "scene/animation/posing.h"

namespace raywalk {

// Plays a scene's clips in real time. A clip carries the camera along until the user steers.
class ClipPlayer {
public:
    // At the scene's own moment, and playing if that is the start of a clip.
    void open(const Scene& scene);
    // After an edit.
    void setScene(const Scene& scene);

    [[nodiscard]] const std::vector<ClipInfo>& clips() const { return clips_; }
    [[nodiscard]] ClipTime clipTime() const { return clipTime_; }
    [[nodiscard]] float length() const { return clipTime_.clip ? clips_[*clipTime_.clip].seconds : 0; }
    [[nodiscard]] bool playing() const { return playing_; }

    // From its start; or the rest pose.
    void choose(std::optional<int> clip);
    // Starts the first clip if none is chosen, and an ended one again.
    void togglePlaying();
    void scrub(float seconds);
    // The camera has jumped, perhaps to one that the clip moves.
    void carry(const Camera& camera) { carried_ = camera; }

    // Returns whether the moment or the camera has changed since the last call.
    bool step(const Scene& scene, Camera& camera, const MoveInput& input, float seconds);

    bool loops = true;
    float speed = 1;

private:
    std::vector<ClipInfo> clips_;
    ClipTime clipTime_;
    ClipTime stepped_;
    bool playing_ = false;
    std::optional<Camera> carried_;  // At rest.
    std::optional<Camera> placed_;   // Where the last step put it.
};

}  // namespace raywalk
