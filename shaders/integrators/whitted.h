// What one hit does in the Whitted integrator: its own light, each light's contribution, and the rays it sends on.
// The quirks of the classic formats, World::whittedRules, are all here.

RW_CONST bool kUsesPathTables = false;
RW_CONST bool kOneLightSample = false;

// With compounding mirrors, a mirror or a highlight this faint is dropped.
RW_CONST float kMinMirror = 0.01f;
// Lights have no size here, so a perfectly smooth surface would show no glint of them.
RW_CONST float kMinGlintAlpha = 0.02f;

struct Vertex {
    Scattering result;  // The reflection, a fan of diffuse rays, and the refraction.
    vec3 diffuse;
    vec3 ambient;  // What is added if a ray finds the surface open.
    vec3 litNormal;
    vec3 mirrored;  // The direction of a perfect reflection.
    Bsdf bsdf;
    Fork fork;
    RoughLobes lobes;
};

RW_FN bool mayScatter() {
    return has.mirrors || has.glass || has.alpha || has.indirectRays;
}

RW_FN uint maxWaitingRays(uint depth) {
    return depth * ((has.glass || has.alpha ? 1u : 0u) + (has.indirectRays ? 1u : 0u));
}

RW_FN Ray firstRay(Ray ray, uint /*sampleNumber*/) {
    return ray;
}

// Never from inside glass, nor for diffuse rays, which must agree with shadow rays.
RW_FN bool cullsBackFaces(RW_IN(Ray) ray) {
    return mayCull(ray);
}

RW_FN Shading shadeHit(RW_IN(MaterialRecord) material, RW_IN(Surface) surface, RW_IN(Ray) ray, float distance,
                       Sampler rng) {
    WaveValues waves;
    Shading shading = beginShading(material, surface, ray, distance, rng, waves);
    bool jitters = has.jitter && material.normalJitter > 0.0f;
    if (jitters) {
        vec4 u = getCube(rng, ray.id, kDimJitter);
        shading.normal = unitOr(shading.normal + vec3(u) * (u.w * material.normalJitter), shading.normal);
    }
    // Without a stack of media to keep in step, the perturbed normal alone decides the side.
    if ((jitters || hasBumpPattern(material)) && world.nestedMedia == 0u) {
        shading.entering = dot(shading.normal, ray.direction) < 0.0f;
    }
    finishShading(shading, material, surface, ray, distance, waves);
    return shading;
}

RW_FN bool failsAlphaTest(float alpha, Sampler /*rng*/, uint /*rayId*/, uint /*layer*/) {
    return alpha <= 0.0f;
}

RW_FN bool worthTracing(RW_IN(Ray) ray) {
    return ray.depth <= frame.depth && maxComponent(abs(ray.throughput)) >= frame.minWeight;
}

// The fractions of a ray that go on, and where.
struct Split {
    vec3 mirror;
    vec3 transmit;
    vec3 reflected;
    vec3 refracted;  // Zero past the critical angle.
    bool mirrors;    // A ray is sent even if its weight is 0, unless the minimum weight forbids it.
    float blur;
    vec3 sky;  // What is taken from the sky without a ray.
};

RW_FN Split splitClassic(RW_IN(MaterialRecord) material, RW_IN(Shading) shading, RW_IN(Ray) ray, vec2 iors) {
    vec3 normal = visibleNormal(shading.normal, ray.direction);
    float cosine = saturate(-dot(normal, ray.direction));
    bool clear = has.glass && maxComponent(material.transmit) > 0.0f;
    Split split;
    split.mirror = material.mirror * (1.0f + material.rimGain * fifthPower(1.0f - cosine));
    split.transmit = clear ? material.transmit : vec3(0.0f);
    split.reflected = ray.direction + 2.0f * cosine * normal;
    split.refracted = clear ? refractDirection(-ray.direction, normal, iors.y / iors.x) : ray.direction;
    split.mirrors = clear || maxComponent(material.mirror) > 0.0f;
    split.blur = 0.0f;
    split.sky = vec3(0.0f);
    if (flagged(world.whittedRules, kRuleCompoundingMirrors)) {
        bool faint = ray.mirrorProduct * maxComponent(material.mirror) <= kMinMirror;
        split.mirror *= faint ? 0.0f : ray.mirrorProduct;
        split.mirrors = !faint;
    }
    bool fresnel = flagged(material.flags, kSchlick | kExactFresnel);
    if (clear && dot(split.refracted, split.refracted) == 0.0f) {
        if (flagged(world.whittedRules, kRuleCriticalAngleSky)) {
            split.sky = split.transmit * skyRadiance(ray.direction, 0.0f);
        } else {
            split.mirror = fresnel ? vec3(1.0f) : split.mirror + split.transmit;
            split.mirrors = true;
        }
        split.transmit = vec3(0.0f);
    } else if (fresnel) {
        float f0 = f0FromIors(iors.x, iors.y);
        float fraction = flagged(material.flags, kSchlick) ? f0 + (1.0f - f0) * fifthPower(1.0f - cosine)
                                                           : fresnelExact(cosine, max(iors.y, 1e-6f) / iors.x);
        split.mirror *= fraction;
        split.transmit *= 1.0f - fraction;
    }
    return split;
}

// Smooth lobes send rays about one sampled microfacet; rough ones take the blurred sky, which costs no ray and no
// noise.
RW_FN Split splitPbr(RW_IN(Bsdf) bsdf, RW_IN(Shading) shading, RW_IN(Ray) ray, Sampler rng) {
    float traced = saturate((0.6f - shading.pbr.roughness) / 0.3f);
    float coatTraced = saturate((0.6f - shading.pbr.clearcoatRoughness) / 0.3f);
    vec3 up = vec3(0.0f, 0.0f, 1.0f);
    vec3 halfVector = bsdf.specular.alpha.x < kSmoothAlpha
                          ? up
                          : sampleGgxVndf(bsdf.wo, bsdf.specular.alpha, get2D(rng, ray.id, kDimDirection));
    float cosine = dot(bsdf.wo, halfVector);
    vec3 fresnel = has.glass ? glassFresnel(bsdf.glass, cosine) : vec3(0.0f);
    vec3 reflected = 2.0f * cosine * halfVector - bsdf.wo;
    reflected.z = abs(reflected.z);
    vec3 refracted =
        bsdf.glass.thin ? reflected * vec3(1.0f, 1.0f, -1.0f) : refractDirection(bsdf.wo, halfVector, bsdf.glass.eta);
    vec3 base = bsdf.specular.colorAlbedo + bsdf.glass.albedo * fresnel;
    vec3 delta = 2.0f * bsdf.wo.z * up - bsdf.wo;

    Split split;
    split.mirror = traced * base + coatTraced * bsdf.clearcoat.albedo;
    split.transmit = bsdf.glass.albedo * (1.0f - maxComponent(fresnel)) * bsdf.glass.tint;
    // One ray serves both layers; the coat's fraction of the samples looks along its own, sharper direction.
    bool byCoat = has.clearcoat &&
                  get2D(rng, ray.id, kDimLobe).x * maxComponent(split.mirror) < coatTraced * bsdf.clearcoat.albedo;
    split.reflected = bsdf.basis * (byCoat ? reflect(-bsdf.wo, bsdf.clearcoat.normal) : reflected);
    split.refracted = bsdf.glass.albedo > 0.0f && !bsdf.glass.indexMatched ? bsdf.basis * refracted : ray.direction;
    split.mirrors = maxComponent(split.mirror) > 0.0f;
    float alpha = bsdf.specular.alpha.y;
    split.blur = byCoat ? bsdf.clearcoat.alpha.x : alpha;
    vec3 lobeAxis = bsdf.basis * normalize(mix(delta, up, alpha));
    vec3 surroundings =
        mix(world.skyAmbient * sunlessSkyRadiance(lobeAxis, alpha), ambientLight(lobeAxis), shading.pbr.roughness);
    split.sky = (base + bsdf.clearcoat.albedo - split.mirror) * shading.occlusion * surroundings;
    return split;
}

RW_FN bool occludesAmbient() {
    return wants.occlusion && frame.occlusionReach > 0.0f;
}

RW_FN float weightOfChain(bool isSharpRay, RW_IN(Ray) ray) {
    float weight = maxComponent(abs(ray.throughput));
    return isSharpRay && weight >= kMinChainThroughput ? weight : 0.0f;
}

// Gives the hit's rays their chains. `covered` is the throughput of its own light.
RW_FN void forkRays(RW_INOUT(Vertex) vertex, RW_IN(Split) split, RW_IN(Shading) shading, vec3 covered) {
    bool blurs = split.blur > kSharpAlpha;
    bool blursRefraction = blurs && shading.alpha == 1.0f && !vertex.bsdf.glass.indexMatched;  // Only pbr blurs.
    vertex.lobes.diffuse = vertex.diffuse * shading.alpha;
    vertex.lobes.glossy =
        ((blurs ? split.mirror : vec3(0.0f)) + (blursRefraction ? split.transmit : vec3(0.0f))) * shading.alpha;
    vertex.lobes.alpha = split.blur;
    vertex.lobes.sharp = (split.mirror + split.transmit - 1.0f) * shading.alpha + 1.0f - vertex.lobes.glossy;
    float reflected = weightOfChain(vertex.result.hasFirst && !blurs, vertex.result.first);
    float refracted = weightOfChain(vertex.result.hasSecond && !blursRefraction, vertex.result.second);
    float rough = maxComponent(abs(covered) * (vertex.diffuse + vertex.lobes.glossy + shading.emission));
    vertex.fork = forkAt(vertex.result.first.chain, max(reflected, refracted), min(reflected, refracted), rough,
                         isGlossy(vertex.lobes));
    float stray = rough + (flagged(vertex.fork.weaker, kChainDescribes) ? 0.0f : min(reflected, refracted));
    vertex.fork.stronger = withStrayWeight(vertex.fork.stronger, vertex.result.first.chain, stray);
    bool mirrors = reflected > refracted;
    vertex.result.first.chain = blurs ? vertex.fork.glossy : mirrors ? vertex.fork.stronger : vertex.fork.weaker;
    vertex.result.second.chain = blursRefraction ? vertex.fork.glossy
                                 : mirrors       ? vertex.fork.weaker
                                                 : vertex.fork.stronger;
    vertex.result.fan.chain = vertex.fork.diffuse;
}

RW_FN Vertex vertexAt(RW_IN(MaterialRecord) material, RW_IN(Surface) surface, RW_IN(Shading) shading, RW_IN(Ray) ray,
                      float distance, Sampler rng) {
    Vertex vertex;
    // A pixel's first sample stays white, so that a moving picture shows no coloured noise.
    Boundary boundary = boundaryAt(material, surface, shading, ray, rng, rng.reversedSample != 0u);
    vertex.litNormal = flagged(material.flags, kFrontLit) && !shading.entering ? -shading.normal : shading.normal;
    vertex.mirrored = reflect(ray.direction, shading.normal);
    Split split;
    vec3 ambientColor;
    if (isPbr(material.flags)) {
        vertex.bsdf = makeBsdf(material, shading, ray.direction, boundary.iors, false);
        split = splitPbr(vertex.bsdf, shading, ray, rng);
        vertex.diffuse = vertex.bsdf.diffuse.color;
        if (has.sheen) vertex.diffuse += vertex.bsdf.sheen.colorAlbedo;
        ambientColor = vertex.diffuse;
        vertex.bsdf.specular.alpha = max(vertex.bsdf.specular.alpha, kMinGlintAlpha);
        vertex.bsdf.glass.alpha = vec2(vertex.bsdf.glass.indexMatched ? 0.0f : vertex.bsdf.specular.alpha.y);
        vertex.bsdf.clearcoat.alpha = max(vertex.bsdf.clearcoat.alpha, kMinGlintAlpha);
    } else {
        split = splitClassic(material, shading, ray, boundary.iors);
        vertex.diffuse = shading.color * material.diffuseWeight;
        ambientColor = shading.color * material.ambientWeight;
    }
    vertex.result.gathered = shading.emission + ambientColor * shading.occlusion * ambientLight(vertex.litNormal);
    if (has.diffuseTransmission && isPbr(material.flags)) {
        vertex.result.gathered +=
            vertex.bsdf.diffuseTransmission.color * shading.occlusion * ambientLight(-shading.normal);
    }
    if (occludesAmbient()) {
        vertex.ambient = flagged(material.flags, kUnlit) ? vec3(0.0f) : vertex.result.gathered - shading.emission;
        vertex.result.gathered = shading.emission;
    }
    if (has.pbr && flagged(material.flags, kUnlit)) vertex.result.gathered = shading.color;
    if (flagged(world.whittedRules, kRuleClampLocal)) vertex.result.gathered = min(vertex.result.gathered, vec3(1.0f));

    vec3 arriving = ray.throughput * transmittanceToHit(material, shading, ray, distance);
    // The classic tracers fog each surface's own light, so that glass and mirrors add fog to what they show.
    bool fogsSurfaces = flagged(world.whittedRules, kRuleFogOnEachSurface);
    float fog = fogsSurfaces ? fogAt(distanceFromEye(surface.position)) : 0.0f;
    vec3 fogged = arriving * (fogsSurfaces ? 0.0f : fogAlong(ray, distance, surface.position));
    if (has.fog) arriving -= fogged;
    vec3 covered = arriving * shading.alpha;
    vertex.result.directWeight = covered * (1.0f - fog);
    vertex.result.emitted =
        covered * (fog * world.fogColor + split.sky) + vertex.result.directWeight * vertex.result.gathered;
    if (has.fog) vertex.result.emitted += fogged * world.fogColor;
    vertex.result.caustic = vec3(0.0f);
    vertex.result.iors = boundary.iors;
    vec3 passedOn = flagged(world.whittedRules, kRuleFogCoversReflections) ? vertex.result.directWeight : covered;

    // A shading normal may send it under the surface. The classic tracers let their perturbed normals do so.
    if ((has.vertexNormals || has.normalMaps) && dot(split.reflected, shading.horizon) < 0.0f &&
        (isPbr(material.flags) || !(material.normalJitter > 0.0f || hasBumpPattern(material)))) {
        split.reflected = reflect(split.reflected, shading.horizon);
    }
    spawnRay(vertex.result.first, ray, surface, shading, distance, kRayReflection, split.reflected);
    vertex.result.first.throughput = passedOn * split.mirror;
    vertex.result.first.mirrorProduct = ray.mirrorProduct * maxComponent(material.mirror);
    vertex.result.first.coneSpread += 0.5f * split.blur;
    vertex.result.hasFirst = has.mirrors && split.mirrors && worthTracing(vertex.result.first);

    // The fraction that a blended surface does not cover travels with the transmitted ray.
    bool blocked = dot(split.refracted, split.refracted) == 0.0f;
    spawnRay(vertex.result.second, ray, surface, shading, distance, kRayRefraction,
             blocked ? ray.direction : split.refracted);
    vertex.result.second.throughput = (covered * split.transmit + (arriving - covered)) * boundary.refractedWeight;
    if (has.alpha && shading.alpha < 1.0f && material.medium == 0u) vertex.result.second.depth = ray.depth;
    vertex.result.second.media = boundary.mediaBeyond;
    if (split.refracted != ray.direction && shading.alpha == 1.0f)
        vertex.result.second.coneSpread += 0.25f * split.blur;
    bool transmits = shading.alpha < 1.0f || (!blocked && maxComponent(split.transmit) > 0.0f) ||
                     (!blocked && !isPbr(material.flags) && material.medium != 0u);
    vertex.result.hasSecond = (has.glass || has.alpha) && transmits && worthTracing(vertex.result.second);
    vertex.result.totalInternal = has.glass && blocked && ray.depth < frame.depth;

    vertex.result.fanCount = 0u;
    if (has.indirectRays && ray.diffuseRays > 0u) {
        spawnRay(vertex.result.fan, ray, surface, shading, distance, kRayDiffuse, shading.faceNormal);
        float count = float(int(ray.diffuseRays));
        vertex.result.fan.direction = shading.normal;
        vertex.result.fan.throughput =
            passedOn * vertex.diffuse / (flagged(world.whittedRules, kRuleIndirectSummed) ? 1.0f : count);
        vertex.result.fan.mirrorProduct = 1.0f / count;
        float next = (count * float(int(world.indirectNumerator)) + 0.5f) / float(int(world.indirectDenominator));
        vertex.result.fan.diffuseRays = uint(int(min(next, 255.0f)));
        vertex.result.fan.coneSpread += 0.25f;
        // The rays are dropped or kept together, so it is their sum that must weigh enough.
        float together = count * maxComponent(vertex.result.fan.throughput);
        if (together > 0.0f && together >= frame.minWeight && ray.depth < frame.depth) {
            vertex.result.fanCount = ray.diffuseRays;
        }
    }
    if (followsChains()) forkRays(vertex, split, shading, covered);
    return vertex;
}

// One of a hit's diffuse rays, from their common part, whose direction is the normal.
RW_FN Ray fanRay(RW_IN(Ray) stem, uint index, Sampler rng) {
    Ray ray = stem;
    ray.id = childId(stem.id, index);
    vec4 u = getCube(rng, ray.id, kDimDirection);
    if (flagged(world.whittedRules, kRuleIndirectSummed)) {
        vec3 direction = unitOr(vec3(u), stem.direction);
        float cosine = dot(direction, stem.direction);
        ray.direction = cosine < 0.0f ? -direction : direction;
        ray.throughput *= abs(cosine);
    } else {
        ray.direction = basisAround(stem.direction) * sampleCosineHemisphere(0.5f * vec2(u) + 0.5f);
    }
    return ray;
}

// The punctual lights, and after them one sample of the area lights, and one of the ambient light.
RW_FN uint lightSampleCount() {
    bool areaLights = has.areaLights && world.areaLightCount > 0u && flagged(world.whittedRules, kRuleEmittersLight);
    return (has.punctualLights ? world.punctualLightCount : 0u) + (areaLights ? 1u : 0u) +
           (occludesAmbient() ? 1u : 0u);
}

RW_FN bool isPunctual(uint index) {
    return has.punctualLights && (!has.areaLights || index < world.punctualLightCount);
}

// Any light sample but that of the ambient light.
RW_FN LightSample sampleLamp(uint index, vec3 position, Sampler rng, uint rayId) {
    LightSample source = noLight();
    if (isPunctual(index)) {
        source = samplePunctualLight(index, position, rng, rayId);
    } else if (has.areaLights) {
        source = sampleAreaLight(position, get2D(rng, rayId, kDimLightChoice), get2D(rng, rayId, kDimLightKind));
    }
    return source;
}

RW_FN vec3 classicHighlight(RW_IN(MaterialRecord) material, RW_IN(Shading) shading, RW_IN(Vertex) vertex,
                            RW_IN(Ray) ray, vec3 towardsLight) {
    float alignment = flagged(material.flags, kPhongLobe)
                          ? dot(vertex.mirrored, towardsLight)
                          : dot(vertex.litNormal, unitOr(towardsLight - ray.direction, vec3(0.0f)));
    if (alignment <= 0.0f) return vec3(0.0f);
    // Under 2^-16 it would cost a shadow ray and show nothing.
    float exponent = material.shininess * log2(min(alignment, 1.0f));
    vec3 highlight = exponent > -16.0f ? shading.highlight * exp2(exponent) : vec3(0.0f);
    if (!flagged(world.whittedRules, kRuleCompoundingMirrors)) return highlight;
    highlight *= ray.mirrorProduct;
    return maxComponent(highlight) > kMinMirror ? highlight : vec3(0.0f);
}

RW_FN ShadowRay shadowRayAt(RW_IN(MaterialRecord) material, RW_IN(Surface) surface, RW_IN(Shading) shading,
                            RW_IN(Vertex) vertex, RW_IN(Ray) ray, uint index, Sampler rng) {
    // Ambient occlusion (Zhukov, Iones and Kronin 1998). A ray of random length makes it fade with distance.
    if (occludesAmbient() && index + 1u == lightSampleCount()) {
        LightSample opening = noLight();
        opening.direction = basisAround(shading.horizon) * sampleCosineHemisphere(get2D(rng, ray.id, kDimOcclusion));
        opening.distance = frame.occlusionReach * world.size * get2D(rng, ray.id, kDimOcclusion + 1u).x;
        ShadowRay shadow = shadowTowards(surface, shading, opening, vertex.ambient);
        if (wants.signals) shadow.route = routeOf(vertex.fork.diffuse);
        return shadow;
    }
    bool punctual = isPunctual(index);
    LightSample source = sampleLamp(index, surface.position, rng, ray.id);
    float cosine = dot(vertex.litNormal, source.direction);
    // Mirrored rays already show area lights, so those get no highlight.
    vec3 response = vertex.diffuse * (max(cosine, 0.0f) / kPi);
    if (isPbr(material.flags)) {
        // Shadow rays are not bent, so glints on the inner faces of glass would be mere sparks.
        bool inGlass = has.glass && material.medium != 0u && !shading.entering;
        // A frosted sheet, such as a lampshade, spreads the light behind it.
        bool frosted = has.glass && vertex.bsdf.glass.thin && vertex.bsdf.glass.alpha.x > kMinGlintAlpha;
        bool reflects = dot(shading.horizon, source.direction) > 0.0f;
        if (!reflects) {
            response = has.diffuseTransmission ? vertex.bsdf.diffuseTransmission.color * (max(-cosine, 0.0f) / kPi)
                                               : vec3(0.0f);
        }
        if (punctual && !inGlass && (reflects || frosted)) {
            response = vec3(evaluateBsdf(vertex.bsdf, source.direction * vertex.bsdf.basis, reflects));
        }
    } else if (has.highlights && punctual && (cosine > 0.0f || flagged(material.flags, kWrapLobe))) {
        response += classicHighlight(material, shading, vertex, ray, source.centerDirection) * (1.0f / kPi);
    }
    ShadowRay shadow = shadowTowards(surface, shading, source, response * source.light);
    shadow.media = mediaOfShadow(ray, shading, vertex.result.second.media, source.direction);
    if (wants.signals) {
        bool soft = !punctual || (has.softLights && lightAt(index).radius > 0.0f);
        shadow.route =
            soft ? routeOfLight(vertex.fork, response, vertex.diffuse * (max(cosine, 0.0f) / kPi)) : routeOf(ray.chain);
    }
    // With no minimum weight, every light in front of the surface gets its ray.
    shadow.needed = shadow.needed || (frame.minWeight == 0.0f && cosine > 0.0f && punctual);
    return shadow;
}

RW_FN bool clampsDirectLight() {
    return flagged(world.whittedRules, kRuleClampLocal);
}

// `gathered` is the surface's own light so far: emitted, ambient and direct.
RW_FN vec3 addDirectLight(vec3 weight, RW_INOUT(vec3) gathered, vec3 light) {
    if (clampsDirectLight()) light = min(light, 1.0f - gathered);
    gathered += light;
    return weight * light;
}

RW_FN vec3 missRadiance(RW_IN(Ray) ray) {
    bool seesSun = !has.environmentMap || ray.kind == kRayEye;
    return ray.throughput *
           (seesSun ? skyRadiance(ray.direction, ray.coneSpread) : sunlessSkyRadiance(ray.direction, ray.coneSpread));
}

RW_FN float skyWeightOfFloor() {
    return saturate(world.skyAmbient);
}

#include "integrators/whitted_media.h"
