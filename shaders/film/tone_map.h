// From linear light to display levels.

RW_CONST uint kToneNone = 0u;
RW_CONST uint kToneReinhard = 1u;
RW_CONST uint kToneAces = 2u;
RW_CONST uint kToneAgx = 3u;
RW_CONST uint kToneNeutral = 4u;

// Narkowicz's fit to the ACES curve, at the original's exposure.
RW_FN vec3 acesCurve(vec3 light) {
    vec3 x = 0.6f * light;
    return x * (2.51f * x + 0.03f) / (x * (2.43f * x + 0.59f) + 0.14f);
}

// Sobotka's AgX, with Wrensch's polynomial for its sigmoid.
RW_FN vec3 agxCurve(vec3 light) {
    mat3 inset = mat3(vec3(0.8424791f, 0.0423282f, 0.0423757f), vec3(0.0784336f, 0.8784686f, 0.0784336f),
                      vec3(0.0792237f, 0.0791661f, 0.8791430f));
    mat3 outset = mat3(vec3(1.1968790f, -0.0528969f, -0.0529716f), vec3(-0.0980209f, 1.1519031f, -0.0980435f),
                       vec3(-0.0990297f, -0.0989612f, 1.1510737f));
    vec3 x = clamp((log2(max(inset * light, vec3(1e-10f))) + 12.47393f) * (1.0f / 16.5f), 0.0f, 1.0f);
    vec3 level = (((((15.5f * x - 40.14f) * x + 31.96f) * x - 6.868f) * x + 0.4298f) * x + 0.1191f) * x - 0.00232f;
    return pow(max(outset * level, vec3(1e-10f)), vec3(2.2f));
}

// Khronos PBR Neutral.
RW_FN vec3 neutralCurve(vec3 light) {
    float least = min(light.x, min(light.y, light.z));
    vec3 lifted = light - (least < 0.08f ? least - 6.25f * least * least : 0.04f);
    float peak = maxComponent(lifted);
    if (peak < 0.76f) return lifted;
    float newPeak = 1.0f - 0.0576f / (peak - 0.52f);
    return mix(vec3(newPeak), lifted * (newPeak / peak), 1.0f / (0.15f * (peak - newPeak) + 1.0f));
}

// Linear light from 0 to 1.
RW_FN vec3 toneCurve(vec3 light, uint curve) {
    vec3 mapped = clamp(light, 0.0f, 1e15f);
    if (curve == kToneReinhard) mapped = mapped / (1.0f + mapped);
    if (curve == kToneAces) mapped = acesCurve(mapped);
    if (curve == kToneAgx) mapped = agxCurve(mapped);
    if (curve == kToneNeutral) mapped = neutralCurve(mapped);
    return clamp(mapped, 0.0f, 1.0f);
}

// Twice the number of BLASes, in levels of grey.
RW_FN vec3 sampleCountColor(float samples, float batchSize) {
    return vec3(2.0f * min(127.0f, ceil(samples / batchSize)) / 255.0f);
}
