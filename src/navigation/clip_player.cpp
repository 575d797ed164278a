#include "navigation/clip_player.h"

#include <algorithm>
#include <utility>

namespace raywalk {

void ClipPlayer::open(const Scene& scene) {
    *this = {};
    moment_ = scene.settings.moment;
    carried_ = scene.camera;
    setScene(scene);
    playing_ = moment_.clip && moment_.seconds == 0;
}

void ClipPlayer::setScene(const Scene& scene) {
    clips_ = clipsOf(scene);
    if (moment_.clip && std::size_t(*moment_.clip) >= clips_.size()) choose({});
    moment_.seconds = std::clamp(moment_.seconds, 0.0f, length());
}

void ClipPlayer::choose(std::optional<int> clip) {
    moment_ = {clip};
    playing_ = playing_ && clip;
}

void ClipPlayer::togglePlaying() {
    if (clips_.empty()) return;
    playing_ = !playing_;
    if (playing_ && (!moment_.clip || moment_.seconds >= length())) choose(moment_.clip.value_or(0));
}

void ClipPlayer::scrub(float seconds) {
    if (clips_.empty()) return;
    moment_.clip = moment_.clip.value_or(0);
    moment_.seconds = std::clamp(seconds, 0.0f, length());
    playing_ = false;
}

bool ClipPlayer::step(const Scene& scene, Camera& camera, const MoveInput& input, float seconds) {
    if (playing_) {
        const float time = moment_.seconds + speed * seconds;
        playing_ = length() > 0 && (loops || time < length());
        moment_.seconds = playing_ && loops ? std::fmod(time, length()) : std::min(time, length());
    }
    const bool changed = std::exchange(stepped_, moment_) != moment_;
    if (input.asksForMotion() || (carried_ && camera != *carried_ && camera != placed_)) carried_.reset();
    if (!carried_ || (!changed && camera == placed_)) return changed;
    placed_ = posedCamera(scene, moment_, *carried_);
    return std::exchange(camera, *placed_) != *placed_ || changed;
}

}  // namespace raywalk
