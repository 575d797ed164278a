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

RW_FN float headOnReflectance(float iorBefore, float iorAfter) {
    return square((iorAfter - iorBefore) / (iorAfter + iorBefore));
}

// Snell's law for a direction that leaves the surface on the normal's side. Zero past the critical angle.
RW_FN vec3 bend(vec3 outward, vec3 normal, float eta) {
    float cosine = dot(outward, normal);
    float beyondSquared = 1.0f - (1.0f - cosine * cosine) / (eta * eta);
    if (beyondSquared <= 0.0f) return vec3(0.0f);
    return (cosine * normal - outward) / eta - sqrt(beyondSquared) * normal;
}

RW_FN float ggxDensity(vec3 facet, float alpha) {
    float alphaSquared = alpha * alpha;
    return 1.0f / (kHalfTurn * alphaSquared *
                   square((facet.x * facet.x + facet.y * facet.y) / alphaSquared + facet.z * facet.z));
}

// Smith's Lambda: G1 = 1 / (1 + Lambda), and both ways G2 = 1 / (1 + Lambda + Lambda').
RW_FN float ggxLambda(float cosine, float alpha) {
    float squared = max(cosine * cosine, 1e-12f);
    return 0.5f * (sqrt(1.0f + alpha * alpha * max(1.0f - squared, 0.0f) / squared) - 1.0f);
}

// G2 / G1: the share of what the visible facets scatter that gets away.
RW_FN float ggxUnshadowed(float cosineOut, float cosineIn, float alpha) {
    float masked = 1.0f + ggxLambda(cosineOut, alpha);
    return masked / (masked + ggxLambda(cosineIn, alpha));
}

// A facet that `outward` sees, by spherical caps (Dupuy and Benyoub 2023).
RW_FN vec3 ggxVisibleFacet(vec3 outward, float alpha, vec2 u) {
    vec3 stretched = normalize(vec3(outward.x * alpha, outward.y * alpha, outward.z));
    float height = (1.0f - u.x) * (1.0f + stretched.z);
    float across = sqrt(saturate(1.0f - square(height - stretched.z)));
    return unitOr(vec3((across * unitCircle(u.y) + vec2(stretched)) * alpha, height), vec3(0.0f, 0.0f, 1.0f));
}

// The density of ggxVisibleFacet(), over the cosine between the facet and `outward`.
RW_FN float ggxVisibleDensity(vec3 outward, vec3 facet, float alpha) {
    return ggxDensity(facet, alpha) / ((1.0f + ggxLambda(outward.z, alpha)) * outward.z);
}
