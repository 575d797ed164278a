// The pbr material as four lobes: diffuse, specular (metal and opaque dielectric), glass and clear coat.
// Each microfacet lobe is scaled up by the energy that single scattering loses (Turquin 2019), and each layer
// takes from those under it just what it reflects, so a white surface returns all light.

struct Bsdf {
    mat3 basis;
    vec3 outward;  // Towards the viewer, in that basis.
    vec3 diffuse;
    vec3 specularHeadOn;
    vec3 specularGrazing;
    vec3 specularAlbedo;
    float alpha;
    float glass;
    float glassGain;
    vec3 glassTint;
    float eta;
    bool thin;
    bool unbent;  // Between equal indices light goes straight on, however rough the surface.
    float coat;
    float coatAlbedo;
    float coatAlpha;
    vec4 chances;  // Of sampling each lobe, in the order above.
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

// A GGX mirror reflects headOn * x + grazing * y.
RW_FN vec2 reflectedEnergy(float cosine, float roughness) {
    return tableLookup(world.firstEnergy, kEnergySteps, vec2(sqrt(cosine), roughness));
}

// What rough glass reflects and transmits together.
RW_FN float glassEnergy(float cosine, float roughness, float eta) {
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
    bsdf.outward = -direction * bsdf.basis;
    float cosine = clamp(bsdf.outward.z, 1e-4f, 1.0f);
    bsdf.outward.z = cosine;
    bool pbr = isPbr(material.flags);
    vec3 color = clamp(pbr ? shading.color : shading.color * material.diffuseWeight, 0.0f, 1.0f);

    bsdf.coat = 0.0f;
    bsdf.coatAlbedo = 0.0f;
    bsdf.coatAlpha = square(shading.clearcoatRoughness);
    if (has(kHasClearcoat) && shading.clearcoat > 0.0f) {
        vec2 energy = reflectedEnergy(cosine, shading.clearcoatRoughness);
        bsdf.coat = shading.clearcoat;
        bsdf.coatAlbedo = shading.clearcoat * (0.04f * energy.x + energy.y);
    }
    float under = flagged(material.flags, kUnlit) ? 0.0f : 1.0f - bsdf.coatAlbedo;
    float metal = under * shading.metallic;
    bsdf.glass = has(kHasGlass) ? (under - metal) * shading.transmission : 0.0f;
    float plastic = under - metal - bsdf.glass;

    bsdf.alpha = square(shading.roughness);
    vec2 energy = reflectedEnergy(cosine, shading.roughness);
    float lost = 1.0f / (energy.x + energy.y) - 1.0f;
    vec3 metalGain = metal * (1.0f + color * lost);
    vec3 reflectance = min(shading.reflectance, vec3(1.0f));
    vec3 plasticGain = shading.specular * (1.0f + reflectance * lost);
    bsdf.specularHeadOn = metalGain * color + plastic * plasticGain * reflectance;
    bsdf.specularGrazing = metalGain + plastic * plasticGain;
    bsdf.specularAlbedo = bsdf.specularHeadOn * energy.x + bsdf.specularGrazing * energy.y;
    bsdf.diffuse = plastic * color * max(1.0f - largest(plasticGain * (reflectance * energy.x + energy.y)), 0.0f);

    bsdf.eta = max(iors.y, 1e-3f) / iors.x;
    bsdf.unbent = abs(bsdf.eta - 1.0f) < 1e-3f;
    bsdf.thin = bsdf.unbent || flagged(material.flags, kThinWalled);
    bsdf.glassTint = pbr ? color : material.transmit / max(largest(material.transmit), 1e-6f);
    bsdf.glassGain = 1.0f;
    if (has(kHasGlass) && wants(kWantsPaths) && bsdf.glass > 0.0f && bsdf.alpha >= kSmoothAlpha && !bsdf.unbent) {
        bsdf.glassGain = bsdf.thin ? 1.0f + lost : 1.0f / glassEnergy(cosine, shading.roughness, bsdf.eta);
    }

    bsdf.chances = vec4(largest(bsdf.diffuse), largest(bsdf.specularAlbedo), bsdf.glass, bsdf.coatAlbedo);
    bsdf.chances /= max(bsdf.chances.x + bsdf.chances.y + bsdf.chances.z + bsdf.chances.w, 1e-20f);
    return bsdf;
}

RW_FN vec3 specularFresnel(RW_IN(Bsdf) bsdf, float cosine) {
    return mix(bsdf.specularHeadOn, bsdf.specularGrazing, fifthPower(1.0f - saturate(cosine)));
}

RW_FN float coatFresnel(RW_IN(Bsdf) bsdf, float cosine) {
    return bsdf.coat * (0.04f + 0.96f * fifthPower(1.0f - saturate(cosine)));
}

// xyz: the BSDF times the cosine. w: the density with which sampleBsdf() picks that direction.
// Perfect mirrors add to neither. `inward` points to the light, in the BSDF's basis.
RW_FN vec4 evaluateBsdf(RW_IN(Bsdf) bsdf, vec3 inward) {
    vec4 result = vec4(0.0f);
    bool above = inward.z > 0.0f;
    bool refracted = has(kHasGlass) && !above && !bsdf.thin;
    // Light through a thin wall is its reflection, mirrored in the wall.
    vec3 halfway =
        refracted ? bsdf.outward + bsdf.eta * inward : bsdf.outward + vec3(inward.x, inward.y, abs(inward.z));
    vec3 facet = unitOr(halfway.z < 0.0f ? -halfway : halfway, vec3(0.0f, 0.0f, 1.0f));
    float cosine = dot(bsdf.outward, facet);
    if (above) result = vec4(bsdf.diffuse, bsdf.chances.x) * (inward.z / kHalfTurn);
    if (bsdf.alpha >= kSmoothAlpha && cosine > 0.0f) {
        float density = ggxVisibleDensity(bsdf.outward, facet, bsdf.alpha);
        float unshadowed = ggxUnshadowed(bsdf.outward.z, inward.z, bsdf.alpha);
        if (above) result += 0.25f * density * vec4(specularFresnel(bsdf, cosine) * unshadowed, bsdf.chances.y);
        if (has(kHasGlass) && bsdf.glass > 0.0f && !bsdf.unbent) {
            float fresnel = fresnelExact(cosine, bsdf.eta);
            float jacobian = 0.25f;
            if (refracted) {
                float cosineIn = dot(inward, facet);
                jacobian = cosine * max(-cosineIn, 0.0f) * square(bsdf.eta) / max(dot(halfway, halfway), 1e-12f);
            }
            vec3 tint = above ? vec3(1.0f) : bsdf.glassTint;
            result += density * jacobian * (above ? fresnel : 1.0f - fresnel) *
                      vec4(tint * (bsdf.glass * bsdf.glassGain * unshadowed), bsdf.chances.z);
        }
    }
    if (has(kHasClearcoat) && bsdf.coat > 0.0f && bsdf.coatAlpha >= kSmoothAlpha && above) {
        float reflected = coatFresnel(bsdf, cosine) * ggxUnshadowed(bsdf.outward.z, inward.z, bsdf.coatAlpha);
        result +=
            0.25f * ggxVisibleDensity(bsdf.outward, facet, bsdf.coatAlpha) * vec4(vec3(reflected), bsdf.chances.w);
    }
    return result;
}

struct BsdfSample {
    vec3 inward;
    vec3 weight;    // 0 if the sample was lost.
    float density;  // 0 for a perfect mirror or clear glass.
    float blur;     // The lobe's alpha; 1 for the diffuse one.
    uint kind;
};

// `lobe` picks the lobe and the side of glass; `u` picks the direction.
RW_FN BsdfSample sampleBsdf(RW_IN(Bsdf) bsdf, vec2 lobe, vec2 u) {
    vec4 chances = bsdf.chances;
    bool coat = has(kHasClearcoat) && lobe.x < chances.w;
    bool glass = has(kHasGlass) && !coat && lobe.x < chances.w + chances.z;
    bool diffuse = chances.x > 0.0f && lobe.x >= chances.w + chances.z + chances.y;
    float alpha = coat ? bsdf.coatAlpha : glass && bsdf.unbent ? 0.0f : bsdf.alpha;
    bool sharp = !diffuse && alpha < kSmoothAlpha;
    vec3 facet = sharp ? vec3(0.0f, 0.0f, 1.0f) : ggxVisibleFacet(bsdf.outward, alpha, u);
    float cosine = dot(bsdf.outward, facet);
    bool through = glass && lobe.y >= fresnelExact(cosine, bsdf.eta);

    BsdfSample result;
    result.inward = 2.0f * cosine * facet - bsdf.outward;
    if (through) {
        result.inward = bsdf.thin ? result.inward * vec3(1.0f, 1.0f, -1.0f) : bend(bsdf.outward, facet, bsdf.eta);
    }
    if (diffuse) result.inward = cosineDirection(u);
    result.kind = diffuse ? kRayDiffuse : through ? kRayRefraction : kRayReflection;
    result.blur = diffuse ? 1.0f : alpha;
    if (sharp) {
        vec3 value = coat    ? vec3(coatFresnel(bsdf, cosine))
                     : glass ? bsdf.glass * (through ? bsdf.glassTint : vec3(1.0f))
                             : specularFresnel(bsdf, cosine);
        result.weight = value / max(coat ? chances.w : glass ? chances.z : chances.y, 1e-20f);
        result.density = 0.0f;
    } else {
        vec4 value = evaluateBsdf(bsdf, result.inward);
        bool kept = value.w > 0.0f && (through ? result.inward.z < 0.0f : result.inward.z > 0.0f);
        result.weight = kept ? vec3(value) / value.w : vec3(0.0f);
        result.density = value.w;
    }
    return result;
}
