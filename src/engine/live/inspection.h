#pragma once

#include <optional>

#include "render/ray_tree_compare.h"
#include "render/renderer.h"

namespace raywalk {

// One sample of one pixel. It keeps the camera that it was asked from, so the view is free to fly around it.
struct InspectedSample {
    Camera camera;
    Size size;
    ivec2 pixel{0};
    int sample = 0;
    int searchedSamples = 0;  // Above 0: take that of the first so many in which the back ends differ most.

    bool operator==(const InspectedSample&) const = default;
};

// That sample's rays, as each back end recorded them.
struct Inspection {
    InspectedSample of;
    std::shared_ptr<const Scene> scene;  // What the rays' indices refer to.
    RayTree vulkan;
    RayTree cpu;
    std::optional<TreeParting> parting;
};

}  // namespace raywalk
