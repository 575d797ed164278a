// Rough glass, with exact Fresnel (Walter et al. 2007). Light through a thin wall is its reflection, mirrored in the
// wall.

struct GlassLobe {
    vec2 alpha;
    float albedo;
    float gain;
    vec3 tint;
    float eta;
    vec3 fresnelBias;  // KHR_materials_specular and a thin film make it reflect bias + scale * the exact value.
    vec3 fresnelScale;
    bool thin;
    bool indexMatched;  // Between equal indices light goes straight on, however rough the surface.
};

// The tint moves F0, and leaves the value at grazing angles. A film lies on the outside.
RW_FN void tintFresnel(RW_INOUT(GlassLobe) lobe, RW_IN(LobeInput) hit) {
    lobe.fresnelBias = vec3(0.0f);
    lobe.fresnelScale = vec3(1.0f);
    if (!has.tintedFresnel || hit.classic) return;
    float f0 = min(f0FromIors(1.0f, lobe.eta), 0.9999f);
    vec3 tinted = min(hit.pbr.f0 * (f0 / max(f0FromIors(1.0f, hit.ior), 1e-9f)), vec3(1.0f));
    lobe.fresnelScale = hit.pbr.specular * (1.0f - tinted) / (1.0f - f0);
    lobe.fresnelBias = hit.pbr.specular - lobe.fresnelScale;
    if (has.iridescence && lobe.eta >= 1.0f) {
        lobe.fresnelBias = underFilm(hit, lobe.fresnelBias);
        lobe.fresnelScale *= 1.0f - hit.pbr.iridescence;
    }
}

// What is not reflected in the strongest channel is transmitted.
RW_FN vec3 glassFresnel(RW_IN(GlassLobe) lobe, float cosine) {
    float exact = fresnelExact(cosine, lobe.eta);
    if (!has.tintedFresnel || exact >= 1.0f) return vec3(exact);
    return clamp(lobe.fresnelBias + lobe.fresnelScale * exact, 0.0f, 1.0f);
}

// Tinted glass is a blend of plain glass, a mirror, and glass that reflects nothing.
RW_FN float solidAlbedo(RW_IN(GlassLobe) lobe, RW_IN(LobeInput) hit) {
    float plain = glassAlbedo(hit.wo.z, hit.pbr.roughness, lobe.eta, true);
    if (!has.tintedFresnel) return plain;
    float bias = maxComponent(lobe.fresnelBias);
    float scale = -maxComponent(-lobe.fresnelScale);
    return scale * plain + bias * (hit.ggxAlbedo.x + hit.ggxAlbedo.y) +
           (1.0f - scale - bias) * glassAlbedo(hit.wo.z, hit.pbr.roughness, lobe.eta, false);
}

RW_FN GlassLobe makeGlass(RW_INOUT(LobeInput) hit) {
    GlassLobe lobe;
    lobe.albedo = has.glass ? hit.dielectric * hit.pbr.transmission : 0.0f;
    hit.dielectric -= lobe.albedo;
    lobe.eta = hit.eta;
    lobe.indexMatched = abs(lobe.eta - 1.0f) < 1e-3f;
    lobe.alpha = vec2(lobe.indexMatched ? 0.0f : square(hit.pbr.roughness));
    lobe.thin = lobe.indexMatched || hit.thinWalled;
    lobe.tint = hit.glassTint;
    lobe.gain = 1.0f;
    tintFresnel(lobe, hit);
    if (has.glass && hit.compensates && lobe.albedo > 0.0f && lobe.alpha.x >= kSmoothAlpha) {
        lobe.gain = lobe.thin ? 1.0f + lostEnergy(hit.ggxAlbedo) : 1.0f / solidAlbedo(lobe, hit);
    }
    return lobe;
}

RW_FN vec4 evaluateGlass(RW_IN(GlassLobe) lobe, RW_IN(Directions) at) {
    vec3 halfVector = at.halfVector;
    float jacobian = 0.25f;
    if (!at.reflects && !lobe.thin) {
        vec3 halfway = at.wo + lobe.eta * at.wi;
        halfVector = unitOr(halfway.z < 0.0f ? -halfway : halfway, vec3(0.0f, 0.0f, 1.0f));
        jacobian = dot(at.wo, halfVector) * max(-dot(at.wi, halfVector), 0.0f) * square(lobe.eta) /
                   max(dot(halfway, halfway), 1e-12f);
    }
    float cosine = dot(at.wo, halfVector);
    if (lobe.alpha.x < kSmoothAlpha || cosine <= 0.0f || !(isReflection(at) || isTransmission(at))) return vec4(0.0f);
    vec3 fresnel = glassFresnel(lobe, cosine);
    float reflected = maxComponent(fresnel);
    vec4 factors = at.reflects ? vec4(fresnel, reflected) : vec4(lobe.tint, 1.0f) * (1.0f - reflected);
    return ggxVndfPdf(at.wo, halfVector, lobe.alpha) * jacobian * factors *
           vec4(vec3(lobe.albedo * lobe.gain * ggxG2OverG1(at.wo, at.wi, lobe.alpha)), 1.0f);
}

RW_FN LobeSample sampleGlass(RW_IN(GlassLobe) lobe, vec3 wo, vec3 halfVector, vec2 /*u*/, float side) {
    vec3 fresnel = glassFresnel(lobe, dot(wo, halfVector));
    float reflected = maxComponent(fresnel);
    LobeSample result = reflectionAbout(halfVector, wo, vec3(lobe.albedo));
    if (side >= reflected) {
        result.wi = lobe.thin ? result.wi * vec3(1.0f, 1.0f, -1.0f) : refractDirection(wo, halfVector, lobe.eta);
        result.reflects = false;
        result.escapes = result.wi.z < 0.0f;
        result.kind = kRayRefraction;
        result.deltaValue *= lobe.tint;
    } else if (has.tintedFresnel) {
        result.deltaValue *= fresnel / reflected;
    }
    return result;
}
