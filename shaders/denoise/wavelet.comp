#version 460
// One level of the edge-avoiding a-trous transform (Dammertz et al. 2010).

#define PASS_CONSTANTS int step;
#include "denoise/pass.glsl"
#include "denoise/texel.glsl"

layout(binding = 0, rgba32ui) uniform readonly uimage2D source;
layout(binding = 1, rgba32ui) uniform writeonly uimage2D target;

const float kNoiseTolerance = 4.0;  // Of the variance.

void main() {
    ivec2 pixel;
    if (!findPixel(pixel)) return;
    uvec4 words = imageLoad(source, pixel);
    Texel own = unpackTexel(words);
    if (own.distance == 0.0) {
        imageStore(target, pixel, words);
        return;
    }
    vec4 sum = vec4(own.illumination, square(own.deviation));
    float weights = 1.0;
    [[unroll]] for (int i = 0; i < 9; ++i) {
        if (i == 4) continue;
        ivec2 offset = ivec2(i % 3, i / 3) - 1;
        ivec2 tap = pixel + offset * step;
        Texel other = unpackTexel(imageLoad(source, within(tap, size)));
        int steps = abs(offset.x) + abs(offset.y);
        vec3 change = other.illumination - own.illumination;
        // The same both ways, so a firefly's light is spread out and not lost.
        float noise = kNoiseTolerance * (square(own.deviation) + square(other.deviation)) + 1e-12;
        float distance = luminance(change * change) / noise + surfaceDistance(own, other, float(steps * step));
        float weight = isWithin(tap, size) ? (steps == 1 ? 0.7 : 0.5) * falloff(distance) : 0.0;
        sum += weight * vec4(other.illumination, weight * square(other.deviation));
        weights += weight;
    }
    imageStore(target, pixel, uvec4(packIllumination(sum.rgb / weights, sqrt(sum.w) / weights), words.zw));
}
