#pragma once

#include <optional>

#include "navigation/navigator.h"

namespace raywalk {

// Plays a camera path in real time, until it ends or the user steers.
class PathPlayer {
public:
    void start() { seconds_ = 0; }
    void stop() { seconds_.reset(); }

    [[nodiscard]] bool playing() const { return seconds_.has_value(); }
    // On the path, while it plays.
    [[nodiscard]] std::optional<float> seconds() const { return seconds_; }

    // Returns whether it placed the camera. If not, the input is the navigator's.
    bool step(const CameraPath& path, Camera& camera, const MoveInput& input, float seconds);

private:
    std::optional<float> seconds_;
};

}  // namespace raywalk
