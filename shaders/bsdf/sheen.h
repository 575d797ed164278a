// KHR_materials_sheen: the fibres of cloth. They scatter far and wide, so they are sampled uniformly.

struct SheenLobe {
    vec2 alpha;
    float albedo;
    vec3 colorAlbedo;
    vec3 color;
    float width;
};

RW_FN SheenLobe makeSheen(RW_INOUT(LobeInput) hit) {
    SheenLobe lobe;
    lobe.alpha = vec2(1.0f);
    lobe.albedo = 0.0f;
    lobe.colorAlbedo = vec3(0.0f);
    lobe.color = vec3(0.0f);
    lobe.width = 1.0f;
    if (has.sheen && maxComponent(hit.pbr.sheenColor) > 0.0f) {
        float white = sheenAlbedo(hit.wo.z, hit.pbr.sheenRoughness);
        vec3 color = min(hit.pbr.sheenColor, vec3(1.0f)) / max(white, 1.0f);
        lobe.width = charlieAlpha(hit.pbr.sheenRoughness);
        lobe.color = color * (hit.metal + hit.dielectric);
        lobe.colorAlbedo = lobe.color * white;
        lobe.albedo = maxComponent(lobe.colorAlbedo);
        float left = 1.0f - maxComponent(color) * white;
        hit.metal *= left;
        hit.dielectric *= left;
    }
    return lobe;
}

RW_FN vec4 evaluateSheen(RW_IN(SheenLobe) lobe, RW_IN(Directions) at) {
    if (!isReflection(at)) return vec4(0.0f);
    float masking = 1.0f + charlieLambda(at.wo.z, lobe.width) + charlieLambda(at.wi.z, lobe.width);
    return vec4(lobe.color * (charlieD(at.halfVector, lobe.width) / (4.0f * at.wo.z * masking)), 1.0f / kTwoPi);
}

RW_FN LobeSample sampleSheen(RW_IN(SheenLobe) /*lobe*/, vec3 /*wo*/, vec3 /*halfVector*/, vec2 u, float /*side*/) {
    return diffuseSample(sampleCap(1.0f, u));
}
