#version 460
// Turns light into display levels.

#include "common/glsl.glsl"

layout(local_size_x = 32, local_size_y = 4) in;
layout(binding = 0, rgba32f) uniform restrict readonly image2D film;
layout(binding = 1, rgba8) uniform restrict writeonly image2D display;

layout(push_constant) uniform Settings {
    ivec2 size;
    ivec2 rows;
    float gain;
    uint srgb;
    float batchSize;  // Above 0 to show sample counts.
};

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, size))) return;
    vec4 value = imageLoad(film, pixel);
#if CORNERS
    value = 0.25 * (value + imageLoad(film, pixel + ivec2(1, 0)) + imageLoad(film, pixel + ivec2(0, 1)) +
                    imageLoad(film, pixel + ivec2(1, 1)));
#endif
    vec3 level = toneCurve(value.rgb * gain, TONE_CURVE);
    if (srgb != HIDDEN_ZERO) level = vec3(toSrgb(level.x), toSrgb(level.y), toSrgb(level.z));
    if (batchSize > float(HIDDEN_ZERO)) level = sampleCountColor(value.w, batchSize);
    imageStore(display, pixel, vec4(pixel.y >= rows.x && pixel.y <= rows.y ? level : vec3(0.0), 1.0));
}
