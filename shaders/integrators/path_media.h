// What a medium does to a ray of the path integrator. This file follows path.h.

// A path ends after this many, so that the densest medium takes a bounded time. The count has 11 bits.
RW_CONST uint kMaxScatterings = 1024u;

// Such a ray shows a picture, which chance would speckle. It always reaches its surface, and may be scattered besides.
RW_FN bool splitsInMedium(RW_IN(Ray) ray) {
    return ray.seesBackground || describesSurface(ray.chain);
}

// Scattering counts once towards the depth, however often it happens between two surfaces.
RW_FN bool mayBeScattered(RW_IN(Ray) ray) {
    return (ray.depth < frame.depth || (ray.claim == kClaimAfterMedium && frame.depth > 2u)) &&
           ray.scatterings < kMaxScatterings;
}

// By throughput, so that the sum of a ray's channels never grows.
RW_FN float scatteringChance(RW_IN(Passage) passage) {
    return passage.scattered > 0.0f ? passage.scattered / (passage.scattered + channelSum(passage.throughput)) : 0.0f;
}

RW_FN vec3 throughputAtSurface(RW_IN(Ray) ray, RW_IN(Passage) passage, Sampler rng) {
    if (passage.scattered == 0.0f || splitsInMedium(ray) || !mayBeScattered(ray)) return passage.throughput;
    float chance = scatteringChance(passage);
    return get2D(rng, ray.id, kDimScattering).x < chance ? vec3(0.0f) : passage.throughput / (1.0f - chance);
}

RW_FN vec3 ambientInMedium(RW_IN(Passage) /*passage*/) {
    return vec3(0.0f);
}

RW_FN uint maxMediumLightSamples() {
    return lightSampleCount();
}

RW_FN uint mediumLightSampleCount(RW_IN(Ray) /*ray*/) {
    return lightSampleCount();
}

RW_FN ShadowRay mediumShadowRay(RW_IN(Ray) ray, RW_IN(Passage) passage, uint /*index*/, Sampler rng) {
    Volume volume = volumeOf(passage.keptMedia);
    uint id = childId(ray.id, kRayShadow);
    float group = get2D(rng, id, kDimLightKind).x;
    float chance = equiangularChance(passage, volume);
    Equiangular lamp = noEquiangular();
    MediumPoint point;
    point.position = middleOfStretch(passage, ray);
    LightSample source = noLight();
    // The same numbers pick a light twice: to aim at it, and then from the point. A loop compiles that once.
    for (uint pass = chance > 0.0f ? 0u : 1u; pass < 2u; ++pass) {
        if (pass == 1u) point = sampleMediumPoint(passage, ray, volume, lamp, get2D(rng, id, kDimDistance));
        source = sampleLight(point.position, vec4(0.0f, 0.0f, 0.0f, 1.0f), rng, id, group);
        if (pass == 0u) lamp = equiangularTowards(passage, ray, source, chance);
    }
    float phase = phaseFunction(volume.g, dot(ray.direction, source.direction));
    float misWeight = mayBeScattered(ray) ? powerHeuristic(source.pdf, phase) : 1.0f;
    vec3 light = clampFirefly(point.weight * source.light * (phase * misWeight), ray.depth);
    ShadowRay shadow = shadowFromMedium(passage, ray, point.position, source, light);
    aimThroughGlass(shadow, source, misWeight);
    return shadow;
}

// Returns whether the medium sends a ray on, and in `distance` from where.
RW_FN bool scatterInMedium(RW_INOUT(Ray) next, RW_INOUT(float) distance, RW_IN(Ray) ray, RW_IN(Passage) passage,
                           Sampler rng) {
    vec2 roulette = get2D(rng, ray.id, kDimScattering);
    float chance = scatteringChance(passage);
    if (roulette.x >= chance || !mayBeScattered(ray)) return false;
    Volume volume = volumeOf(passage.keptMedia);
    MediumPoint point = sampleMediumPoint(passage, ray, volume, noEquiangular(), get2D(rng, ray.id, kDimDistance));
    vec3 throughput = point.weight / chance;
    float survival = ray.depth > 1u ? min(2.0f * maxComponent(throughput), 1.0f) : 1.0f;
    distance = point.distance;
    next = ray;
    next.origin = point.position;
    next.direction = samplePhase(volume.g, ray.direction, get2D(rng, ray.id, kDimPhase));
    next.throughput = throughput / max(survival, 1e-20f);
    next.id = childId(ray.id, kRayDiffuse);
    next.kind = kRayDiffuse;
    next.depth = ray.claim == kClaimAfterMedium ? ray.depth : ray.depth + 1u;
    next.media = passage.keptMedia;
    next.coneWidth = ray.coneWidth + ray.coneSpread * point.distance;
    next.coneSpread = min(ray.coneSpread + 0.1f, 0.3f);
    next.tMin = 0.0f;
    next.seesBackground = false;
    next.chain = chainOfMedium(ray.chain);
    next.bsdfPdf = phaseFunction(volume.g, dot(ray.direction, next.direction));
    next.ambientWeight = 1.0f;
    next.claim = kClaimAfterMedium;
    next.scatterings = ray.scatterings + 1u;
    return roulette.y < survival && maxComponent(throughput) > 0.0f;
}
