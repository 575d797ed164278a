#pragma once

#include "scene/camera.h"

namespace raywalk {

[[nodiscard]] CameraKey cameraKey(const Camera& camera, float seconds);

// The time of the last key.
[[nodiscard]] float pathSeconds(const CameraPath& path);

// Frame 0 is at time 0, and the last is at or just before the last key.
[[nodiscard]] int pathFrames(const CameraPath& path);
[[nodiscard]] int framesWithin(float seconds, float framesPerSecond);

// `camera`, moved onto a smooth curve through the keys. It rests on the first and the last outside their times.
[[nodiscard]] Camera cameraOnPath(const CameraPath& path, Camera camera, float seconds);

// `camera`, carried round its lookAt by that fraction of a whole turn.
[[nodiscard]] Camera cameraOnTurntable(Camera camera, float turns);

// One turn as a path, for playing and saving.
[[nodiscard]] CameraPath turntablePath(const Camera& camera, float seconds);

// Turns a flight into a path. Keys are sparse, so the curve through them smooths a shaky hand.
class PathRecorder {
public:
    explicit PathRecorder(const Camera& start);

    // Call every frame, with the time since the last call.
    void advance(const Camera& camera, float seconds);
    // Ends where the camera last was.
    [[nodiscard]] CameraPath path() const;

private:
    CameraPath path_;
    CameraKey latest_;
};

}  // namespace raywalk
