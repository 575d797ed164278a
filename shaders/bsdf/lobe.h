// What the lobes share. Directions leave the surface, whose normal is +z. For the name X, a lobe's file defines:
//   XLobe                                  with `alpha`, the GGX width to sample, and `albedo`, by which it is picked
//   makeX(hit)                          takes its share of the light from `hit`
//   evaluateX(lobe, wo, wi, halfVector)    the BSDF times the cosine, and the pdf; both 0 for a delta lobe
//   sampleX(lobe, wo, halfVector, u, side) given a visible normal of that alpha, or else from the same `u`

// A hit, and the shares of its light that the lobes above have left.
struct LobeInput {
    PbrParameters pbr;
    vec3 color;
    vec3 glassTint;
    float cosine;  // Of wo.
    float eta;
    bool thinWalled;
    bool compensatesGlass;  // Needs the table of glassAlbedo().
    vec2 ggxAlbedo;         // At the base's roughness.
    float metal;
    float dielectric;
};

struct LobeSample {
    vec3 wi;
    uint kind;
    vec3 deltaValue;  // What it passes on, if its alpha makes it a delta lobe.
};

RW_FN LobeSample reflectionAbout(vec3 halfVector, vec3 wo, vec3 deltaValue) {
    LobeSample result;
    result.wi = 2.0f * dot(wo, halfVector) * halfVector - wo;
    result.kind = kRayReflection;
    result.deltaValue = deltaValue;
    return result;
}

RW_FN vec4 ggxReflection(vec3 fresnel, float alpha, vec3 wo, vec3 wi, vec3 halfVector) {
    if (alpha < kSmoothAlpha || wi.z <= 0.0f) return vec4(0.0f);
    return 0.25f * ggxVndfPdf(wo, halfVector, alpha) * vec4(fresnel * ggxG2OverG1(wo.z, wi.z, alpha), 1.0f);
}

// The share that single scattering loses, over what it keeps. Lobes are scaled up to make it good (Turquin 2019).
RW_FN float lostEnergy(RW_IN(LobeInput) hit) {
    return 1.0f / (hit.ggxAlbedo.x + hit.ggxAlbedo.y) - 1.0f;
}
