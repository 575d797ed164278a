// What the shapes share.

// Relative to the coordinates that enter a hit and the next ray's test: eight units in the last place.
RW_CONST float kRounding = 1.0f / 1048576.0f;

RW_FN bool needsUvs() {
    return has.maps || has.anisotropy || wants.views;
}

RW_FN vec3 blend(vec3 a, vec3 b, vec3 c, vec2 barycentrics) {
    return a + barycentrics.x * (b - a) + barycentrics.y * (c - a);
}

// The roots of a t^2 + 2 b t + c, in order, given the discriminant. Stable also where a is near 0.
RW_FN vec2 orderedRoots(float a, float b, float c, float discriminant) {
    float root = sqrt(max(discriminant, 0.0f));
    float q = b > 0.0f ? -b - root : root - b;
    float first = a != 0.0f ? q / a : kFar;
    float second = q != 0.0f ? c / q : first;
    return vec2(min(first, second), max(first, second));
}

// In turns from 0 to 1. GLSL leaves atan(0, 0) undefined.
RW_FN float azimuthTurns(float y, float x) {
    return x == 0.0f && y == 0.0f ? 0.0f : fract(atan(y, x) * (1.0f / kTwoPi));
}

// The angle from the pole in half turns. By the arctangent, which drivers compute far better than acos.
RW_FN float polarHalfTurns(float along, vec2 across) {
    return atan(length(across), along) * (1.0f / kPi);
}
