// Lambert's reflection, of whatever light the other lobes leave.

struct DiffuseLobe {
    float alpha;
    float albedo;
    vec3 color;
};

RW_FN DiffuseLobe makeDiffuse(RW_INOUT(LobeInput) hit) {
    DiffuseLobe lobe;
    lobe.alpha = 1.0f;
    lobe.color = hit.dielectric * hit.color;
    lobe.albedo = maxComponent(lobe.color);
    return lobe;
}

RW_FN vec4 evaluateDiffuse(RW_IN(DiffuseLobe) lobe, vec3 /*wo*/, vec3 wi, vec3 /*halfVector*/) {
    return vec4(lobe.color, 1.0f) * (max(wi.z, 0.0f) / kPi);
}

RW_FN LobeSample sampleDiffuse(RW_IN(DiffuseLobe) /*lobe*/, vec3 /*wo*/, vec3 /*halfVector*/, vec2 u, float /*side*/) {
    LobeSample result;
    result.wi = sampleCosineHemisphere(u);
    result.kind = kRayDiffuse;
    result.deltaValue = vec3(0.0f);
    return result;
}
