// Temporal antialiasing and upscaling (Karis 2014): reprojects the last picture, holds it to the colours that its
// pixels can have now, and splats each jittered ray on the pixels near it.

RW_READS(0, Levels, picture);
RW_READS(1, Bounds, traced);
RW_READS(2, Halves, before);
RW_WRITES(3, Halves, now);
RW_WRITES(4, Levels, display);

RW_CONST float kStretchedWeight = 0.02f;  // Of the plainly stretched picture, for pixels that no ray fell near.
RW_CONST float kWeightOfFrame = 0.63f;    // What a frame gives a pixel on average, if its rays reach one pixel.

// Each reprojection blurs the history, so in motion more than this costs more sharpness than it removes aliasing.
RW_CONST float kMovingWeight = 2.5f;

// Levels are averaged as light, or a black and white edge would come out too dark. A square is close enough to sRGB.
RW_FN vec3 lightOfLevels(vec3 levels) {
    return isSet(pass.isSrgb) ? levels * levels : levels;
}

RW_FN vec3 levelsOfLight(vec3 light) {
    return isSet(pass.isSrgb) ? sqrt(max(light, 0.0f)) : light;
}

// Keys' cubic (1981). It is sharper than Catmull and Rom's, which has a slope of -0.5, as it is applied again and
// again.
RW_FN vec4 cubicWeights(float t) {
    const float slope = -0.75f;
    float s = 1.0f - t;
    return vec4(slope * t * s * s, ((slope + 2.0f) * t - (slope + 3.0f)) * t * t + 1.0f,
                ((slope + 2.0f) * s - (slope + 3.0f)) * s * s + 1.0f, slope * s * t * t);
}

// A bilinear blend would blur the picture a little more with each frame. The four corners weigh next to nothing.
RW_FN vec4 pictureBefore(vec2 place) {
    vec2 position = place * vec2(pass.sizeBefore) - 0.5f;
    vec2 corner = floor(position);
    vec4 across = cubicWeights(position.x - corner.x);
    vec4 down = cubicWeights(position.y - corner.y);
    Lanes sum = lanesOf(0.0f);
    float weights = 0.0f;
    RW_UNROLL for (int i = 0; i < 16; ++i) {
        if (i == 0 || i == 3 || i == 12 || i == 15) continue;
        float weight = across[i & 3] * down[i >> 2];
        sum += weight * lanesOf(imageLoad(before, within(ivec2(corner) + ivec2(i & 3, i >> 2) - 1, pass.sizeBefore)));
        weights += weight;
    }
    return vectorOf(sum / weights);
}

RW_FN void runPass(ivec2 pixel) {
    vec2 place = (vec2(pixel) + 0.5f) / vec2(size);
    vec2 position = place * vec2(pass.tracedSize) - pass.jitter - 0.5f;
    vec2 corner = floor(position);
    vec4 sum = vec4(0.0f);
    vec3 stretched = vec3(0.0f);
    RW_UNROLL for (int i = 0; i < 4; ++i) {
        ivec2 offset = ivec2(i & 1, i >> 1);
        vec3 ray = lightOfLevels(vec3(imageLoad(picture, within(ivec2(corner) + offset, pass.tracedSize))));
        vec2 away = position - corner - vec2(offset);
        sum += pass.ownWeight * square(square(saturate(1.0f - dot(away, away) / square(pass.reach)))) * vec4(ray, 1.0f);
        stretched += (1.0f - abs(away.x)) * (1.0f - abs(away.y)) * ray;
    }
    sum += kStretchedWeight * vec4(stretched, 1.0f);

    Bounds bounds = loadBounds(traced, within(ivec2(floor(position + 0.5f)), pass.tracedSize));
    vec4 old = pictureBefore(place + bounds.motion);
    vec3 levels = levelsOfLight(vec3(old));
    vec3 held = mix(clamp(levels, bounds.colorMin, bounds.colorMax), clamp(levels, 0.0f, 1.0f), bounds.stillness);
    float trusted = bounds.confidence * kFullConfidence * kWeightOfFrame * square(pass.reach) * pass.ownWeight;
    float speed = length(bounds.motion * vec2(size));
    float limit = min(pass.maxWeight, kMovingWeight / (saturate(2.0f * speed) + 0.1f * speed + 1e-3f));
    float oldWeight = clamp(old.w / (1.0f + 10.0f * length(levels - held)), 0.0f, min(trusted, limit));
    sum += oldWeight * vec4(lightOfLevels(held), 1.0f);

    vec3 light = vec3(sum) / sum.w;
    imageStore(now, pixel, vec4(light, sum.w));
    // The rays of a frame or two would show as blocks.
    imageStore(display, pixel, vec4(levelsOfLight(mix(stretched, light, saturate(2.0f * oldWeight))), 1.0f));
}
