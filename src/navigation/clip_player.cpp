#include "navigation/clip_player.h"

#include <algorithm>
#include <utility>

namespace raywalk {

void ClipPlayer::open(const Scene& scene) {
    *this = {};
    clipTime_ = scene.settings.clipTime;
    carried_ = scene.camera;
    setScene(scene);
    playing_ = clipTime_.clip && clipTime_.seconds == 0;
}

void ClipPlayer::setScene(const Scene& scene) {
    clips_ = clipsOf(scene);
    if (clipTime_.clip && std::size_t(*clipTime_.clip) >= clips_.size()) choose({});
    clipTime_.seconds = std::clamp(clipTime_.seconds, 0.0f, length());
}

void ClipPlayer::choose(std::optional<int> clip) {
    clipTime_ = {clip};
    playing_ = playing_ && clip;
}

void ClipPlayer::togglePlaying() {
    if (clips_.empty()) return;
    playing_ = !playing_;
    if (playing_ && (!clipTime_.clip || clipTime_.seconds >= length())) choose(clipTime_.clip.value_or(0));
}

void ClipPlayer::scrub(float seconds) {
    if (clips_.empty()) return;
    clipTime_.clip = clipTime_.clip.value_or(0);
    clipTime_.seconds = std::clamp(seconds, 0.0f, length());
    playing_ = false;
}

bool ClipPlayer::step(const Scene& scene, Camera& camera, const MoveInput& input, float seconds) {
    if (playing_) {
        const float time = clipTime_.seconds + speed * seconds;
        playing_ = length() > 0 && (loops || time < length());
        clipTime_.seconds = playing_ && loops ? std::fmod(time, length()) : std::min(time, length());
    }
    const bool changed = std::exchange(stepped_, clipTime_) != clipTime_;
    if (input.asksForMotion() || (carried_ && camera != *carried_ && camera != placed_)) carried_.reset();
    if (!carried_ || (!changed && camera == placed_)) return changed;
    placed_ = posedCamera(scene, clipTime_, *carried_);
    return std::exchange(camera, *placed_) != *placed_ || changed;
}

}  // namespace raywalk
