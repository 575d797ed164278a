// The fourth value of Film::visiblePoint and Film::reflectedPoint: a kind, a normal and a gloss, as a whole number that
// a float holds exactly. It is 0 where there is no such surface.

RW_CONST uint kPointOfSky = 1u;  // Seen straight from the eye, as the next is.
RW_CONST uint kPointDirect = 2u;
RW_CONST uint kPointInImage = 3u;  // Seen in a mirror or through glass.

RW_FN float withGloss(float record, float gloss) {
    return float((int(record) & 0x3ffff) | (int(floor(saturate(gloss) * 63.0f + 0.5f)) << 18));
}

// The normal is folded onto an octahedron (Cigolle et al. 2014).
RW_FN float packPoint(vec3 normal, float gloss, uint kind) {
    vec2 folded = vec2(normal) / max(abs(normal.x) + abs(normal.y) + abs(normal.z), 1e-20f);
    vec2 signs = vec2(folded.x < 0.0f ? -1.0f : 1.0f, folded.y < 0.0f ? -1.0f : 1.0f);
    if (normal.z < 0.0f) folded = (1.0f - abs(vec2(folded.y, folded.x))) * signs;
    ivec2 steps = ivec2(clamp(folded, -1.0f, 1.0f) * 127.0f + 127.5f);
    return withGloss(float(int(kind) | (steps.x << 2) | (steps.y << 10)), gloss);
}

RW_FN uint kindOfPoint(vec4 point) {
    return uint(int(point.w) & 3);
}

RW_FN float glossOfPoint(vec4 point) {
    return float(int(point.w) >> 18) * (1.0f / 63.0f);
}

RW_FN vec3 normalOfPoint(vec4 point) {
    vec2 folded = vec2(ivec2((int(point.w) >> 2) & 255, (int(point.w) >> 10) & 255)) * (1.0f / 127.0f) - 1.0f;
    float z = 1.0f - abs(folded.x) - abs(folded.y);
    float under = max(-z, 0.0f);
    return normalize(vec3(folded + vec2(folded.x < 0.0f ? under : -under, folded.y < 0.0f ? under : -under), z));
}
