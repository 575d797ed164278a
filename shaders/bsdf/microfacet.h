// Fresnel's terms and the GGX distribution. Directions leave the surface, whose normal is +z. `alpha` is the width
// along x, and that along y, which is never larger.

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

RW_FN float coatFresnel(float cosine) {
    return 0.04f + 0.96f * fifthPower(1.0f - saturate(cosine));
}

// As KHR_materials_anisotropy has it. A lobe is a delta one along both axes or along neither.
RW_FN vec2 anisotropicAlpha(float roughness, float anisotropy) {
    float alpha = square(roughness);
    float along = mix(alpha, 1.0f, square(anisotropy));
    return vec2(along, max(alpha, min(along, kSmoothAlpha)));
}

// Snell's law for a direction that leaves the surface on the normal's side. Zero past the critical angle.
RW_FN vec3 refractDirection(vec3 wo, vec3 normal, float eta) {
    float cosine = dot(wo, normal);
    float beyondSquared = 1.0f - (1.0f - cosine * cosine) / (eta * eta);
    if (beyondSquared <= 0.0f) return vec3(0.0f);
    return (cosine * normal - wo) / eta - sqrt(beyondSquared) * normal;
}

RW_FN float ggxD(vec3 halfVector, vec2 alpha) {
    vec2 slope = vec2(halfVector) / alpha;
    return 1.0f / (kPi * alpha.x * alpha.y * square(dot(slope, slope) + halfVector.z * halfVector.z));
}

// Smith's Lambda: G1 = 1 / (1 + Lambda), and both ways G2 = 1 / (1 + Lambda + Lambda').
RW_FN float ggxLambda(vec3 direction, vec2 alpha) {
    vec2 across = vec2(direction) * alpha;
    return 0.5f * (sqrt(1.0f + dot(across, across) / max(direction.z * direction.z, 1e-12f)) - 1.0f);
}

// G2 / G1: the fraction of what the visible microfacets scatter that gets away.
RW_FN float ggxG2OverG1(vec3 wo, vec3 wi, vec2 alpha) {
    float masked = 1.0f + ggxLambda(wo, alpha);
    return masked / (masked + ggxLambda(wi, alpha));
}

// A microfacet that `wo` sees, by spherical caps (Dupuy and Benyoub 2023).
RW_FN vec3 sampleGgxVndf(vec3 wo, vec2 alpha, vec2 u) {
    vec3 stretched = normalize(vec3(vec2(wo) * alpha, wo.z));
    float height = (1.0f - u.x) * (1.0f + stretched.z);
    float across = sqrt(saturate(1.0f - square(height - stretched.z)));
    return unitOr(vec3((across * unitCircle(u.y) + vec2(stretched)) * alpha, height), vec3(0.0f, 0.0f, 1.0f));
}

// The pdf of sampleGgxVndf(), over the cosine between the microfacet and `wo`.
RW_FN float ggxVndfPdf(vec3 wo, vec3 halfVector, vec2 alpha) {
    return ggxD(halfVector, alpha) / ((1.0f + ggxLambda(wo, alpha)) * wo.z);
}
