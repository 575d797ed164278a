// The lobes that show a sharp image, taken out of a BSDF so that their rays can be sent for sure, and not by chance.

struct SharpLobes {
    // Which lobes they are.
    bool ofBase;
    bool ofGlass;
    bool ofCoat;
    float alpha;
    // The directions, in the BSDF's basis, and the weights of the two rays.
    vec3 reflected;
    vec3 refracted;
    vec3 reflectedWeight;
    vec3 refractedWeight;
};

RW_FN bool isSharp(float albedo, vec2 alpha) {
    return albedo > kMinLobeAlbedo && max(alpha.x, alpha.y) <= kSharpAlpha;
}

// One microfacet, drawn by `u`, serves both rays. So a coat is left out if it differs from a sharp base.
RW_FN SharpLobes sharpLobesOf(RW_IN(Bsdf) bsdf, vec2 u) {
    SharpLobes sharp;
    sharp.ofBase = isSharp(bsdf.specular.albedo, bsdf.specular.alpha) && bsdf.specular.alpha.x == bsdf.specular.alpha.y;
    sharp.ofGlass = has.glass && isSharp(bsdf.glass.albedo, bsdf.glass.alpha);
    bool bends = sharp.ofBase || (sharp.ofGlass && !bsdf.glass.indexMatched);
    sharp.alpha = sharp.ofBase ? bsdf.specular.alpha.x : bends ? bsdf.glass.alpha.x : 0.0f;
    sharp.ofCoat = has.clearcoat && isSharp(bsdf.clearcoat.albedo, bsdf.clearcoat.alpha) &&
                   (!bends || (bsdf.clearcoat.alpha.x == sharp.alpha && bsdf.clearcoat.normal.z == 1.0f));
    bool byCoat = sharp.ofCoat && !bends;
    if (byCoat) sharp.alpha = bsdf.clearcoat.alpha.x;

    bool leans = has.clearcoat && has.normalMaps && byCoat;
    mat3 basis = leans ? basisAround(bsdf.clearcoat.normal) : mat3(1.0f);
    vec3 wo = leans ? bsdf.wo * basis : bsdf.wo;
    bool delta = sharp.alpha < kSmoothAlpha;
    vec3 halfVector = delta ? vec3(0.0f, 0.0f, 1.0f) : sampleGgxVndf(wo, vec2(sharp.alpha), u);
    float cosine = dot(wo, halfVector);
    vec3 reflected = 2.0f * cosine * halfVector - wo;
    sharp.reflected = leans ? basis * reflected : reflected;
    sharp.reflectedWeight = sharp.ofBase ? specularFresnel(bsdf.specular, cosine) : vec3(0.0f);
    if (sharp.ofCoat) sharp.reflectedWeight += bsdf.clearcoat.weight * coatFresnel(cosine);
    sharp.refracted = -bsdf.wo;
    sharp.refractedWeight = vec3(0.0f);
    if (sharp.ofGlass) {
        vec3 fresnel = glassFresnel(bsdf.glass, bsdf.glass.indexMatched ? bsdf.wo.z : cosine);
        float albedo = bsdf.glass.albedo * bsdf.glass.gain;
        sharp.reflectedWeight += albedo * fresnel;
        sharp.refractedWeight = albedo * (1.0f - maxComponent(fresnel)) * bsdf.glass.tint;
        if (!bsdf.glass.indexMatched) {
            sharp.refracted = bsdf.glass.thin ? reflected * vec3(1.0f, 1.0f, -1.0f)
                                              : refractDirection(wo, halfVector, bsdf.glass.eta);
        }
    }
    if (delta) return sharp;
    sharp.reflectedWeight *= reflected.z > 0.0f ? ggxG2OverG1(wo, reflected, vec2(sharp.alpha)) : 0.0f;
    if (sharp.ofGlass && !bsdf.glass.indexMatched)
        sharp.refractedWeight *= sharp.refracted.z < 0.0f ? ggxG2OverG1(wo, sharp.refracted, vec2(sharp.alpha)) : 0.0f;
    return sharp;
}

// Returns the albedo of the lobes that are left.
RW_FN float removeSharpLobes(RW_INOUT(Bsdf) bsdf, RW_IN(SharpLobes) sharp) {
    if (sharp.ofBase) bsdf.specular.albedo = 0.0f;
    if (sharp.ofGlass) bsdf.glass.albedo = 0.0f;
    if (sharp.ofCoat) bsdf.clearcoat.albedo = 0.0f;
    float albedo = 0.0f;
#define RW_ADD_ALBEDO(Name, name) \
    if (has.name && bsdf.name.albedo > kMinLobeAlbedo) albedo += bsdf.name.albedo;
    RW_LOBES(RW_ADD_ALBEDO)
    bsdf.pmfPerAlbedo = 1.0f / max(albedo, kMinLobeAlbedo);
    return albedo;
}

// What the filters know of the lobes at a hit.
struct RoughLobes {
    vec3 diffuse;
    vec3 glossy;
    float alpha;  // Of the glossy ones.
    vec3 sharp;   // The albedo of the rest.
};

// Of a BSDF that has lost its sharp lobes.
RW_FN RoughLobes roughLobesOf(RW_IN(Bsdf) bsdf) {
    RoughLobes lobes;
    lobes.diffuse = bsdf.diffuse.color;
    if (has.sheen) lobes.diffuse += bsdf.sheen.colorAlbedo;
    if (has.diffuseTransmission) lobes.diffuse += bsdf.diffuseTransmission.color;
    lobes.glossy = bsdf.specular.albedo > 0.0f ? bsdf.specular.colorAlbedo : vec3(0.0f);
    if (has.glass) lobes.glossy += bsdf.glass.albedo * bsdf.glass.tint;
    if (has.clearcoat) lobes.glossy += bsdf.clearcoat.albedo;
    bool byCoat = has.clearcoat && bsdf.clearcoat.albedo > 0.0f && bsdf.specular.alpha.y > kGlossyAlpha;
    lobes.alpha = byCoat ? bsdf.clearcoat.alpha.x : bsdf.specular.alpha.y;
    lobes.sharp = vec3(0.0f);
    return lobes;
}

RW_FN bool isGlossy(RW_IN(RoughLobes) lobes) {
    return (has.mirrors || has.glass) && lobes.alpha < kGlossyAlpha && maxComponent(lobes.glossy) > 0.0f;
}
