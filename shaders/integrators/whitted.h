// What one hit does in the Whitted integrator: its own light, each light's share, and the rays it sends on.
// The back ends follow those rays, each in its own way.

// With compounding mirrors, a mirror or a highlight this faint is dropped.
RW_CONST float kMinMirror = 0.01f;
// Lights have no size here, so a perfectly smooth surface would show no glint of them.
RW_CONST float kMinGlintAlpha = 0.02f;

struct Bounce {
    vec3 throughput;  // Of the surface's own light, on its way to the eye.
    vec3 ownLight;    // Emitted and ambient.
    vec3 unshaded;    // Light that reaches the eye from here and is not the surface's own: fog and sky.
    vec3 diffuse;
    vec3 litNormal;
    vec3 mirrored;  // The direction of a perfect reflection.
    Boundary boundary;
    Bsdf bsdf;
    bool reflects;
    bool refracts;
    bool totalInternal;
    Ray reflection;
    Ray refraction;
    Ray indirect;  // See indirectRay().
    uint indirectCount;
};

RW_FN bool worthTracing(RW_IN(Ray) ray) {
    return ray.depth <= frame.depth && maxComponent(abs(ray.throughput)) >= frame.minWeight;
}

// The shares of a ray that go on, and where.
struct Split {
    vec3 mirror;
    vec3 transmit;
    vec3 reflected;
    vec3 refracted;  // Zero past the critical angle.
    bool mirrors;    // A ray is sent even if its weight is 0, unless the least weight forbids it.
    float blur;
    vec3 sky;  // What is taken from the sky without a ray.
};

RW_FN Split splitClassic(RW_IN(MaterialRecord) material, RW_IN(Shading) shading, RW_IN(Ray) ray, vec2 iors) {
    vec3 normal = visibleNormal(shading.normal, ray.direction);
    float cosine = saturate(-dot(normal, ray.direction));
    bool clear = has(kHasGlass) && maxComponent(material.transmit) > 0.0f;
    Split split;
    split.mirror = material.mirror * (1.0f + material.rimGain * fifthPower(1.0f - cosine));
    split.transmit = clear ? material.transmit : vec3(0.0f);
    split.reflected = ray.direction + 2.0f * cosine * normal;
    split.refracted = clear ? refractDirection(-ray.direction, normal, iors.y / iors.x) : ray.direction;
    split.mirrors = clear || maxComponent(material.mirror) > 0.0f;
    split.blur = 0.0f;
    split.sky = vec3(0.0f);
    if (flagged(world.rules, kRuleCompoundingMirrors)) {
        bool faint = ray.mirrorProduct * maxComponent(material.mirror) <= kMinMirror;
        split.mirror *= faint ? 0.0f : ray.mirrorProduct;
        split.mirrors = !faint;
    }
    bool fresnel = flagged(material.flags, kSchlick | kExactFresnel);
    if (clear && dot(split.refracted, split.refracted) == 0.0f) {
        if (flagged(world.rules, kRuleCriticalAngleSky)) {
            split.sky = split.transmit * skyRadiance(ray.direction, 0.0f);
        } else {
            split.mirror = fresnel ? vec3(1.0f) : split.mirror + split.transmit;
            split.mirrors = true;
        }
        split.transmit = vec3(0.0f);
    } else if (fresnel) {
        float f0 = f0FromIors(iors.x, iors.y);
        float share = flagged(material.flags, kSchlick) ? f0 + (1.0f - f0) * fifthPower(1.0f - cosine)
                                                        : fresnelExact(cosine, max(iors.y, 1e-6f) / iors.x);
        split.mirror *= share;
        split.transmit *= 1.0f - share;
    }
    return split;
}

// Smooth lobes send rays about one sampled microfacet; rough ones take the blurred sky, which costs no ray and no
// noise.
RW_FN Split splitPbr(RW_IN(Bsdf) bsdf, RW_IN(Shading) shading, RW_IN(Ray) ray, Sampler rng) {
    float traced = saturate((0.6f - shading.roughness) / 0.3f);
    float coatTraced = saturate((0.6f - shading.clearcoatRoughness) / 0.3f);
    vec3 up = vec3(0.0f, 0.0f, 1.0f);
    vec3 halfVector =
        bsdf.alpha < kSmoothAlpha ? up : sampleGgxVndf(bsdf.wo, bsdf.alpha, get2D(rng, ray.id, kDimDirection));
    float cosine = dot(bsdf.wo, halfVector);
    float fresnel = has(kHasGlass) ? fresnelExact(cosine, bsdf.eta) : 0.0f;
    vec3 reflected = 2.0f * cosine * halfVector - bsdf.wo;
    reflected.z = abs(reflected.z);
    vec3 refracted = bsdf.thin ? reflected * vec3(1.0f, 1.0f, -1.0f) : refractDirection(bsdf.wo, halfVector, bsdf.eta);
    vec3 base = bsdf.specularAlbedo + bsdf.glass * fresnel;
    vec3 delta = 2.0f * bsdf.wo.z * up - bsdf.wo;

    Split split;
    split.mirror = traced * base + coatTraced * bsdf.coatAlbedo;
    split.transmit = bsdf.glass * (1.0f - fresnel) * bsdf.glassTint;
    // One ray serves both layers; the coat's share of the samples looks along its own, sharper direction.
    bool byCoat = has(kHasClearcoat) &&
                  get2D(rng, ray.id, kDimLobe).x * maxComponent(split.mirror) < coatTraced * bsdf.coatAlbedo;
    split.reflected = bsdf.basis * (byCoat ? delta : reflected);
    split.refracted = bsdf.glass > 0.0f && !bsdf.indexMatched ? bsdf.basis * refracted : ray.direction;
    split.mirrors = maxComponent(split.mirror) > 0.0f;
    split.blur = byCoat ? bsdf.coatAlpha : bsdf.alpha;
    vec3 lobeAxis = bsdf.basis * normalize(mix(delta, up, bsdf.alpha));
    vec3 surroundings =
        mix(world.skyAmbient * skyRadiance(lobeAxis, bsdf.alpha), ambientLight(lobeAxis), shading.roughness);
    split.sky = (base + bsdf.coatAlbedo - split.mirror) * shading.occlusion * surroundings;
    return split;
}

RW_FN Bounce bounceAt(RW_IN(MaterialRecord) material, RW_IN(Surface) surface, RW_IN(Shading) shading, RW_IN(Ray) ray,
                      float distance, Sampler rng) {
    Bounce bounce;
    bounce.boundary = boundaryAt(material, shading, ray.media);
    bounce.litNormal = flagged(material.flags, kFrontLit) && !shading.entering ? -shading.normal : shading.normal;
    bounce.mirrored = reflect(ray.direction, shading.normal);
    Split split;
    vec3 ambientColor;
    if (isPbr(material.flags)) {
        bounce.bsdf = makeBsdf(material, shading, ray.direction, bounce.boundary.iors);
        split = splitPbr(bounce.bsdf, shading, ray, rng);
        bounce.diffuse = bounce.bsdf.diffuse;
        ambientColor = bounce.diffuse;
        bounce.bsdf.alpha = max(bounce.bsdf.alpha, kMinGlintAlpha);
        bounce.bsdf.coatAlpha = max(bounce.bsdf.coatAlpha, kMinGlintAlpha);
    } else {
        split = splitClassic(material, shading, ray, bounce.boundary.iors);
        bounce.diffuse = shading.color * material.diffuseWeight;
        ambientColor = shading.color * material.ambientWeight;
    }
    bounce.ownLight = shading.emission + ambientColor * shading.occlusion * ambientLight(bounce.litNormal);
    if (has(kHasPbr) && flagged(material.flags, kUnlit)) bounce.ownLight = shading.color;
    if (flagged(world.rules, kRuleClampLocal)) bounce.ownLight = min(bounce.ownLight, vec3(1.0f));

    vec3 arriving = ray.throughput * transmittance(topMedium(ray.media), distance);
    vec3 covered = arriving * shading.alpha;
    float fog = fogAmount(surface.position);
    bounce.throughput = covered * (1.0f - fog);
    bounce.unshaded = covered * (fog * world.fogColor + split.sky);
    vec3 passedOn = flagged(world.rules, kRuleFogCoversReflections) ? bounce.throughput : covered;

    bounce.reflection = childRay(ray, surface, distance, kRayReflection, split.reflected);
    bounce.reflection.throughput = passedOn * split.mirror;
    bounce.reflection.mirrorProduct = ray.mirrorProduct * maxComponent(material.mirror);
    bounce.reflection.coneSpread += 0.5f * split.blur;
    bounce.reflects = has(kHasMirrors) && split.mirrors && worthTracing(bounce.reflection);

    // The share that a blended surface does not cover travels with the transmitted ray.
    bool blocked = dot(split.refracted, split.refracted) == 0.0f;
    bounce.refraction = childRay(ray, surface, distance, kRayRefraction, blocked ? ray.direction : split.refracted);
    bounce.refraction.throughput = covered * split.transmit + (arriving - covered);
    bounce.refraction.media = bounce.boundary.mediaBeyond;
    if (split.refracted != ray.direction && shading.alpha == 1.0f) bounce.refraction.coneSpread += 0.25f * split.blur;
    bool transmits = shading.alpha < 1.0f || (!blocked && maxComponent(split.transmit) > 0.0f) ||
                     (!blocked && !isPbr(material.flags) && material.medium != 0u);
    bounce.refracts = has(kHasGlass | kHasAlpha) && transmits && worthTracing(bounce.refraction);
    bounce.totalInternal = has(kHasGlass) && blocked && ray.depth < frame.depth;

    bounce.indirectCount = 0u;
    bounce.indirect = childRay(ray, surface, distance, kRayDiffuse, shading.faceNormal);
    if (has(kHasIndirectRays) && ray.indirectCount > 0u) {
        float count = float(int(ray.indirectCount));
        bounce.indirect.direction = shading.normal;
        bounce.indirect.throughput =
            passedOn * bounce.diffuse / (flagged(world.rules, kRuleIndirectSummed) ? 1.0f : count);
        bounce.indirect.mirrorProduct = 1.0f / count;
        float next = (count * float(int(world.indirectNumerator)) + 0.5f) / float(int(world.indirectDenominator));
        bounce.indirect.indirectCount = uint(int(min(next, 255.0f)));
        bounce.indirect.coneSpread += 0.25f;
        // The rays are dropped or kept together, so it is their sum that must weigh enough.
        float together = count * maxComponent(bounce.indirect.throughput);
        if (together > 0.0f && together >= frame.minWeight && ray.depth < frame.depth) {
            bounce.indirectCount = ray.indirectCount;
        }
    }
    return bounce;
}

// One of a hit's diffuse rays, from their common part, whose direction is the normal.
RW_FN Ray indirectRay(RW_IN(Ray) stem, uint index, Sampler rng) {
    Ray ray = stem;
    ray.id = childId(stem.id, index);
    vec4 u = getCube(rng, ray.id, kDimDirection);
    if (flagged(world.rules, kRuleIndirectSummed)) {
        vec3 direction = unitOr(vec3(u), stem.direction);
        float cosine = dot(direction, stem.direction);
        ray.direction = cosine < 0.0f ? -direction : direction;
        ray.throughput *= abs(cosine);
    } else {
        ray.direction = basisAround(stem.direction) * sampleCosineHemisphere(0.5f * vec2(u) + 0.5f);
    }
    return ray;
}

// The scene's lights, and after them one sample of the area lights.
RW_FN uint whittedSourceCount() {
    bool emitters = has(kHasEmitters) && world.emitterCount > 0u && flagged(world.rules, kRuleEmittersLight);
    return (has(kHasLights) ? world.lightCount : 0u) + (emitters ? 1u : 0u);
}

RW_FN vec3 classicHighlight(RW_IN(MaterialRecord) material, RW_IN(Shading) shading, RW_IN(Bounce) bounce,
                            RW_IN(Ray) ray, vec3 towardsLight) {
    float alignment = flagged(material.flags, kPhongLobe)
                          ? dot(bounce.mirrored, towardsLight)
                          : dot(bounce.litNormal, unitOr(towardsLight - ray.direction, vec3(0.0f)));
    if (alignment <= 0.0f) return vec3(0.0f);
    // Under 2^-16 it would cost a shadow ray and show nothing.
    float exponent = material.shininess * log2(min(alignment, 1.0f));
    vec3 highlight = exponent > -16.0f ? shading.highlight * exp2(exponent) : vec3(0.0f);
    if (!flagged(world.rules, kRuleCompoundingMirrors)) return highlight;
    highlight *= ray.mirrorProduct;
    return maxComponent(highlight) > kMinMirror ? highlight : vec3(0.0f);
}

RW_FN ShadowRay whittedShadow(RW_IN(MaterialRecord) material, RW_IN(Surface) surface, RW_IN(Shading) shading,
                              RW_IN(Bounce) bounce, RW_IN(Ray) ray, uint index, Sampler rng) {
    bool isLight = has(kHasLights) && (!has(kHasEmitters) || index < world.lightCount);
    LightSample source = noLight();
    if (isLight) {
        source = sampleLight(index, surface.position, rng, ray.id);
    } else if (has(kHasEmitters)) {
        source =
            sampleEmitter(surface.position, get2D(rng, ray.id, kDimLightChoice), get2D(rng, ray.id, kDimLightKind));
    }
    float cosine = dot(bounce.litNormal, source.direction);
    // Mirrored rays already show area lights, so those get no highlight.
    vec3 response = bounce.diffuse * (max(cosine, 0.0f) / kPi);
    if (isPbr(material.flags)) {
        // Shadow rays are not bent, so glints on the inner faces of glass would be mere sparks.
        bool inGlass = has(kHasGlass) && material.medium != 0u && !shading.entering;
        // A frosted sheet, such as a lampshade, spreads the light behind it.
        bool frosted = has(kHasGlass) && bounce.bsdf.thin && bounce.bsdf.alpha > kMinGlintAlpha;
        if (isLight && !inGlass && (cosine > 0.0f || frosted)) {
            response = vec3(evaluateBsdf(bounce.bsdf, source.direction * bounce.bsdf.basis));
        }
        if (cosine * dot(shading.faceNormal, source.direction) <= 0.0f) response = vec3(0.0f);
    } else if (has(kHasHighlights) && isLight && (cosine > 0.0f || flagged(material.flags, kWrapLobe))) {
        response += classicHighlight(material, shading, bounce, ray, source.centerDirection) * (1.0f / kPi);
    }
    ShadowRay shadow = shadowTowards(surface, source, response * source.light);
    // With no least weight, every light in front of the surface gets its ray.
    shadow.needed = shadow.needed || (frame.minWeight == 0.0f && cosine > 0.0f && isLight);
    return shadow;
}

// The surface's own light after one more source.
RW_FN vec3 withSource(vec3 ownLight, vec3 light) {
    return flagged(world.rules, kRuleClampLocal) ? min(ownLight + light, vec3(1.0f)) : ownLight + light;
}

RW_FN vec3 whittedMiss(RW_IN(Ray) ray) {
    return ray.throughput * skyRadiance(ray.direction, ray.coneSpread);
}
