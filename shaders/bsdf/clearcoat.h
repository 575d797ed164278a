// KHR_materials_clearcoat: a GGX layer of index 1.5 over everything else, with a normal of its own.

struct ClearcoatLobe {
    vec2 alpha;
    float albedo;
    float weight;
    vec3 normal;
};

RW_FN ClearcoatLobe makeClearcoat(RW_INOUT(LobeInput) hit) {
    ClearcoatLobe lobe;
    lobe.alpha = vec2(square(hit.pbr.clearcoatRoughness));
    lobe.albedo = 0.0f;
    lobe.weight = 0.0f;
    lobe.normal = hit.coatNormal;
    if (has.clearcoat && hit.pbr.clearcoat > 0.0f) {
        vec2 energy = ggxAlbedo(saturate(dot(hit.wo, lobe.normal)), hit.pbr.clearcoatRoughness);
        lobe.weight = hit.pbr.clearcoat;
        lobe.albedo = lobe.weight * (0.04f * energy.x + energy.y);
        hit.metal *= 1.0f - lobe.albedo;
        hit.dielectric *= 1.0f - lobe.albedo;
    }
    return lobe;
}

RW_FN vec4 evaluateClearcoat(RW_IN(ClearcoatLobe) lobe, Directions at) {
    if (has.normalMaps) {
        mat3 basis = basisAround(lobe.normal);
        at.wo = at.wo * basis;
        at.wi = at.wi * basis;
        at.halfVector = unitOr(at.wo + at.wi, vec3(0.0f, 0.0f, 1.0f));
    }
    return ggxReflection(vec3(lobe.weight * coatFresnel(dot(at.wo, at.halfVector))), lobe.alpha, at);
}

RW_FN LobeSample sampleClearcoat(RW_IN(ClearcoatLobe) lobe, vec3 wo, vec3 halfVector, vec2 u, float /*side*/) {
    if (!has.normalMaps) return reflectionAbout(halfVector, wo, vec3(lobe.weight * coatFresnel(wo.z)));
    mat3 basis = basisAround(lobe.normal);
    wo = wo * basis;
    if (lobe.alpha.x >= kSmoothAlpha) halfVector = sampleGgxVndf(wo, lobe.alpha, u);
    LobeSample result = reflectionAbout(halfVector, wo, vec3(lobe.weight * coatFresnel(wo.z)));
    result.wi = basis * result.wi;
    return result;
}
