#version 460
// One stage of the filter for stills. STAGE is its function in denoise/still.h, with the arguments.

#define PASS_CONSTANTS int stride;
#include "denoise/pass.glsl"

layout(binding = 0, rgba32f) uniform readonly image2D filmColor;
layout(binding = 1, rgba32f) uniform readonly image2D filmAlbedo;
layout(binding = 2, rgba32f) uniform readonly image2D filmNormalDepth;
layout(binding = 3, rgba32f) uniform image2D surfaces;
layout(binding = 4, rgba32f) uniform readonly image2D source;  // The film's variance, in the first stage.
layout(binding = 5, rgba32f) uniform writeonly image2D target;

#define colorAt(pixel) imageLoad(filmColor, pixel)
#define albedoAt(pixel) imageLoad(filmAlbedo, pixel)
#define normalDepthAt(pixel) imageLoad(filmNormalDepth, pixel)
#define varianceAt(pixel) imageLoad(source, pixel)
#define illuminationAt(pixel) imageLoad(source, pixel)

StillSurface surfaceAt(ivec2 pixel) {
    vec4 stored = imageLoad(surfaces, pixel);
    return StillSurface(normalDepthAt(pixel).xyz, stored.x, stored.y, stored.z > 0.0);
}

#include "denoise/still.h"

void main() {
    ivec2 pixel;
    if (!findPixel(pixel)) return;
    StillSurface surface = IS_FIRST ? findSurface(pixel) : surfaceAt(pixel);
    if (IS_FIRST) imageStore(surfaces, pixel, vec4(surface.depth, surface.slope, surface.filtered, 0.0));
    vec4 result = IS_LAST ? colorAt(pixel) : vec4(0.0);
    if (surface.filtered) result = STAGE;
    imageStore(target, pixel, result);
}
