#pragma once

#include "navigation/frame_times.h"
#include "render/statistics.h"
#include "scene/camera.h"

namespace raywalk {

// What the window and the terminal hand back when they close, for --stats.
struct SessionReport {
    Statistics statistics;
    FrameTimes frames;
    Camera camera;
    int samples = 0;  // Of the last picture.
};

}  // namespace raywalk
