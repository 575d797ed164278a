// Henyey and Greenstein's phase function (1941). `g` is the mean cosine of the angle by which light is turned.

// Per solid angle, and also the pdf of samplePhase().
RW_FN float phaseFunction(float g, float cosine) {
    float base = square(1.0f - abs(g)) + 2.0f * max(abs(g) - g * cosine, 0.0f);
    return (1.0f - g * g) / (4.0f * kPi * base * sqrt(base));
}

// For a ray that arrives along `direction`.
RW_FN vec3 samplePhase(float g, vec3 direction, vec2 u) {
    float even = 2.0f * u.x - 1.0f;
    // The inverse of the cdf, in a form that does not divide by g.
    float turned = (even + g) / (1.0f + g * even);
    float cosine = clamp(turned + 0.5f * g * (1.0f - turned * turned), -1.0f, 1.0f);
    return normalize(basisAround(direction) * vec3(sqrt(1.0f - cosine * cosine) * unitCircle(u.y), cosine));
}
