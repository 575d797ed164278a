// The pbr material as the sum of the lobes in bsdf/list.h. Each layer takes from those under it just what it reflects,
// so a white surface returns all light.

#define RW_LOBE_MEMBER(Name, name) Name##Lobe name;

struct Bsdf {
    mat3 basis;
    vec3 wo;  // In that basis.
    float pmfPerAlbedo;
    RW_LOBES(RW_LOBE_MEMBER)
};

RW_FN Bsdf makeBsdf(RW_IN(MaterialRecord) material, RW_IN(Shading) shading, vec3 direction, vec2 iors,
                    bool compensatesGlass) {
    Bsdf bsdf;
    bsdf.basis = basisAround(visibleNormal(shading.normal, direction));
    bsdf.wo = -direction * bsdf.basis;
    bsdf.wo.z = clamp(bsdf.wo.z, 1e-4f, 1.0f);

    bool pbr = isPbr(material.flags);
    LobeInput hit;
    hit.pbr = shading.pbr;
    hit.color = clamp(pbr ? shading.color : shading.color * material.diffuseWeight, 0.0f, 1.0f);
    hit.glassTint = pbr ? hit.color : material.transmit / max(maxComponent(material.transmit), 1e-6f);
    hit.cosine = bsdf.wo.z;
    hit.eta = max(iors.y, 1e-3f) / iors.x;
    hit.thinWalled = flagged(material.flags, kThinWalled);
    hit.compensatesGlass = compensatesGlass;
    hit.ggxAlbedo = ggxAlbedo(hit.cosine, hit.pbr.roughness);
    float lit = flagged(material.flags, kUnlit) ? 0.0f : 1.0f;
    hit.metal = lit * hit.pbr.metallic;
    hit.dielectric = lit - hit.metal;

    float albedo = 0.0f;
#define RW_MAKE_LOBE(Name, name) \
    bsdf.name = make##Name(hit); \
    albedo += bsdf.name.albedo;
    RW_LOBES(RW_MAKE_LOBE)
    bsdf.pmfPerAlbedo = 1.0f / max(albedo, 1e-20f);
    return bsdf;
}

// xyz: the BSDF times the cosine. w: the pdf of sampleBsdf(). Delta lobes add to neither. `wi` is in the BSDF's basis.
RW_FN vec4 evaluateBsdf(RW_IN(Bsdf) bsdf, vec3 wi) {
    vec3 halfVector = unitOr(bsdf.wo + vec3(wi.x, wi.y, abs(wi.z)), vec3(0.0f, 0.0f, 1.0f));
    vec4 result = vec4(0.0f);
#define RW_EVALUATE_LOBE(Name, name)                                                                       \
    if (has.name && bsdf.name.albedo > 0.0f) {                                                             \
        result += evaluate##Name(bsdf.name, bsdf.wo, wi, halfVector) * vec4(vec3(1.0f), bsdf.name.albedo); \
    }
    RW_LOBES(RW_EVALUATE_LOBE)
    result.w *= bsdf.pmfPerAlbedo;
    return result;
}

struct BsdfSample {
    vec3 wi;
    vec3 weight;  // The BSDF times the cosine, over the pdf; 0 if the sample was lost.
    float pdf;    // 0 for a delta lobe.
    float alpha;  // Of the lobe.
    uint kind;
};

// `choose` picks the lobe and the side of glass; `u` picks the direction.
RW_FN BsdfSample sampleBsdf(RW_IN(Bsdf) bsdf, vec2 choose, vec2 u) {
    // The last lobe whose range starts at or before the number, so that rounding never picks none.
    uint picked = 0u;
    uint number = 0u;
    float start = 0.0f;
    float pmf = 0.0f;
    float alpha = 0.0f;
#define RW_PICK_LOBE(Name, name)                                    \
    ++number;                                                       \
    if (has.name && bsdf.name.albedo > 0.0f && choose.x >= start) { \
        picked = number;                                            \
        pmf = bsdf.name.albedo * bsdf.pmfPerAlbedo;                 \
        alpha = bsdf.name.alpha;                                    \
        start += pmf;                                               \
    }
    RW_LOBES(RW_PICK_LOBE)

    bool delta = alpha < kSmoothAlpha;
    vec3 halfVector = delta ? vec3(0.0f, 0.0f, 1.0f) : sampleGgxVndf(bsdf.wo, alpha, u);
    LobeSample drawn = reflectionAbout(halfVector, bsdf.wo, vec3(0.0f));
    number = 0u;
#define RW_SAMPLE_LOBE(Name, name) \
    ++number;                      \
    if (has.name && picked == number) drawn = sample##Name(bsdf.name, bsdf.wo, halfVector, u, choose.y);
    RW_LOBES(RW_SAMPLE_LOBE)

    BsdfSample result;
    result.wi = drawn.wi;
    result.kind = drawn.kind;
    result.alpha = alpha;
    if (delta) {
        result.weight = drawn.deltaValue / max(pmf, 1e-20f);
        result.pdf = 0.0f;
    } else {
        vec4 value = evaluateBsdf(bsdf, result.wi);
        bool kept = value.w > 0.0f && (drawn.kind == kRayRefraction ? result.wi.z < 0.0f : result.wi.z > 0.0f);
        result.weight = kept ? vec3(value) / value.w : vec3(0.0f);
        result.pdf = value.w;
    }
    return result;
}
