// What every pass of gpu/denoise/pass_queue.h shares. The includer defines PASS_CONSTANTS, its own push constants.

#extension GL_EXT_control_flow_attributes : require

#include "common/glsl.glsl"
#include "denoise/reprojection.glsl"

layout(local_size_x = 16, local_size_y = 4) in;

layout(push_constant) uniform Pass {
    ivec2 size;
    int firstRow;
    int endRow;
    PASS_CONSTANTS
};

bool findPixel(out ivec2 pixel) {
    pixel = ivec2(gl_GlobalInvocationID.xy) + ivec2(0, firstRow);
    return pixel.x < size.x && pixel.y < endRow;
}

ivec2 within(ivec2 pixel, ivec2 extent) {
    return clamp(pixel, ivec2(0), extent - 1);
}

bool isWithin(ivec2 pixel, ivec2 extent) {
    return pixel == within(pixel, extent);
}

// Corner 0 to 3 of a cell, and its bilinear weight at `share` across the cell.
ivec2 cornerOffset(int corner) {
    return ivec2(corner & 1, corner >> 1);
}

float cornerWeight(int corner, vec2 fraction) {
    vec2 weights = mix(1.0 - fraction, fraction, vec2(cornerOffset(corner)));
    return weights.x * weights.y;
}
