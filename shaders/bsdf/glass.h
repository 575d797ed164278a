// Rough glass, with exact Fresnel (Walter et al. 2007). Light through a thin wall is its reflection, mirrored in the
// wall.

struct GlassLobe {
    float alpha;
    float albedo;
    float gain;
    vec3 tint;
    float eta;
    bool thin;
    bool indexMatched;  // Between equal indices light goes straight on, however rough the surface.
};

RW_FN GlassLobe makeGlass(RW_INOUT(LobeInput) hit) {
    GlassLobe lobe;
    lobe.albedo = has.glass ? hit.dielectric * hit.pbr.transmission : 0.0f;
    hit.dielectric -= lobe.albedo;
    lobe.eta = hit.eta;
    lobe.indexMatched = abs(lobe.eta - 1.0f) < 1e-3f;
    lobe.alpha = lobe.indexMatched ? 0.0f : square(hit.pbr.roughness);
    lobe.thin = lobe.indexMatched || hit.thinWalled;
    lobe.tint = hit.glassTint;
    lobe.gain = 1.0f;
    if (has.glass && hit.compensatesGlass && lobe.albedo > 0.0f && lobe.alpha >= kSmoothAlpha) {
        lobe.gain = lobe.thin ? 1.0f + lostEnergy(hit) : 1.0f / glassAlbedo(hit.cosine, hit.pbr.roughness, lobe.eta);
    }
    return lobe;
}

RW_FN vec4 evaluateGlass(RW_IN(GlassLobe) lobe, vec3 wo, vec3 wi, vec3 halfVector) {
    bool above = wi.z > 0.0f;
    float jacobian = 0.25f;
    if (!above && !lobe.thin) {
        vec3 halfway = wo + lobe.eta * wi;
        halfVector = unitOr(halfway.z < 0.0f ? -halfway : halfway, vec3(0.0f, 0.0f, 1.0f));
        jacobian = dot(wo, halfVector) * max(-dot(wi, halfVector), 0.0f) * square(lobe.eta) /
                   max(dot(halfway, halfway), 1e-12f);
    }
    float cosine = dot(wo, halfVector);
    if (lobe.alpha < kSmoothAlpha || cosine <= 0.0f) return vec4(0.0f);
    float fresnel = fresnelExact(cosine, lobe.eta);
    vec3 tint = above ? vec3(1.0f) : lobe.tint;
    return ggxVndfPdf(wo, halfVector, lobe.alpha) * jacobian * (above ? fresnel : 1.0f - fresnel) *
           vec4(tint * (lobe.albedo * lobe.gain * ggxG2OverG1(wo.z, wi.z, lobe.alpha)), 1.0f);
}

RW_FN LobeSample sampleGlass(RW_IN(GlassLobe) lobe, vec3 wo, vec3 halfVector, vec2 /*u*/, float side) {
    LobeSample result = reflectionAbout(halfVector, wo, vec3(lobe.albedo));
    if (side >= fresnelExact(dot(wo, halfVector), lobe.eta)) {
        result.wi = lobe.thin ? result.wi * vec3(1.0f, 1.0f, -1.0f) : refractDirection(wo, halfVector, lobe.eta);
        result.kind = kRayRefraction;
        result.deltaValue *= lobe.tint;
    }
    return result;
}
