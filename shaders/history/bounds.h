// Finds each traced pixel's motion vector, its neighbourhood's box of colours, and how far its history can be trusted.

RW_READS(0, Levels, picture);
RW_READS(1, Floats, firstHits);
RW_READS(2, Floats, tracks);
RW_READS(3, Floats, points);
RW_READS(4, Bounds, before);
RW_READS(5, Floats, gradients);
RW_WRITES(6, Bounds, now);

#include "history/change.h"

RW_CONST float kMaxGrowth = 0.15f;      // Over the length of the history.
RW_CONST float kUnprobedFrames = 2.0f;  // For a change of a scene that has no noise, and so no gradients.

// Of the four nearest pixels, since jitter moves a silhouette by one.
RW_FN float farthestBefore(vec2 place) {
    float farthest = 0.0f;
    RW_UNROLL for (int i = 0; i < 4; ++i) {
        ivec2 tap = within(ivec2(floor(place - 0.5f)) + ivec2(i & 1, i >> 1), pass.sizeBefore);
        farthest = max(farthest, loadBounds(before, tap).distance);
    }
    return farthest;
}

RW_FN float depthAt(ivec2 pixel) {
    float depth = imageLoad(firstHits, pixel).w;
    return depth > 0.0f ? depth : kFar;
}

RW_FN void runPass(ivec2 pixel) {
    Bounds bounds;
    bounds.colorMin = vec3(1.0f);
    bounds.colorMax = vec3(0.0f);
    bounds.distance = kFar;
    ivec2 nearest = pixel;
    float farthest = 0.0f;
    RW_UNROLL for (int i = 0; i < 9; ++i) {
        ivec2 tap = within(pixel + neighborOffset(i), size);
        vec3 color = vec3(imageLoad(picture, tap));
        bounds.colorMin = min(bounds.colorMin, color);
        bounds.colorMax = max(bounds.colorMax, color);
        float depth = depthAt(tap);
        if (depth < bounds.distance) nearest = tap;
        bounds.distance = min(bounds.distance, depth);
        farthest = max(farthest, depth);
    }
    // An outline moves with its nearer side, but a slanted surface with its own distance.
    ivec2 leading = depthAt(pixel) < 1.2f * bounds.distance ? pixel : nearest;
    vec4 track = imageLoad(tracks, leading);
    vec4 point = imageLoad(points, leading);
    vec2 extent = max(vec2(pass.sizeBefore), 1.0f);
    bounds.motion = clamp(vec2(track) / extent - (vec2(leading) + 0.5f) / vec2(size), -2.0f, 2.0f);

    bool isDirect = kindOfPoint(point) == kPointDirect;
    // What comes closer is enlarged, and its history with it, which blurs.
    float growth = isDirect ? track.z / length(vec3(point)) : 1.0f;
    bool isUncovered = isSet(pass.hasDepthBefore) &&
                       growth * bounds.distance / farthestBefore(vec2(track)) > 1.05f * (farthest / bounds.distance);
    float frames = min(track.w, kMaxGrowth / max(growth - 1.0f, 1e-3f));
    // On a pattern, the neighbourhood's box is too wide to hold back light that has changed.
    if (isSet(pass.sceneChanged))
        frames = min(frames, isSet(uint(pass.gradientSize.x)) ? framesAllowedAt(pixel, 0.0f) : kUnprobedFrames);
    bounds.confidence = isUncovered ? 0.0f : saturate(frames / kFullConfidence);
    // The sky stands still while things pass before it.
    bool mayChange = isSet(pass.sceneChanged) || bounds.distance == kFar;
    bounds.stillness = mayChange ? 0.0f : saturate(1.0f - 8.0f * length(bounds.motion * vec2(size)));
    storeBounds(now, pixel, bounds);
}
