// KHR_materials_clearcoat: a GGX layer of index 1.5 over everything else.

struct ClearcoatLobe {
    float alpha;
    float albedo;
    float weight;
};

RW_FN ClearcoatLobe makeClearcoat(RW_INOUT(LobeInput) hit) {
    ClearcoatLobe lobe;
    lobe.alpha = square(hit.pbr.clearcoatRoughness);
    lobe.albedo = 0.0f;
    lobe.weight = 0.0f;
    if (has.clearcoat && hit.pbr.clearcoat > 0.0f) {
        vec2 energy = ggxAlbedo(hit.cosine, hit.pbr.clearcoatRoughness);
        lobe.weight = hit.pbr.clearcoat;
        lobe.albedo = lobe.weight * (0.04f * energy.x + energy.y);
        hit.metal *= 1.0f - lobe.albedo;
        hit.dielectric *= 1.0f - lobe.albedo;
    }
    return lobe;
}

RW_FN vec3 clearcoatFresnel(RW_IN(ClearcoatLobe) lobe, float cosine) {
    return vec3(lobe.weight * (0.04f + 0.96f * fifthPower(1.0f - saturate(cosine))));
}

RW_FN vec4 evaluateClearcoat(RW_IN(ClearcoatLobe) lobe, vec3 wo, vec3 wi, vec3 halfVector) {
    return ggxReflection(clearcoatFresnel(lobe, dot(wo, halfVector)), lobe.alpha, wo, wi, halfVector);
}

RW_FN LobeSample sampleClearcoat(RW_IN(ClearcoatLobe) lobe, vec3 wo, vec3 halfVector, vec2 /*u*/, float /*side*/) {
    return reflectionAbout(halfVector, wo, clearcoatFresnel(lobe, wo.z));
}
