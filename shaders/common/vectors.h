// Small helpers on vectors and colours.

#ifndef __cplusplus  // C++ has both constants in core/math.h.
RW_CONST float kPi = 3.14159265f;
RW_CONST vec3 kLuminanceWeights = vec3(0.2126f, 0.7152f, 0.0722f);
#endif
RW_CONST float kTwoPi = 6.28318531f;
RW_CONST float kFar = 1e30f;  // The reach of a ray that has no end.

RW_FN bool flagged(uint flags, uint mask) {
    return (flags & mask) != 0u;
}

RW_FN float square(float x) {
    return x * x;
}

RW_FN float fifthPower(float x) {
    return square(x * x) * x;
}

RW_FN float saturate(float x) {
    return min(max(x, 0.0f), 1.0f);
}

RW_FN float maxComponent(vec3 v) {
    return max(v.x, max(v.y, v.z));
}

RW_FN float luminance(vec3 color) {
    return dot(color, kLuminanceWeights);
}

// By each number's own bits, because shader compilers may assume that arithmetic gives neither NaN nor infinity.
RW_FN bool isFinite(vec3 v) {
    uint exponent = 0x7f800000u;
    return max(max(floatBitsToUint(v.x) & exponent, floatBitsToUint(v.y) & exponent),
               floatBitsToUint(v.z) & exponent) != exponent;
}

// The cosine and sine of an angle from 0 to 1 turn. Vulkan states their precision only from -pi to pi.
RW_FN vec2 unitCircle(float turns) {
    float angle = kTwoPi * (turns - 0.5f);
    return -vec2(cos(angle), sin(angle));
}

RW_FN vec3 unitOr(vec3 v, vec3 fallback) {
    float squared = dot(v, v);
    return squared > 1e-36f ? v * inversesqrt(squared) : fallback;
}

// For vectors whose squared length may leave the range of floats, such as the normals of tiny triangles.
RW_FN vec3 unitOfAnySize(vec3 v) {
    return normalize(v * (1.0f / max(maxComponent(abs(v)), 1e-37f)));
}

RW_FN vec3 applyToVector(RW_IN(Affine) m, vec3 v) {
    return vec3(dot(vec3(m.x), v), dot(vec3(m.y), v), dot(vec3(m.z), v));
}

RW_FN vec3 applyToPoint(RW_IN(Affine) m, vec3 p) {
    return applyToVector(m, p) + vec3(m.x.w, m.y.w, m.z.w);
}

// The factor on lengths, were it the same in every direction.
RW_FN float meanScale(RW_IN(Affine) m) {
    return pow(max(abs(dot(vec3(m.x), cross(vec3(m.y), vec3(m.z)))), 1e-37f), 1.0f / 3.0f);
}

// Normals go by the transpose of the inverse.
RW_FN vec3 applyTransposed(RW_IN(Affine) m, vec3 n) {
    return vec3(m.x) * n.x + vec3(m.y) * n.y + vec3(m.z) * n.z;
}

// Columns: two tangents and the unit normal (Duff et al. 2017).
RW_FN mat3 basisAround(vec3 n) {
    // Not 0, where walls along the axes lie and rounding would pick a different side on each back end.
    float side = n.z >= -0.01f ? 1.0f : -1.0f;
    float a = -1.0f / (side + n.z);
    float b = n.x * n.y * a;
    return mat3(vec3(1.0f + side * n.x * n.x * a, side * b, -side * n.x), vec3(b, side + n.y * n.y * a, -n.y), n);
}

RW_FN vec3 fromOctahedral(vec2 e) {
    float z = 1.0f - abs(e.x) - abs(e.y);
    float fold = max(-z, 0.0f);
    return normalize(vec3(e.x + (e.x >= 0.0f ? -fold : fold), e.y + (e.y >= 0.0f ? -fold : fold), z));
}

RW_FN vec2 halvesOf(uint word) {
    return vec2(float(int(word & 0xffffu)), float(int(word >> 16)));
}

RW_FN vec4 bytesOf(uint word) {
    return vec4(float(int(word & 0xffu)), float(int((word >> 8) & 0xffu)), float(int((word >> 16) & 0xffu)),
                float(int(word >> 24))) *
           (1.0f / 255.0f);
}

RW_FN vec3 unpackDirection(uint word) {
    return fromOctahedral(halvesOf(word) * (1.0f / 32767.0f) - 1.0f);
}

RW_FN float fromSrgb(float level) {
    return level <= 0.04045f ? level * (1.0f / 12.92f) : pow((level + 0.055f) * (1.0f / 1.055f), 2.4f);
}

RW_FN float toSrgb(float light) {
    return light <= 0.0031308f ? 12.92f * light : 1.055f * pow(light, 1.0f / 2.4f) - 0.055f;
}

// Black through blue, red and yellow to white, as display levels.
RW_FN vec3 heatColor(float heat) {
    float t = 4.0f * saturate(heat);
    return vec3(saturate(t - 1.0f), saturate(t - 2.0f), saturate(min(t, 2.0f - t)) + saturate(t - 3.0f));
}
