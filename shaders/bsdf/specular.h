// The GGX reflection of metal and of the opaque dielectric, with Schlick's Fresnel. It alone is anisotropic.

struct SpecularLobe {
    vec2 alpha;
    float albedo;
    vec3 colorAlbedo;
    vec3 f0;
    vec3 f90;
};

RW_FN SpecularLobe makeSpecular(RW_INOUT(LobeInput) hit) {
    SpecularLobe lobe;
    lobe.alpha = vec2(square(hit.pbr.roughness));
    vec2 energy = hit.ggxAlbedo;
    if (has.anisotropy && hit.pbr.anisotropy > 0.0f) {
        lobe.alpha = anisotropicAlpha(hit.pbr.roughness, hit.pbr.anisotropy);
        energy = anisotropicAlbedo(hit.wo, hit.pbr.roughness, hit.pbr.anisotropy);
    }
    float lost = lostEnergy(energy);
    vec3 metalF0 = underFilm(hit, hit.color);
    vec3 metalGain = hit.metal * (1.0f + metalF0 * lost);
    vec3 bareF0 = min(hit.pbr.f0, vec3(1.0f));
    vec3 gain = 1.0f + underFilm(hit, bareF0) * lost;
    vec3 f0 = gain * underFilm(hit, hit.pbr.specular * bareF0);
    vec3 f90 = gain * underFilm(hit, vec3(hit.pbr.specular));
    lobe.f0 = metalGain * metalF0 + hit.dielectric * f0;
    lobe.f90 = metalGain * underFilm(hit, vec3(1.0f)) + hit.dielectric * f90;
    lobe.colorAlbedo = lobe.f0 * energy.x + lobe.f90 * energy.y;
    lobe.albedo = maxComponent(lobe.colorAlbedo);
    hit.metal = 0.0f;
    hit.dielectric *= max(1.0f - maxComponent(f0 * energy.x + f90 * energy.y), 0.0f);
    return lobe;
}

RW_FN vec3 specularFresnel(RW_IN(SpecularLobe) lobe, float cosine) {
    return mix(lobe.f0, lobe.f90, fifthPower(1.0f - saturate(cosine)));
}

RW_FN vec4 evaluateSpecular(RW_IN(SpecularLobe) lobe, RW_IN(Directions) at) {
    return ggxReflection(specularFresnel(lobe, dot(at.wo, at.halfVector)), lobe.alpha, at);
}

RW_FN LobeSample sampleSpecular(RW_IN(SpecularLobe) lobe, vec3 wo, vec3 halfVector, vec2 /*u*/, float /*side*/) {
    return reflectionAbout(halfVector, wo, specularFresnel(lobe, wo.z));
}
