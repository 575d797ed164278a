// What a medium does to a ray of the Whitted integrator: it dims the ray, and scatters light into it once. This file
// follows whitted.h.

// Light samples along a ray that shows the picture itself, and along any other. The lights share them.
RW_CONST uint kBeamSamples = 8u;
RW_CONST uint kMirroredBeamSamples = 2u;

RW_FN vec3 throughputAtSurface(RW_IN(Ray) /*ray*/, RW_IN(Passage) passage, Sampler /*rng*/) {
    return passage.throughput;
}

// Ambient light is unshadowed, in a medium as on a surface.
RW_FN vec3 ambientInMedium(RW_IN(Passage) passage) {
    if (passage.scattered == 0.0f) return vec3(0.0f);
    vec3 scattered = scatteredBy(volumeOf(passage.keptMedia), passage.keptThroughput, passage.keptLength);
    vec3 ambient = 0.5f * (ambientLight(vec3(0.57735f)) + ambientLight(vec3(-0.57735f)));
    return ambient * scattered * (passage.scattered / channelSum(scattered));
}

RW_FN uint lampCount() {
    return lightSampleCount() - (occludesAmbient() ? 1u : 0u);
}

RW_FN uint maxMediumLightSamples() {
    return kBeamSamples;
}

RW_FN uint mediumLightSampleCount(RW_IN(Ray) ray) {
    return lampCount() == 0u ? 0u : ray.seesBackground ? kBeamSamples : kMirroredBeamSamples;
}

RW_FN ShadowRay mediumShadowRay(RW_IN(Ray) ray, RW_IN(Passage) passage, uint index, Sampler rng) {
    Volume volume = volumeOf(passage.keptMedia);
    float lampsPerSample = float(int(lampCount())) / float(int(mediumLightSampleCount(ray)));
    // One stratified number picks the light, and what is left of it the point.
    vec2 u = get2D(rng, ray.id, kDimDistance);
    float place = (float(int(index)) + u.x) * lampsPerSample;
    uint light = min(uint(int(place)), lampCount() - 1u);
    u = vec2(min(place - float(int(light)), 0.999999f), fract(u.y + 0.618f * float(int(index))));
    uint id = childId(ray.id, kRayShadow + 256u * index);
    Equiangular lamp = noEquiangular();
    MediumPoint point;
    point.position = middleOfStretch(passage, ray);
    LightSample source = noLight();
    // The same numbers sample the light twice: to aim at it, and then from the point. A loop compiles that once.
    for (uint pass = 0u; pass < 2u; ++pass) {
        if (pass == 1u) point = sampleMediumPoint(passage, ray, volume, lamp, u);
        source = sampleLamp(light, point.position, rng, id);
        if (pass == 0u) lamp = equiangularTowards(passage, ray, source, equiangularChance(passage, volume));
    }
    float phase = phaseFunction(volume.g, dot(ray.direction, source.direction));
    return shadowFromMedium(passage, ray, point.position, source,
                            point.weight * source.light * (phase * lampsPerSample));
}

RW_FN bool scatterInMedium(RW_INOUT(Ray) /*next*/, RW_INOUT(float) /*distance*/, RW_IN(Ray) /*ray*/,
                           RW_IN(Passage) /*passage*/, Sampler /*rng*/) {
    return false;
}
