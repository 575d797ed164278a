#pragma once

#include "engine/output/picture.h"
#include "library/arguments.h"

namespace raywalk::api {

struct FrameState {
    FrameState(RenderedFrame frame, ExrLayers truth, std::span<const Aov> aovs);

    RenderedFrame rendered;
    ExrLayers exr;
    raywalk::Image<vec4> color;
    std::map<Aov, std::vector<float>> interleaved;
};

}  // namespace raywalk::api
