// KHR_materials_diffuse_transmission: Lambert's lobe on the far side of a sheet, such as a leaf or a lampshade.

struct DiffuseTransmissionLobe {
    vec2 alpha;
    float albedo;
    vec3 color;
};

RW_FN DiffuseTransmissionLobe makeDiffuseTransmission(RW_INOUT(LobeInput) hit) {
    float fraction = has.diffuseTransmission ? hit.dielectric * hit.pbr.diffuseTransmission : 0.0f;
    hit.dielectric -= fraction;
    DiffuseTransmissionLobe lobe;
    lobe.alpha = vec2(1.0f);
    lobe.color = has.diffuseTransmission ? fraction * min(hit.pbr.diffuseTransmissionColor, vec3(1.0f)) : vec3(0.0f);
    lobe.albedo = maxComponent(lobe.color);
    return lobe;
}

RW_FN vec4 evaluateDiffuseTransmission(RW_IN(DiffuseTransmissionLobe) lobe, RW_IN(Directions) at) {
    return vec4(lobe.color, 1.0f) * (isTransmission(at) ? -at.wi.z / kPi : 0.0f);
}

RW_FN LobeSample sampleDiffuseTransmission(RW_IN(DiffuseTransmissionLobe) /*lobe*/, vec3 /*wo*/, vec3 /*halfVector*/,
                                           vec2 u, float /*side*/) {
    return diffuseSample(-sampleCosineHemisphere(u));
}
