#version 460
// Notes for each traced pixel how it moved, and what the upscaler may believe of its past.

#define PASS_CONSTANTS Reprojection reprojection; vec2 shift; vec2 shiftBefore;
#include "denoise/pass.glsl"
#include "denoise/notes.glsl"

layout(binding = 0, rgba8) uniform readonly image2D levels;
layout(binding = 1, rgba32f) uniform readonly image2D filmAlbedo;
layout(binding = 2, rgba32f) uniform readonly image2D filmNormalDepth;
layout(binding = 3, rgba32ui) uniform readonly uimage2D before;
layout(binding = 4, rgba32ui) uniform writeonly uimage2D now;

const float kMostGrowth = 0.15;  // Over the frames that a pixel remembers.

// Of the four nearest pixels, since the rays' shifts move an outline by one.
float farthestBefore(vec2 position) {
    float farthest = 0.0;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        ivec2 tap = within(ivec2(floor(position - 0.5)) + cornerOffset(i), reprojection.sizeBefore);
        farthest = max(farthest, unpackNotes(imageLoad(before, tap)).distance);
    }
    return farthest;
}

void main() {
    ivec2 pixel;
    if (!findPixel(pixel)) return;
    Notes notes = Notes(vec3(1.0), vec3(0.0), 0.0, vec2(0.0), kFar);
    float farthest = 0.0;
    [[unroll]] for (int i = 0; i < 9; ++i) {
        ivec2 tap = within(pixel + ivec2(i % 3, i / 3) - 1, size);
        vec3 level = imageLoad(levels, tap).rgb;
        notes.lowest = min(notes.lowest, level);
        notes.highest = max(notes.highest, level);
        float depth = imageLoad(filmNormalDepth, tap).w;
        notes.distance = min(notes.distance, depth > 0.0 ? depth : kFar);
        farthest = max(farthest, depth > 0.0 ? depth : kFar);
    }

    // An outline moves with the nearer side, but a slanted surface with its own distance.
    float own = imageLoad(filmNormalDepth, pixel).w;
    float leading = own > 0.0 && own < 1.2 * notes.distance ? own : notes.distance;
    vec2 position = vec2(pixel) + 0.5;
    bool sky = notes.distance == kFar;
    Sighting sighting = sightingBefore(reprojection, position, sky ? 0.0 : leading, size.y);
    if (sighting.seen) {
        vec2 placeBefore = (sighting.position + shiftBefore) / vec2(reprojection.sizeBefore);
        notes.motion = placeBefore - (position + shift) / vec2(size);
        float distance = sky ? kFar : sighting.distance;
        bool hidden = reprojection.hasDepthBefore != HIDDEN_ZERO &&
                      distance / farthestBefore(sighting.position) > 1.05 * (farthest / notes.distance);
        float frames = framesBeforeSmear(sighting, imageLoad(filmAlbedo, pixel).w);
        // What comes closer is enlarged, and its past with it, which blurs.
        float growth = sky || reprojection.parallel != HIDDEN_ZERO ? 0.0 : sighting.distance / leading - 1.0;
        frames = min(frames, kMostGrowth / max(growth, 1e-3));
        notes.trust = hidden ? 0.0 : saturate(frames / kFullTrust);
    }
    imageStore(now, pixel, packNotes(notes));
}
