// The GGX reflection of metal and of the opaque dielectric, with Schlick's Fresnel.

struct SpecularLobe {
    float alpha;
    float albedo;
    vec3 colorAlbedo;
    vec3 f0;
    vec3 f90;
};

RW_FN SpecularLobe makeSpecular(RW_INOUT(LobeInput) hit) {
    float lost = lostEnergy(hit);
    vec3 f0 = min(hit.pbr.f0, vec3(1.0f));
    vec3 metalGain = hit.metal * (1.0f + hit.color * lost);
    vec3 dielectricGain = hit.pbr.specular * (1.0f + f0 * lost);
    SpecularLobe lobe;
    lobe.alpha = square(hit.pbr.roughness);
    lobe.f0 = metalGain * hit.color + hit.dielectric * dielectricGain * f0;
    lobe.f90 = metalGain + hit.dielectric * dielectricGain;
    lobe.colorAlbedo = lobe.f0 * hit.ggxAlbedo.x + lobe.f90 * hit.ggxAlbedo.y;
    lobe.albedo = maxComponent(lobe.colorAlbedo);
    hit.metal = 0.0f;
    hit.dielectric *= max(1.0f - maxComponent(dielectricGain * (f0 * hit.ggxAlbedo.x + hit.ggxAlbedo.y)), 0.0f);
    return lobe;
}

RW_FN vec3 specularFresnel(RW_IN(SpecularLobe) lobe, float cosine) {
    return mix(lobe.f0, lobe.f90, fifthPower(1.0f - saturate(cosine)));
}

RW_FN vec4 evaluateSpecular(RW_IN(SpecularLobe) lobe, vec3 wo, vec3 wi, vec3 halfVector) {
    return ggxReflection(specularFresnel(lobe, dot(wo, halfVector)), lobe.alpha, wo, wi, halfVector);
}

RW_FN LobeSample sampleSpecular(RW_IN(SpecularLobe) lobe, vec3 wo, vec3 halfVector, vec2 /*u*/, float /*side*/) {
    return reflectionAbout(halfVector, wo, specularFresnel(lobe, wo.z));
}
