// Fresnel's terms and the GGX distribution. Directions leave the surface, whose normal is +z.

// Below this alpha a lobe is a perfect mirror.
RW_CONST float kSmoothAlpha = 1e-3f;

// eta is the index beyond the surface over the index before it. 1 past the critical angle.
RW_FN float fresnelExact(float cosine, float eta) {
    float beyondSquared = 1.0f - (1.0f - cosine * cosine) / (eta * eta);
    if (beyondSquared <= 0.0f) return 1.0f;
    float beyond = sqrt(beyondSquared);
    return 0.5f * (square((cosine - eta * beyond) / (cosine + eta * beyond)) +
                   square((eta * cosine - beyond) / (eta * cosine + beyond)));
}

RW_FN float f0FromIors(float iorBefore, float iorAfter) {
    return square((iorAfter - iorBefore) / (iorAfter + iorBefore));
}

// Snell's law for a direction that leaves the surface on the normal's side. Zero past the critical angle.
RW_FN vec3 refractDirection(vec3 wo, vec3 normal, float eta) {
    float cosine = dot(wo, normal);
    float beyondSquared = 1.0f - (1.0f - cosine * cosine) / (eta * eta);
    if (beyondSquared <= 0.0f) return vec3(0.0f);
    return (cosine * normal - wo) / eta - sqrt(beyondSquared) * normal;
}

RW_FN float ggxD(vec3 halfVector, float alpha) {
    float alphaSquared = alpha * alpha;
    return 1.0f / (kPi * alphaSquared *
                   square((halfVector.x * halfVector.x + halfVector.y * halfVector.y) / alphaSquared +
                          halfVector.z * halfVector.z));
}

// Smith's Lambda: G1 = 1 / (1 + Lambda), and both ways G2 = 1 / (1 + Lambda + Lambda').
RW_FN float ggxLambda(float cosine, float alpha) {
    float squared = max(cosine * cosine, 1e-12f);
    return 0.5f * (sqrt(1.0f + alpha * alpha * max(1.0f - squared, 0.0f) / squared) - 1.0f);
}

// G2 / G1: the share of what the visible microfacets scatter that gets away.
RW_FN float ggxG2OverG1(float cosineOut, float cosineIn, float alpha) {
    float masked = 1.0f + ggxLambda(cosineOut, alpha);
    return masked / (masked + ggxLambda(cosineIn, alpha));
}

// A microfacet that `wo` sees, by spherical caps (Dupuy and Benyoub 2023).
RW_FN vec3 sampleGgxVndf(vec3 wo, float alpha, vec2 u) {
    vec3 stretched = normalize(vec3(wo.x * alpha, wo.y * alpha, wo.z));
    float height = (1.0f - u.x) * (1.0f + stretched.z);
    float across = sqrt(saturate(1.0f - square(height - stretched.z)));
    return unitOr(vec3((across * unitCircle(u.y) + vec2(stretched)) * alpha, height), vec3(0.0f, 0.0f, 1.0f));
}

// The pdf of sampleGgxVndf(), over the cosine between the microfacet and `wo`.
RW_FN float ggxVndfPdf(vec3 wo, vec3 halfVector, float alpha) {
    return ggxD(halfVector, alpha) / ((1.0f + ggxLambda(wo.z, alpha)) * wo.z);
}
