// From linear light to display levels, in the arithmetic of common/exact.h.

RW_CONST uint kToneNone = 0u;
RW_CONST uint kToneReinhard = 1u;
RW_CONST uint kToneAces = 2u;
RW_CONST uint kToneAgx = 3u;
RW_CONST uint kToneNeutral = 4u;

// Narkowicz's fit to the ACES curve, at the original's exposure.
RW_FN RW_PRECISE vec3 acesCurve(vec3 light) {
    vec3 x = 0.6f * light;
    return exactQuotient(x * (2.51f * x + 0.03f), x * (2.43f * x + 0.59f) + 0.14f);
}

// Sobotka's AgX, with Wrensch's polynomial for its sigmoid.
RW_FN RW_PRECISE vec3 agxCurve(vec3 light) {
    vec3 inset = light.x * vec3(0.8424791f, 0.0423282f, 0.0423757f) +
                 light.y * vec3(0.0784336f, 0.8784686f, 0.0784336f) +
                 light.z * vec3(0.0792237f, 0.0791661f, 0.8791430f);
    inset = max(inset, vec3(1e-10f));
    vec3 stops = vec3(exactLog2(inset.x), exactLog2(inset.y), exactLog2(inset.z));
    vec3 x = clamp((stops + 12.47393f) * 0.06060606f, 0.0f, 1.0f);
    vec3 level = (((((15.5f * x - 40.14f) * x + 31.96f) * x - 6.868f) * x + 0.4298f) * x + 0.1191f) * x - 0.00232f;
    vec3 outset = level.x * vec3(1.1968790f, -0.0528969f, -0.0529716f) +
                  level.y * vec3(-0.0980209f, 1.1519031f, -0.0980435f) +
                  level.z * vec3(-0.0990297f, -0.0989612f, 1.1510737f);
    outset = max(outset, vec3(1e-10f));
    return vec3(exactPow(outset.x, 2.2f), exactPow(outset.y, 2.2f), exactPow(outset.z, 2.2f));
}

// Khronos PBR Neutral.
RW_FN RW_PRECISE vec3 neutralCurve(vec3 light) {
    float smallest = min(light.x, min(light.y, light.z));
    vec3 lifted = light - (smallest < 0.08f ? smallest - 6.25f * smallest * smallest : 0.04f);
    float peak = maxComponent(lifted);
    if (peak < 0.76f) return lifted;
    float newPeak = 1.0f - exactQuotient(0.0576f, peak - 0.52f);
    float saturation = exactQuotient(1.0f, 0.15f * (peak - newPeak) + 1.0f);
    return newPeak * (1.0f - saturation) + lifted * exactQuotient(newPeak, peak) * saturation;
}

// Linear light from 0 to 1.
RW_FN RW_PRECISE vec3 toneCurve(vec3 light, uint curve) {
    vec3 mapped = clamp(light, 0.0f, 1e15f);
    if (curve == kToneReinhard) mapped = exactQuotient(mapped, 1.0f + mapped);
    if (curve == kToneAces) mapped = acesCurve(mapped);
    if (curve == kToneAgx) mapped = agxCurve(mapped);
    if (curve == kToneNeutral) mapped = neutralCurve(mapped);
    return clamp(mapped, 0.0f, 1.0f);
}

RW_CONST uint kOverNothing = 0u;
RW_CONST uint kOverColor = 1u;
RW_CONST uint kOverChecker = 2u;

// Tone maps premultiplied light, and gives it a straight alpha, which is raised where it could not hold a glint on
// glass.
RW_FN RW_PRECISE vec4 toneCurveWithAlpha(vec3 light, float transparency, uint curve) {
    float alpha = clamp(max(1.0f - transparency, maxComponent(light)), 0.0f, 1.0f);
    return alpha < 0.002f ? vec4(0.0f)
                          : vec4(toneCurve(exactQuotient(clamp(light, 0.0f, 1e12f), vec3(alpha)), curve), alpha);
}

RW_FN vec3 backgroundAt(uint kind, vec3 color, ivec2 pixel, int rows) {
    ivec2 cell = 24 * pixel / rows;
    return kind == kOverColor ? color : vec3(((cell.x + cell.y) & 1) == 0 ? 0.8f : 0.6f);
}

// Tone maps a pixel's light, and adds the background that shows through it, which is not tone mapped. Alpha has no
// colour, so over nothing it takes what all channels pass, and the rest of tinted glass is as it would be over white.
RW_FN RW_PRECISE vec4 overBackground(vec3 light, vec3 transparency, uint curve, uint kind, vec3 behind) {
    float grey = min(transparency.x, min(transparency.y, transparency.z));
    vec3 tint = transparency - grey;
    vec4 straight = toneCurveWithAlpha(light, grey, curve);
    if (kind != kOverNothing)
        return vec4(clamp(vec3(straight) * straight.w + behind * (1.0f - straight.w + tint), 0.0f, 1.0f), 1.0f);
    if (straight.w == 0.0f) return straight;
    return vec4(min(vec3(straight) + exactQuotient(tint, vec3(straight.w)), vec3(1.0f)), straight.w);
}

// The least light that sRGB rounds to more than that level of 255.
RW_FN RW_PRECISE float srgbLevelEnd(float level) {
    float encoded = (level + 0.5f) * 0.003921569f;
    return level < 10.0f ? encoded * 0.07739938f : exactPow((encoded + 0.055f) * 0.9478673f, 2.4f);
}

// Twice the number of batches, in levels of grey.
RW_FN RW_PRECISE vec3 sampleCountColor(float samples, float batchSize) {
    return vec3(exactQuotient(2.0f * min(127.0f, ceil(exactQuotient(samples, batchSize))), 255.0f));
}
