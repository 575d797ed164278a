#version 460
// Temporal accumulation: blends the film with the reprojected history of the same surfaces.

#define PASS_CONSTANTS         \
    Reprojection reprojection; \
    float gain;                \
    uint moved;
#include "denoise/pass.glsl"
#include "denoise/texel.glsl"

layout(binding = 0, rgba32f) uniform readonly image2D filmColor;
layout(binding = 1, rgba32f) uniform readonly image2D filmVariance;
layout(binding = 2, rgba32f) uniform readonly image2D filmHistoryGuide;
layout(binding = 3, rgba32f) uniform readonly image2D filmNormalDepth;
layout(binding = 4, rgba32ui) uniform readonly uimage2D before;
layout(binding = 5, rgba32ui) uniform writeonly uimage2D now;
layout(binding = 6, rgba32f) uniform readonly image2D filmMotion;

// The film's own samples take their place one by one, so a picture at rest soon holds no history.
const float kMaxHistorySamples = 24.0;

// The gentler side, since the other may lie across an outline.
float slopeAlong(ivec2 pixel, ivec2 step, float distance) {
    float least = distance;
    [[unroll]] for (int side = -1; side <= 1; side += 2) {
        ivec2 beside = pixel + side * step;
        float change = abs(imageLoad(filmNormalDepth, within(beside, size)).w - distance);
        least = isWithin(beside, size) ? min(least, change) : least;
    }
    return least / distance;
}

// Blends those of the four nearest earlier pixels that showed this surface.
Texel reprojectedHistory(Texel own, PreviousPosition previous) {
    vec2 corner = floor(previous.position - 0.5);
    vec4 illumination = vec4(0.0);
    float samples = 0.0;
    float weights = 0.0;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        ivec2 tap = within(ivec2(corner) + cornerOffset(i), reprojection.sizeBefore);
        Texel old = unpackTexel(imageLoad(before, tap));
        float allowed = previous.distance * (1.5 * min(max(old.slope, own.slope), 0.2) + 0.01);
        // On a moulding thinner than a pixel, the face beside it is better than nothing.
        float confidence = distance(old.normal, own.normal) < 0.7 ? 1.0 : 0.03;
        if (abs(old.distance - previous.distance) >= allowed) confidence = 0.0;
        float weight = confidence * cornerWeight(i, previous.position - 0.5 - corner);
        illumination += weight * vec4(old.illumination, square(old.deviation));
        samples += weight * old.samples;
        weights += weight;
    }
    illumination /= max(weights, 1e-6);
    own.illumination = illumination.rgb;
    own.deviation = sqrt(illumination.w);
    own.samples = samples / max(weights, 0.25);
    return own;
}

// Shadows and lamps that move have no motion vector, so the history is held to what the pixels around show now, as far
// as their noise lets them tell (Salvi 2016).
void keepUpWithLight(inout Texel old, ivec2 pixel) {
    const float kMaxSamplesInMotion = 12.0;
    vec2 sums = vec2(0.0);
    [[unroll]] for (int i = 0; i < 9; ++i) {
        ivec2 tap = within(pixel + ivec2(i % 3, i / 3) - 1, size);
        float light = gain * luminance(imageLoad(filmColor, tap).rgb) /
                      (luminance(imageLoad(filmHistoryGuide, tap).rgb) + kAlbedoFloor);
        sums += vec2(light, light * light);
    }
    float mean = sums.x / 9.0;
    float deviation = sqrt(max(sums.y / 9.0 - mean * mean, 0.0));
    float light = luminance(old.illumination);
    float excess = max(abs(light - mean) - 0.7 * deviation, 0.0) / (0.5 * deviation + 0.02 * max(light, mean) + 1e-4);
    old.samples = min(old.samples, kMaxSamplesInMotion) / (1.0 + square(excess * excess));
}

void main() {
    ivec2 pixel;
    if (!findPixel(pixel)) return;
    vec4 color = imageLoad(filmColor, pixel);
    vec4 guide = imageLoad(filmHistoryGuide, pixel);
    vec4 normalDepth = imageLoad(filmNormalDepth, pixel);
    if (color.w == 0.0 || guide.w < 0.0 || normalDepth.w <= 0.0) {
        imageStore(now, pixel, uvec4(0u));
        return;
    }
    vec3 scale = gain / (guide.rgb + kAlbedoFloor);
    float slope = slopeAlong(pixel, ivec2(1, 0), normalDepth.w) + slopeAlong(pixel, ivec2(0, 1), normalDepth.w);
    Texel texel =
        Texel(clamp(color.rgb * scale, -kMaxHalf, kMaxHalf), 0.0, normalDepth.xyz, normalDepth.w, slope, color.w);
    float squares = max(imageLoad(filmVariance, pixel).w, 0.0) * square(gain / (luminance(guide.rgb) + kAlbedoFloor));

    vec3 motion = OBJECT_MOTION ? imageLoad(filmMotion, pixel).xyz : vec3(0.0);
    PreviousPosition previous = reproject(reprojection, vec2(pixel) + 0.5, texel.distance, motion, size.y);
    if (previous.seen) {
        Texel old = reprojectedHistory(texel, previous);
        if (OBJECT_MOTION && moved != HIDDEN_ZERO) keepUpWithLight(old, pixel);
        // A coarser film's light is blurred at this one's scale.
        float sharpness = min(float(reprojection.sizeBefore.x) / float(size.x), 1.0);
        float history = min(old.samples * sharpness, max(kMaxHistorySamples - color.w, 0.0));
        history = min(history, framesBeforeSmear(previous, guide.w));
        texel.samples += history;
        float fraction = history / texel.samples;
        squares += history * square(old.deviation) +
                   square(luminance(old.illumination - texel.illumination)) * color.w * fraction;
        texel.illumination = mix(texel.illumination, old.illumination, fraction);
    }
    texel.deviation = sqrt(min(squares / texel.samples, square(kMaxHalf)));
    imageStore(now, pixel, packTexel(texel));
}
