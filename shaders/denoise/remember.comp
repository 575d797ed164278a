#version 460
// Makes a picture that needed no upscaling the upscaler's history. Its alpha of 1 becomes the greatest weight.

#define PASS_CONSTANTS
#include "denoise/pass.glsl"

layout(binding = 0, rgba8) uniform readonly image2D ldr;
layout(binding = 1, rgba16f) uniform writeonly image2D history;

void main() {
    ivec2 pixel;
    if (findPixel(pixel)) imageStore(history, pixel, imageLoad(ldr, pixel));
}
