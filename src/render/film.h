#pragma once

#include "image/image.h"

namespace raywalk {

// What a renderer has gathered for each pixel. A pixel's next sample is numbered by its count,
// so a film that is saved and put back goes on to the same result.
struct Film {
    Image<vec4> color;  // The mean of the samples, and their count.
    // Only with Layers::spread. xyz: the sum of (sample - mean so far)^2 for each channel.
    // w: the luminance's sum of squared deviations, which over count - 1 is its variance.
    Image<vec4> spread;
    // Only with Layers::guides: means over the samples, of the first surface that the eye ray hits.
    Image<vec4> albedo;       // w is the share of the samples that hit something.
    Image<vec4> normalDepth;  // The shading normal, facing the eye, and the distance; 0 for a miss.

    bool operator==(const Film&) const = default;
};

// The optional parts of a film. Each costs memory and a little time.
struct Layers {
    bool spread = false;
    bool guides = false;

    bool operator==(const Layers&) const = default;
};

}  // namespace raywalk
