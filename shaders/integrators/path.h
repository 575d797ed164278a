// What one hit does in the path integrator: next-event estimation, combined with sampling the BSDF by the
// power heuristic (Veach 1997).

RW_CONST bool kUsesPathTables = true;
RW_CONST bool kOneLightSample = true;
RW_CONST uint kRouletteDepth = 3u;  // The first bounces carry most of the light, so roulette spares them.
// With a guide, a ray is sure to be traced if it is expected to bring the pixel's value over these.
RW_CONST float kBounceSurvivalGain = 2.0f;
RW_CONST float kShadowSurvivalGain = 1.5f;
RW_CONST float kMinSurvival = 0.25f;
// The 4 % that glass reflects inside is then traced for every third sample.
RW_CONST float kWeakerSurvivalGain = 8.0f;
// An expectation is a float's exponent and three more bits, less this: from 2^-16 to 2^16 times the guide's unit.
RW_CONST uint kExpectationBias = (127u - 16u) << 3;

struct Vertex {
    Scattering result;
    ShadowRay shadow;  // Its light is on its way to the eye.
    Fork fork;
    RoughLobes lobes;
};

RW_FN bool mayScatter() {
    return true;
}

// For the filters, a ray that describes a surface takes a sharp branch for sure, besides one of the rest by chance.
RW_FN bool splitsPaths() {
    return followsChains() && (has.mirrors || has.glass);
}

// One for each of the two chains, and those of a hit wait while a medium's ray is followed.
RW_FN uint maxWaitingRays(uint /*depth*/) {
    return (splitsPaths() ? 2u : 0u) + (has.volumes ? 2u : 0u);
}

// Each sample stands for less of its pixel than the last, down to a quarter of its width. A blend of texels is not
// lit as the texels are, so a picture that kept its first mip level would converge to the wrong light.
RW_FN Ray firstRay(Ray ray, uint sampleNumber) {
    float narrowing = max(inversesqrt(float(int(sampleNumber + 1u))), 0.25f);
    ray.coneWidth *= narrowing;
    ray.coneSpread *= narrowing;
    return ray;
}

// Only where light sampling, which a back face blocks, cannot disagree, and never from inside glass.
RW_FN bool cullsBackFaces(RW_IN(Ray) ray) {
    return mayCull(ray) && ray.bsdfPdf == 0.0f;
}

RW_FN Shading shadeHit(RW_IN(MaterialRecord) material, RW_IN(Surface) surface, RW_IN(Ray) ray, float distance,
                       Sampler rng) {
    WaveValues waves;
    Shading shading = beginShading(material, surface, ray, distance, rng, waves);
    finishShading(shading, material, surface, ray, distance, waves);
    return shading;
}

RW_FN bool failsAlphaTest(float alpha, Sampler rng, uint rayId, uint layer) {
    return alpha < 1.0f && get2D(rng, rayId + layer, kDimCoverage).x >= alpha;
}

RW_FN float powerHeuristic(float pdf, float otherPdf) {
    return pdf == 0.0f ? 1.0f : 1.0f / (1.0f + square(min(otherPdf / pdf, 1e15f)));
}

// `bounces` counts the surfaces between the light and the eye.
RW_FN vec3 clampFirefly(vec3 light, uint bounces) {
    float peak = maxComponent(light);
    return frame.fireflyClamp > 0.0f && bounces > 1u && peak > frame.fireflyClamp ? light * (frame.fireflyClamp / peak)
                                                                                  : light;
}

RW_FN vec3 missRadiance(RW_IN(Ray) ray) {
    float misWeight =
        has.environmentMap && ray.bsdfPdf > 0.0f ? powerHeuristic(ray.bsdfPdf, lightPdfOfMiss(ray)) : 1.0f;
    // Ambient light comes from all around, and is seen only by what it lights.
    vec3 ambient = vec3(world.ambientByAxis[0]) * (ray.bsdfPdf > 0.0f ? world.pathAmbient * ray.ambientWeight : 0.0f);
    vec3 sky = skyRadiance(ray.direction, 0.0f);
    if (isTaken(ray.claim)) sky *= 1.0f - sunFraction(ray.direction, sky);
    return clampFirefly(ray.throughput * max(sky * misWeight, ambient), ray.depth - 1u);
}

RW_FN float skyWeightOfFloor() {
    return 1.0f - 0.5f * world.pathAmbient;
}

// Russian roulette by expected contribution (Vorba and Krivanek 2016) needs the pixel's value, which the first cell of
// the guide on its path gives.
RW_FN uint expectationAt(RW_IN(Ray) ray, RW_IN(GuideCell) cell, vec3 throughput, float albedo) {
    if (!has.guide || ray.expectation != 0u || cell.row == 0u) return ray.expectation;
    float expected = maxComponent(throughput) * (cell.direct + albedo * cell.incident) / world.guideUnit;
    return uint(int(clamp(float(int(floatBitsToUint(expected) >> 20)) - float(kExpectationBias), 1.0f, 255.0f)));
}

RW_FN float survivalOf(float contribution, uint bits) {
    return clamp(contribution / (uintBitsToFloat((bits + kExpectationBias) << 20) * world.guideUnit), kMinSurvival,
                 1.0f);
}

// A classic material weighs ambient and direct light apart, and a path's throughput has only the second weight.
RW_FN float ambientWeightOf(RW_IN(MaterialRecord) material) {
    bool weighs = has.ambientWeights && !isPbr(material.flags) && material.diffuseWeight > 0.0f;
    return weighs ? max(material.ambientWeight / material.diffuseWeight, 0.0f) : 1.0f;
}

// A ray that was mirrored back from under the surface stands for the surroundings that a curved surface would see
// there. A lamp or a sun above the surface is no part of those, and has been counted already. Next-event estimation
// never makes such a ray, so its MIS weight drops what is concentrated and keeps what is broad: a source counts unless
// its pdf is well above that of the lobe, or of Lambert's at its peak.
RW_FN float pdfForMis(RW_IN(BsdfSample) scattered) {
    return scattered.crossesHorizon && scattered.pdf > 0.0f ? max(scattered.pdf, 1.0f / kPi) : scattered.pdf;
}

// A normal map stands for bumps on a surface, so a diffuse ray that it sends under that surface would meet the surface
// itself, and be scattered once more (as in Schussler et al. 2017). `direction` has been mirrored back already.
RW_FN vec3 secondBounceAlbedo(RW_IN(MaterialRecord) material, RW_IN(Surface) surface, RW_IN(Shading) shading,
                              vec3 direction) {
    float height = dot(reflect(direction, shading.horizon), surface.normal);
    if ((shading.entering ? height : -height) >= 0.0f) return vec3(1.0f);
    return clamp(shading.color * (isPbr(material.flags) ? 1.0f : material.diffuseWeight), 0.0f, 1.0f);
}

// One of the two rays of sharp lobes, as sampleBsdf() gives a delta lobe's.
RW_FN BsdfSample sharpSample(RW_IN(Bsdf) bsdf, RW_IN(SharpLobes) sharp, bool reflects) {
    BsdfSample result;
    vec3 wi = reflects ? sharp.reflected : sharp.refracted;
    result.crossesHorizon = (dot(wi, bsdf.horizon) > 0.0f) != reflects;
    result.wi = result.crossesHorizon ? reflect(wi, bsdf.horizon) : wi;
    result.weight = reflects ? sharp.reflectedWeight : sharp.refractedWeight;
    result.pdf = 0.0f;
    result.alpha = sharp.alpha;
    result.kind = reflects ? kRayReflection : kRayRefraction;
    result.reflects = reflects;
    return result;
}

// How a path splits at a hit. Without a split, it is the BSDF's sample alone that goes on.
struct PathSplit {
    bool splits;
    SharpLobes sharp;
    bool mirrors;        // The reflection is the stronger of the two sharp rays.
    float weakerChance;  // That the other one is taken in place of the BSDF's sample.
};

RW_FN PathSplit splitAt(RW_IN(Bsdf) bsdf, RW_IN(Ray) ray, vec3 throughput, Sampler rng) {
    PathSplit split;
    split.splits = false;
    split.weakerChance = 0.0f;
    if (!splitsPaths() || !flagged(ray.chain, kChainDescribes) || ray.depth >= frame.depth) return split;
    split.sharp = sharpLobesOf(bsdf, get2D(rng, ray.id, kDimJitter));
    split.mirrors = maxComponent(split.sharp.reflectedWeight) > maxComponent(split.sharp.refractedWeight);
    vec3 stronger = split.mirrors ? split.sharp.reflectedWeight : split.sharp.refractedWeight;
    split.splits = maxComponent(throughput * stronger) >= kMinChainThroughput;
    return split;
}

// Takes the sharp lobes out of `bsdf` if the path splits, and says which chains its rays have.
RW_FN void forkPath(RW_INOUT(Vertex) vertex, RW_INOUT(PathSplit) split, RW_INOUT(Bsdf) bsdf, RW_IN(Ray) ray) {
    float rough = split.splits ? removeSharpLobes(bsdf, split.sharp) : 1.0f;
    vertex.lobes = roughLobesOf(bsdf);
    vec2 weights = vec2(0.0f);
    if (split.splits) {
        weights = vec2(maxComponent(split.sharp.reflectedWeight), maxComponent(split.sharp.refractedWeight));
        if (!split.mirrors) weights = vec2(weights.y, weights.x);
        split.weakerChance = weights.y / max(weights.y + rough, 1e-30f);
        vertex.lobes.sharp = split.sharp.reflectedWeight + split.sharp.refractedWeight;
    }
    // A weaker ray that chance decides can describe nothing, but still keeps the hit from being the visible surface.
    bool isSure = rough == 0.0f || weights.y == 0.0f;
    bool describesAlone = !isSure && weights.x > rough;
    vertex.fork = forkAt(describesAlone ? ray.chain & ~kChainOwesReflected : ray.chain, weights.x,
                         isSure ? weights.y : 0.0f, rough, isGlossy(vertex.lobes));
    if (describesAlone) vertex.fork.stronger = ray.chain;
    if (!flagged(vertex.fork.stronger, kChainDescribes)) vertex.fork.stronger |= kChainNoisy;
    if (!flagged(vertex.fork.weaker, kChainDescribes)) vertex.fork.weaker |= kChainNoisy;
    float stray = rough + (flagged(vertex.fork.weaker, kChainDescribes) ? 0.0f : weights.y);
    vertex.fork.stronger = withStrayWeight(vertex.fork.stronger, ray.chain, stray * maxComponent(ray.throughput));
}

RW_FN uint claimOfRay(RW_IN(Ray) parent, RW_IN(MaterialRecord) material, RW_IN(Bsdf) bsdf, bool byCaster, bool isDelta,
                      bool reflects) {
    if (!has.focusing) return kClaimNone;
    return claimAfter(parent.claim, material, byCaster, isDelta || passesOn(material, bsdf, reflects), reflects);
}

// `throughput` has the sample's weight.
RW_FN void spawnPathRay(RW_INOUT(Ray) next, RW_IN(Ray) ray, RW_IN(MaterialRecord) material, RW_IN(Surface) surface,
                        RW_IN(Shading) shading, float distance, RW_IN(Boundary) boundary, RW_IN(BsdfSample) scattered,
                        vec3 direction, vec3 throughput) {
    spawnRay(next, ray, surface, shading, distance, scattered.kind, direction);
    next.id = childId(ray.id, 0u);  // The same for every lobe, so that a pixel's samples stay stratified.
    next.throughput = throughput;
    next.bsdfPdf = pdfForMis(scattered);
    next.ambientWeight = ambientWeightOf(material);
    // Rough lobes widen the ray's cone by less than their own width, since other samples cover the rest of the lobe.
    next.coneSpread += 0.1f * scattered.alpha;
    if (!scattered.reflects) next.media = boundary.mediaBeyond;
}

// Adds the stronger sharp ray to the vertex's own. The ray that goes on to a rough bounce of the visible surface comes
// last, so that the radiance cache may end the sample there.
RW_FN void addSharpRay(RW_INOUT(Scattering) result, RW_IN(Ray) sharp, bool comesFirst) {
    result.hasSecond = result.hasFirst;
    result.hasFirst = true;
    bool leads = comesFirst || !result.hasSecond;
    result.second = leads ? result.first : sharp;
    if (leads) result.first = sharp;
}

RW_FN Vertex vertexAt(RW_IN(MaterialRecord) material, RW_IN(Surface) surface, RW_IN(Shading) shading, RW_IN(Ray) ray,
                      float distance, Sampler rng) {
    Vertex vertex;
    vec3 throughput = ray.throughput * transmittanceToHit(material, shading, ray, distance);
    float fog = fogAlong(ray, distance, surface.position);
    vertex.result.emitted = throughput * fog * world.fogColor;
    throughput *= 1.0f - fog;

    bool sampled = has.areaLights && material.areaPdf > 0.0f && ray.bsdfPdf > 0.0f;
    float misWeight = sampled ? powerHeuristic(ray.bsdfPdf, lightPdfOfHit(material, surface, ray, distance)) : 1.0f;
    if (isTaken(ray.claim) && flagged(material.flags, kFocusedEmitter)) misWeight = 0.0f;
    vec3 emitted = flagged(material.flags, kUnlit) ? shading.color : shading.emission * misWeight;
    // A flat colour takes no light but the ambient, and would be black.
    if (!isPbr(material.flags) && material.diffuseWeight == 0.0f) {
        emitted += shading.color * material.ambientWeight * ambientLight(shading.normal);
    }
    vertex.result.emitted += clampFirefly(throughput * emitted, ray.depth - 1u);

    // Before the BSDF is made, so that the two do not need registers at once.
    vec2 roulette = get2D(rng, ray.id, kDimLightKind);

    GuideCell cell = guideCellAt(surface.position, shading.normal);
    bool usesExpectation = has.guide && cell.row != 0u && ray.expectation != 0u;
    float lightSurvival =
        usesExpectation ? survivalOf(kShadowSurvivalGain * maxComponent(throughput) * cell.directRms, ray.expectation)
                        : 1.0f;

    bool transmits = (has.glass && shading.pbr.transmission > 0.0f) ||
                     (has.diffuseTransmission && shading.pbr.diffuseTransmission > 0.0f);
    vec4 side = transmits ? vec4(0.0f, 0.0f, 0.0f, 1.0f) : vec4(shading.horizon, 0.0f);
    LightSample source = noLight();
    // The low bits of the bounce's roulette number serve as a second, nearly independent one.
    if (!has.guide || fract(4096.0f * roulette.y) < lightSurvival)
        source = sampleLight(surface.position, side, rng, ray.id, roulette.x);

    Boundary boundary = boundaryAt(material, surface, shading, ray, rng, true);
    Bsdf bsdf = makeBsdf(material, shading, ray.direction, boundary.iors, true);
    vertex.result.iors = boundary.iors;
    bool weighsRefraction = has.dispersion || has.contacts;
    bool last = ray.depth >= frame.depth;
    uint expected = expectationAt(ray, cell, throughput, bsdf.diffuse.albedo);

    // Sharp rays take the full light of all that they hit. Only light that no ray can hit is left for their lobes.
    PathSplit split = splitAt(bsdf, ray, throughput, rng);
    if (split.splits && source.pdf > 0.0f) removeSharpLobes(bsdf, split.sharp);

    vec3 wi = source.direction * bsdf.basis;
    vec4 response = evaluateBsdf(bsdf, wi, dot(wi, bsdf.horizon) > 0.0f);
    float lightMisWeight = last ? 1.0f : powerHeuristic(source.pdf, response.w);
    vec3 lit = throughput * vec3(response) * source.light * (lightMisWeight / lightSurvival);
    bool litFromFront = dot(wi, bsdf.horizon) > 0.0f;
    if (weighsRefraction && !litFromFront) lit *= boundary.refractedWeight;
    // A light sample has the claim that a ray in its direction would have.
    bool byCaster = isCaster(material, surface);
    uint lightClaim = claimOfRay(ray, material, bsdf, byCaster, false, litFromFront);
    if (isTaken(lightClaim)) lit *= 1.0f - source.focus;
    vertex.shadow = shadowTowards(surface, shading, source, clampFirefly(lit, ray.depth));
    aimThroughGlass(vertex.shadow, source, lightMisWeight);
    if (vertex.shadow.physical && lightClaim != kClaimAfterSurface) vertex.shadow.glassGain = 0.0f;
    vertex.shadow.stopsAtCasters = lightClaim != kClaimNone;
    vertex.shadow.media = mediaOfShadow(ray, shading, boundary.mediaBeyond, source.direction);
    if (followsChains()) {
        forkPath(vertex, split, bsdf, ray);
        vertex.shadow.route = routeOfLight(vertex.fork, vec3(response), vertex.lobes.diffuse * (abs(wi.z) / kPi));
    }
    vertex.result.caustic = vec3(0.0f);
    if (hasCasters()) {
        vec3 gathered = causticRadiance(material, surface, shading, bsdf, rng, ray.id);
        vertex.result.caustic = clampFirefly(throughput * gathered, ray.depth);
    }
    vec3 arriving = throughput;

    // The guide's fraction of one number, and not of a lobe's, keeps both techniques stratified.
    vec2 u = get2D(rng, ray.id, kDimDirection);
    float guided = has.guide && !last ? cell.fraction * bsdf.diffuse.albedo * bsdf.pmfPerAlbedo : 0.0f;
    vec3 given = vec3(0.0f);
    if (has.guide && u.x < guided) {
        given = sampleGuide(cell.row, vec2(u.x / guided, u.y)) * bsdf.basis;
    } else if (has.guide) {
        u.x = min((u.x - guided) / (1.0f - guided), 0.9999999f);
    }
    BsdfSample scattered = sampleBsdf(bsdf, get2D(rng, ray.id, kDimLobe), u, given);
    bool takesWeaker = split.splits && get2D(rng, ray.id, kDimJitter + 1u).x < split.weakerChance;
    if (takesWeaker) scattered = sharpSample(bsdf, split.sharp, !split.mirrors);
    vec3 direction = unitOr(bsdf.basis * scattered.wi, shading.faceNormal);
    throughput *= scattered.weight;
    if (split.splits) throughput /= takesWeaker ? split.weakerChance : 1.0f - split.weakerChance;
    if ((has.normalMaps || has.waves) && scattered.crossesHorizon && scattered.reflects &&
        scattered.kind == kRayDiffuse)
        throughput *= secondBounceAlbedo(material, surface, shading, direction);
    if (weighsRefraction && !scattered.reflects) throughput *= boundary.refractedWeight;
    // Clear glass and mirrors lose nothing, so roulette would only add noise to them.
    float survival = ray.depth >= kRouletteDepth ? min(maxComponent(throughput) * 2.0f, 1.0f) : 1.0f;

    if (usesExpectation)
        survival = survivalOf(kBounceSurvivalGain * maxComponent(throughput) * cell.incident, expected);
    uint chain = 0u;
    if (followsChains()) {
        chain = takesWeaker                     ? vertex.fork.weaker
                : scattered.kind == kRayDiffuse ? vertex.fork.diffuse
                                                : vertex.fork.glossy;
        if (vertex.fork.ends) survival = 1.0f;  // A dark surface's illumination would be mere fireflies.
        if (takesWeaker) survival = min(kWeakerSurvivalGain * maxComponent(throughput), 1.0f);
    }
    if (has.guide && guided > 0.0f && !takesWeaker) {
        bool guidable = scattered.pdf > 0.0f && scattered.reflects && !scattered.crossesHorizon;
        throughput /= 1.0f - guided + (guidable ? guided * guidePdf(cell.row, direction) / scattered.pdf : 0.0f);
    }

    bool describes = describesSurface(chain);
    if (describes) survival = 1.0f;
    spawnPathRay(vertex.result.first, ray, material, surface, shading, distance, boundary, scattered, direction,
                 throughput / max(survival, 1e-20f));
    vertex.result.first.expectation = expected;
    vertex.result.first.chain = chain;
    vertex.result.first.claim = claimOfRay(ray, material, bsdf, byCaster, scattered.pdf == 0.0f, scattered.reflects);
    vertex.result.hasFirst = !last && (describes || maxComponent(throughput) > 0.0f) && roulette.y < survival;
    vertex.result.hasSecond = false;
    if (split.splits) {
        BsdfSample stronger = sharpSample(bsdf, split.sharp, split.mirrors);
        Ray sharp;
        spawnPathRay(sharp, ray, material, surface, shading, distance, boundary, stronger,
                     unitOr(bsdf.basis * stronger.wi, shading.faceNormal),
                     arriving * stronger.weight * (stronger.reflects ? vec3(1.0f) : boundary.refractedWeight));
        sharp.id = childId(ray.id, 1u);
        sharp.expectation = expected;
        sharp.chain = vertex.fork.stronger;
        sharp.claim = claimOfRay(ray, material, bsdf, byCaster, true, stronger.reflects);
        addSharpRay(vertex.result, sharp, vertex.fork.ends);
    }
    vertex.result.fanCount = 0u;
    vertex.result.totalInternal = false;
    vertex.result.directWeight = vec3(1.0f);
    vertex.result.gathered = vec3(0.0f);
    return vertex;
}

RW_FN uint lightSampleCount() {
    return has.punctualLights || has.areaLights || has.environmentMap ? 1u : 0u;
}

RW_FN ShadowRay shadowRayAt(RW_IN(MaterialRecord) /*material*/, RW_IN(Surface) /*surface*/, RW_IN(Shading) /*shading*/,
                            RW_IN(Vertex) vertex, RW_IN(Ray) /*ray*/, uint /*index*/, Sampler /*rng*/) {
    return vertex.shadow;
}

RW_FN bool clampsDirectLight() {
    return false;
}

RW_FN vec3 addDirectLight(vec3 /*weight*/, RW_INOUT(vec3) /*gathered*/, vec3 light) {
    return light;
}

RW_FN Ray fanRay(RW_IN(Ray) stem, uint /*index*/, Sampler /*rng*/) {
    return stem;
}

#include "integrators/path_media.h"
