// What the lobes share. Directions leave the surface, whose normal is +z. For the name X, a lobe's file defines:
//   XLobe                                   with `alpha`, the GGX widths to sample, and `albedo`, by which it is picked
//   makeX(hit)                              takes its fraction of the light from `hit`
//   evaluateX(lobe, directions)             the BSDF times the cosine, and the pdf; both 0 for a delta lobe
//   sampleX(lobe, wo, halfVector, u, side)  given a visible normal of that alpha, or else from the same `u`

// A hit, and the fractions of its light that the lobes above have left.
struct LobeInput {
    PbrParameters pbr;
    vec3 color;
    vec3 glassTint;
    vec3 wo;
    vec3 coatNormal;
    float eta;
    float ior;
    bool classic;
    bool thinWalled;
    bool compensates;  // For what rough glass loses. Needs the table of glassAlbedo().
    vec2 ggxAlbedo;    // At the base's roughness.
    vec3 filmFresnel;
    float metal;
    float dielectric;
};

struct Directions {
    vec3 wo;
    vec3 wi;
    vec3 halfVector;  // Of wo and of wi, or of its mirror image if it lies below.
    bool reflects;    // Whether wi is on wo's side of the true surface, which need not be the side that its z tells.
    float weight;     // On the lobes that are still to come; a layer may lower it.
};

RW_FN bool isReflection(RW_IN(Directions) at) {
    return at.reflects && at.wi.z > 0.0f;
}

RW_FN bool isTransmission(RW_IN(Directions) at) {
    return !at.reflects && at.wi.z < 0.0f;
}

struct LobeSample {
    vec3 wi;
    bool reflects;
    bool escapes;  // From between the microfacets.
    uint kind;
    vec3 deltaValue;  // What it passes on, if its alpha makes it a delta lobe.
};

RW_FN LobeSample reflectionAbout(vec3 halfVector, vec3 wo, vec3 deltaValue) {
    LobeSample result;
    result.wi = 2.0f * dot(wo, halfVector) * halfVector - wo;
    result.reflects = true;
    result.escapes = result.wi.z > 0.0f;
    result.kind = kRayReflection;
    result.deltaValue = deltaValue;
    return result;
}

RW_FN LobeSample diffuseSample(vec3 wi) {
    LobeSample result;
    result.wi = wi;
    result.reflects = wi.z >= 0.0f;
    result.escapes = true;
    result.kind = kRayDiffuse;
    result.deltaValue = vec3(0.0f);
    return result;
}

RW_FN vec4 ggxReflection(vec3 fresnel, vec2 alpha, RW_IN(Directions) at) {
    if (alpha.x < kSmoothAlpha || !isReflection(at)) return vec4(0.0f);
    return 0.25f * ggxVndfPdf(at.wo, at.halfVector, alpha) * vec4(fresnel * ggxG2OverG1(at.wo, at.wi, alpha), 1.0f);
}

// The fraction that single scattering loses, over what it keeps. Lobes are scaled up to make it good (Turquin 2019).
RW_FN float lostEnergy(vec2 albedo) {
    return 1.0f / (albedo.x + albedo.y) - 1.0f;
}
