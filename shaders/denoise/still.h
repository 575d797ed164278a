// The stages of the filter for stills, in the arithmetic of common/exact.h; see render/denoise/still_filter.h.
// The includer provides `size`, colorAt(), varianceAt(), albedoAt() and normalDepthAt() of the film, surfaceAt() with
// what findSurface() gave, and illuminationAt() with what the stage before gave, or 0 where a pixel is not filtered.
// Illumination is colour demodulated by the albedo, so that textures stay sharp, and the variance of its luminance.

RW_CONST float kNormalStrictness = 10.0f;
RW_CONST float kDepthSlack = 0.01f;
RW_CONST float kMinDepthAllowance = 1.17549436e-38f;
RW_CONST float kNoiseTolerance = 4.0f;  // Of the variance.
RW_CONST float kMinVariance = 1e-30f;
RW_CONST float kBrightestFiltered = 1e12f;  // Its square must not overflow.

RW_FN bool isOnFilm(ivec2 pixel) {
    return pixel.x >= 0 && pixel.y >= 0 && pixel.x < size.x && pixel.y < size.y;
}

RW_FN ivec2 nearestOnFilm(ivec2 pixel) {
    return clamp(pixel, ivec2(0), size - 1);
}

RW_FN RW_PRECISE vec3 flooredAlbedo(ivec2 pixel) {
    return vec3(albedoAt(pixel)) + kAlbedoFloor;
}

// Of the mean luminance.
RW_FN RW_PRECISE float varianceOfMean(ivec2 pixel) {
    float samples = colorAt(pixel).w;
    return exactQuotient(max(varianceAt(pixel).w, 0.0f), max(samples * (samples - 1.0f), 1.0f));
}

RW_FN RW_PRECISE bool isSteady(ivec2 pixel, float fractionOfLuminance) {
    return varianceOfMean(pixel) < exactSquare(fractionOfLuminance * exactLuminance(vec3(colorAt(pixel))));
}

// A pixel that an emitter partly covers is as bright and as unsure as a firefly, but spreading its light would make a
// halo. Unlike a firefly, it borders on a pixel that is brighter still, and steady.
RW_FN bool isRimOfEmitter(ivec2 pixel) {
    float own = exactLuminance(vec3(colorAt(pixel)));
    if (own < 1.0f || isSteady(pixel, 0.2f)) return false;
    for (int i = 0; i < 9; ++i) {
        ivec2 tap = nearestOnFilm(pixel + ivec2(i % 3, i / 3) - 1);
        if (exactLuminance(vec3(colorAt(tap))) > max(own, 2.0f) && isSteady(tap, 0.1f)) return true;
    }
    return false;
}

RW_FN float depthAt(ivec2 pixel) {
    float hitFraction = isOnFilm(pixel) ? albedoAt(pixel).w : 0.0f;
    return hitFraction > 0.0f ? exactQuotient(normalDepthAt(pixel).w, hitFraction) : 0.0f;
}

// On the gentler side, since the other may lie across an outline.
RW_FN RW_PRECISE float slopeAlong(ivec2 pixel, ivec2 along, float depth) {
    return min(abs(depthAt(pixel + along) - depth), abs(depthAt(pixel - along) - depth));
}

RW_FN RW_PRECISE StillSurface findSurface(ivec2 pixel) {
    vec4 color = colorAt(pixel);
    StillSurface surface;
    surface.normal = vec3(normalDepthAt(pixel));
    surface.depth = depthAt(pixel);
    surface.slope = slopeAlong(pixel, ivec2(1, 0), surface.depth) + slopeAlong(pixel, ivec2(0, 1), surface.depth);
    surface.filtered =
        color.w > 0.0f && exactLuminance(abs(vec3(color))) < kBrightestFiltered && !isRimOfEmitter(pixel);
    return surface;
}

RW_FN bool isFiltered(ivec2 pixel) {
    return isOnFilm(pixel) && surfaceAt(pixel).filtered;
}

// 0 for one plane, and above 1 for surfaces whose light has little in common.
RW_FN RW_PRECISE float surfaceDistance(RW_IN(StillSurface) first, RW_IN(StillSurface) second, int pixelsApart) {
    vec3 turn = first.normal - second.normal;
    float allowed = min(first.slope, second.slope) * float(pixelsApart) + kDepthSlack * (first.depth + second.depth) +
                    kMinDepthAllowance;
    return kNormalStrictness * exactDot(turn, turn) + exactQuotient(abs(first.depth - second.depth), allowed);
}

RW_FN vec4 demodulated(ivec2 pixel) {
    vec3 albedo = flooredAlbedo(pixel);
    return vec4(exactQuotient(vec3(colorAt(pixel)), albedo),
                exactQuotient(varianceOfMean(pixel), exactSquare(exactLuminance(albedo))));
}

RW_FN RW_PRECISE float squaredStep(ivec2 from, ivec2 along) {
    return exactSquare(exactLuminance(vec3(illuminationAt(from) - illuminationAt(nearestOnFilm(from + along)))));
}

RW_FN RW_PRECISE float varianceAlong(ivec2 pixel, ivec2 along) {
    float sum = 0.0f;
    float count = 0.0f;
    for (int i = 0; i < 9; ++i) {
        ivec2 tap = pixel + ivec2(i % 3, i / 3) - 1;
        if (!isFiltered(tap)) continue;
        sum += squaredStep(tap, along);
        count += 2.0f;
    }
    float asFirefly = min(squaredStep(pixel, along), squaredStep(pixel, -along));
    return max(exactQuotient(sum, count), asFirefly);
}

// One sample says nothing of its variance, but its neighbours do. Noise differs in every direction, while an edge has
// one along which it does not.
RW_FN RW_PRECISE vec4 withSpatialVariance(ivec2 pixel) {
    float around = min(min(varianceAlong(pixel, ivec2(1, 0)), varianceAlong(pixel, ivec2(0, 1))),
                       min(varianceAlong(pixel, ivec2(1, 1)), varianceAlong(pixel, ivec2(1, -1))));
    vec4 own = illuminationAt(pixel);
    // Samples on both sides of an edge differ too, but being evenly spread, they leave little noise in their mean.
    return vec4(vec3(own), colorAt(pixel).w > 1.0f ? min(own.w, 4.0f * around) : around);
}

// A few samples can agree by chance, so a pixel is taken to be at least as noisy as its surroundings.
RW_FN RW_PRECISE vec4 withPooledVariance(ivec2 pixel) {
    StillSurface surface = surfaceAt(pixel);
    float sum = 0.0f;
    float weights = 0.0f;
    for (int dy = -2; dy <= 2; ++dy) {
        for (int dx = -2; dx <= 2; ++dx) {
            ivec2 tap = pixel + ivec2(dx, dy);
            if (!isFiltered(tap)) continue;
            float weight = falloff(surfaceDistance(surface, surfaceAt(tap), abs(dx) + abs(dy)));
            sum += weight * illuminationAt(tap).w;
            weights += weight;
        }
    }
    vec4 own = illuminationAt(pixel);
    return vec4(vec3(own), max(own.w, exactQuotient(sum, weights)));
}

// The cubic B-spline, from its middle.
RW_FN float splineWeight(int offset) {
    return offset == 0 ? 1.0f : abs(offset) == 1 ? 0.66666667f : 0.16666667f;
}

// The weights are the same both ways, so a firefly's light is spread out and not lost.
RW_FN RW_PRECISE vec4 smoothed(ivec2 pixel, int stride) {
    vec4 own = illuminationAt(pixel);
    StillSurface surface = surfaceAt(pixel);
    vec4 sum = vec4(0.0f);
    float weights = 0.0f;
    for (int dy = -2; dy <= 2; ++dy) {
        for (int dx = -2; dx <= 2; ++dx) {
            ivec2 tap = pixel + ivec2(dx, dy) * stride;
            if (!isFiltered(tap)) continue;
            vec4 other = illuminationAt(tap);
            vec3 change = vec3(other - own);
            float noise = kNoiseTolerance * (own.w + other.w) + kMinVariance;
            float apart = exactQuotient(exactLuminance(change * change), noise) +
                          surfaceDistance(surface, surfaceAt(tap), stride * (abs(dx) + abs(dy)));
            float weight = splineWeight(dx) * splineWeight(dy) * falloff(apart);
            sum += weight * vec4(vec3(other), weight * other.w);
            weights += weight;
        }
    }
    return vec4(exactQuotient(vec3(sum), vec3(weights)), exactQuotient(exactQuotient(sum.w, weights), weights));
}

RW_FN RW_PRECISE vec4 remodulated(ivec2 pixel) {
    vec3 color = vec3(illuminationAt(pixel)) * flooredAlbedo(pixel);
    // Devices may flush denormals, which leaves a trace only in what is next to nothing.
    return vec4(maxComponent(abs(color)) < kMinVariance ? vec3(0.0f) : color, colorAt(pixel).w);
}
