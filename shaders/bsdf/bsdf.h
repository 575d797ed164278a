// The pbr material as four lobes: diffuse, specular (metal and opaque dielectric), glass and clear coat.
// Each microfacet lobe is scaled up by the energy that single scattering loses (Turquin 2019), and each layer
// takes from those under it just what it reflects, so a white surface returns all light.

struct Bsdf {
    mat3 basis;
    vec3 wo;  // Towards the viewer, in that basis.
    vec3 diffuse;
    vec3 specularF0;
    vec3 specularF90;
    vec3 specularAlbedo;
    float alpha;
    float glass;
    float glassGain;
    vec3 glassTint;
    float eta;
    bool thin;
    bool indexMatched;  // Between equal indices light goes straight on, however rough the surface.
    float coat;
    float coatAlbedo;
    float coatAlpha;
    vec4 pmfs;  // Of sampling each lobe, in the order above.
};

// Two 16-bit fractions, blended between the four entries around `place`.
RW_FN vec2 tableLookup(uint first, uint steps, vec2 place) {
    vec2 scaled = clamp(place, 0.0f, 1.0f) * float(steps - 1u);
    vec2 cell = min(floor(scaled), vec2(float(steps - 2u)));
    vec2 share = scaled - cell;
    uint at = first + uint(int(cell.y)) * steps + uint(int(cell.x));
    return mix(mix(halvesOf(wordAt(at)), halvesOf(wordAt(at + 1u)), share.x),
               mix(halvesOf(wordAt(at + steps)), halvesOf(wordAt(at + steps + 1u)), share.x), share.y) *
           (1.0f / 65535.0f);
}

// A GGX mirror reflects f0 * x + grazing * y.
RW_FN vec2 ggxAlbedo(float cosine, float roughness) {
    return tableLookup(world.firstEnergy, kEnergySteps, vec2(sqrt(cosine), roughness));
}

// What rough glass reflects and transmits together.
RW_FN float glassAlbedo(float cosine, float roughness, float eta) {
    float last = float(kGlassEnergySteps - 1u);
    float place = min(sqrt(2.0f * abs(eta - 1.0f) / (eta + 1.0f)), 1.0f) * last;
    float slice = min(floor(place), last - 1.0f);
    uint size = kGlassEnergySteps * kGlassEnergySteps;
    uint first = world.firstGlassEnergy + uint(int(slice)) * size;
    vec2 at = vec2(sqrt(cosine), roughness);
    vec2 energy =
        mix(tableLookup(first, kGlassEnergySteps, at), tableLookup(first + size, kGlassEnergySteps, at), place - slice);
    return eta > 1.0f ? energy.x : energy.y;
}

RW_FN Bsdf makeBsdf(RW_IN(MaterialRecord) material, RW_IN(Shading) shading, vec3 direction, vec2 iors) {
    Bsdf bsdf;
    bsdf.basis = basisAround(visibleNormal(shading.normal, direction));
    bsdf.wo = -direction * bsdf.basis;
    float cosine = clamp(bsdf.wo.z, 1e-4f, 1.0f);
    bsdf.wo.z = cosine;
    bool pbr = isPbr(material.flags);
    vec3 color = clamp(pbr ? shading.color : shading.color * material.diffuseWeight, 0.0f, 1.0f);

    bsdf.coat = 0.0f;
    bsdf.coatAlbedo = 0.0f;
    bsdf.coatAlpha = square(shading.clearcoatRoughness);
    if (has(kHasClearcoat) && shading.clearcoat > 0.0f) {
        vec2 energy = ggxAlbedo(cosine, shading.clearcoatRoughness);
        bsdf.coat = shading.clearcoat;
        bsdf.coatAlbedo = shading.clearcoat * (0.04f * energy.x + energy.y);
    }
    float under = flagged(material.flags, kUnlit) ? 0.0f : 1.0f - bsdf.coatAlbedo;
    float metal = under * shading.metallic;
    bsdf.glass = has(kHasGlass) ? (under - metal) * shading.transmission : 0.0f;
    float plastic = under - metal - bsdf.glass;

    bsdf.alpha = square(shading.roughness);
    vec2 energy = ggxAlbedo(cosine, shading.roughness);
    float lost = 1.0f / (energy.x + energy.y) - 1.0f;
    vec3 metalGain = metal * (1.0f + color * lost);
    vec3 f0 = min(shading.f0, vec3(1.0f));
    vec3 plasticGain = shading.specular * (1.0f + f0 * lost);
    bsdf.specularF0 = metalGain * color + plastic * plasticGain * f0;
    bsdf.specularF90 = metalGain + plastic * plasticGain;
    bsdf.specularAlbedo = bsdf.specularF0 * energy.x + bsdf.specularF90 * energy.y;
    bsdf.diffuse = plastic * color * max(1.0f - maxComponent(plasticGain * (f0 * energy.x + energy.y)), 0.0f);

    bsdf.eta = max(iors.y, 1e-3f) / iors.x;
    bsdf.indexMatched = abs(bsdf.eta - 1.0f) < 1e-3f;
    bsdf.thin = bsdf.indexMatched || flagged(material.flags, kThinWalled);
    bsdf.glassTint = pbr ? color : material.transmit / max(maxComponent(material.transmit), 1e-6f);
    bsdf.glassGain = 1.0f;
    if (has(kHasGlass) && wants(kWantsPaths) && bsdf.glass > 0.0f && bsdf.alpha >= kSmoothAlpha && !bsdf.indexMatched) {
        bsdf.glassGain = bsdf.thin ? 1.0f + lost : 1.0f / glassAlbedo(cosine, shading.roughness, bsdf.eta);
    }

    bsdf.pmfs = vec4(maxComponent(bsdf.diffuse), maxComponent(bsdf.specularAlbedo), bsdf.glass, bsdf.coatAlbedo);
    bsdf.pmfs /= max(bsdf.pmfs.x + bsdf.pmfs.y + bsdf.pmfs.z + bsdf.pmfs.w, 1e-20f);
    return bsdf;
}

RW_FN vec3 specularFresnel(RW_IN(Bsdf) bsdf, float cosine) {
    return mix(bsdf.specularF0, bsdf.specularF90, fifthPower(1.0f - saturate(cosine)));
}

RW_FN float coatFresnel(RW_IN(Bsdf) bsdf, float cosine) {
    return bsdf.coat * (0.04f + 0.96f * fifthPower(1.0f - saturate(cosine)));
}

// xyz: the BSDF times the cosine. w: the pdf with which sampleBsdf() picks that direction.
// Perfect mirrors add to neither. `wi` points to the light, in the BSDF's basis.
RW_FN vec4 evaluateBsdf(RW_IN(Bsdf) bsdf, vec3 wi) {
    vec4 result = vec4(0.0f);
    bool above = wi.z > 0.0f;
    bool refracted = has(kHasGlass) && !above && !bsdf.thin;
    // Light through a thin wall is its reflection, mirrored in the wall.
    vec3 halfway = refracted ? bsdf.wo + bsdf.eta * wi : bsdf.wo + vec3(wi.x, wi.y, abs(wi.z));
    vec3 halfVector = unitOr(halfway.z < 0.0f ? -halfway : halfway, vec3(0.0f, 0.0f, 1.0f));
    float cosine = dot(bsdf.wo, halfVector);
    if (above) result = vec4(bsdf.diffuse, bsdf.pmfs.x) * (wi.z / kPi);
    if (bsdf.alpha >= kSmoothAlpha && cosine > 0.0f) {
        float pdf = ggxVndfPdf(bsdf.wo, halfVector, bsdf.alpha);
        float unshadowed = ggxG2OverG1(bsdf.wo.z, wi.z, bsdf.alpha);
        if (above) result += 0.25f * pdf * vec4(specularFresnel(bsdf, cosine) * unshadowed, bsdf.pmfs.y);
        if (has(kHasGlass) && bsdf.glass > 0.0f && !bsdf.indexMatched) {
            float fresnel = fresnelExact(cosine, bsdf.eta);
            float jacobian = 0.25f;
            if (refracted) {
                float cosineIn = dot(wi, halfVector);
                jacobian = cosine * max(-cosineIn, 0.0f) * square(bsdf.eta) / max(dot(halfway, halfway), 1e-12f);
            }
            vec3 tint = above ? vec3(1.0f) : bsdf.glassTint;
            result += pdf * jacobian * (above ? fresnel : 1.0f - fresnel) *
                      vec4(tint * (bsdf.glass * bsdf.glassGain * unshadowed), bsdf.pmfs.z);
        }
    }
    if (has(kHasClearcoat) && bsdf.coat > 0.0f && bsdf.coatAlpha >= kSmoothAlpha && above) {
        float reflected = coatFresnel(bsdf, cosine) * ggxG2OverG1(bsdf.wo.z, wi.z, bsdf.coatAlpha);
        result += 0.25f * ggxVndfPdf(bsdf.wo, halfVector, bsdf.coatAlpha) * vec4(vec3(reflected), bsdf.pmfs.w);
    }
    return result;
}

struct BsdfSample {
    vec3 wi;
    vec3 weight;  // 0 if the sample was lost.
    float pdf;    // 0 for a perfect mirror or clear glass.
    float blur;   // The lobe's alpha; 1 for the diffuse one.
    uint kind;
};

// `lobe` picks the lobe and the side of glass; `u` picks the direction.
RW_FN BsdfSample sampleBsdf(RW_IN(Bsdf) bsdf, vec2 lobe, vec2 u) {
    vec4 pmfs = bsdf.pmfs;
    bool coat = has(kHasClearcoat) && lobe.x < pmfs.w;
    bool glass = has(kHasGlass) && !coat && lobe.x < pmfs.w + pmfs.z;
    bool diffuse = pmfs.x > 0.0f && lobe.x >= pmfs.w + pmfs.z + pmfs.y;
    float alpha = coat ? bsdf.coatAlpha : glass && bsdf.indexMatched ? 0.0f : bsdf.alpha;
    bool delta = !diffuse && alpha < kSmoothAlpha;
    vec3 halfVector = delta ? vec3(0.0f, 0.0f, 1.0f) : sampleGgxVndf(bsdf.wo, alpha, u);
    float cosine = dot(bsdf.wo, halfVector);
    bool through = glass && lobe.y >= fresnelExact(cosine, bsdf.eta);

    BsdfSample result;
    result.wi = 2.0f * cosine * halfVector - bsdf.wo;
    if (through) {
        result.wi = bsdf.thin ? result.wi * vec3(1.0f, 1.0f, -1.0f) : refractDirection(bsdf.wo, halfVector, bsdf.eta);
    }
    if (diffuse) result.wi = sampleCosineHemisphere(u);
    result.kind = diffuse ? kRayDiffuse : through ? kRayRefraction : kRayReflection;
    result.blur = diffuse ? 1.0f : alpha;
    if (delta) {
        vec3 value = coat    ? vec3(coatFresnel(bsdf, cosine))
                     : glass ? bsdf.glass * (through ? bsdf.glassTint : vec3(1.0f))
                             : specularFresnel(bsdf, cosine);
        result.weight = value / max(coat ? pmfs.w : glass ? pmfs.z : pmfs.y, 1e-20f);
        result.pdf = 0.0f;
    } else {
        vec4 value = evaluateBsdf(bsdf, result.wi);
        bool kept = value.w > 0.0f && (through ? result.wi.z < 0.0f : result.wi.z > 0.0f);
        result.weight = kept ? vec3(value) / value.w : vec3(0.0f);
        result.pdf = value.w;
    }
    return result;
}
