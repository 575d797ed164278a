#pragma once

#include <span>

#include "pack/packer.h"

namespace raywalk {

// One hit of a training path. Light is the largest channel's.
struct GuideVertex {
    vec3 position;
    vec3 normal;
    float direct = 0;  // What it gives off by next-event estimation.
    float albedo = 0;  // The weight of the ray that leaves it; 0 if none does.
    vec3 direction{0};
    float found = 0;        // Emitted along that ray, as MIS weighs it.
    bool scatters = false;  // That ray is a diffuse one.
    bool hits = false;      // It meets the next vertex.
};

// Empty if it would not pay.
[[nodiscard]] Guide buildGuide(std::span<const GuideVertex> vertices);

}  // namespace raywalk
