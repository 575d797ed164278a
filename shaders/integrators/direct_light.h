// What every scheduler needs to know of light samples, whether a surface took them or the backdrop did. This file
// follows the integrator's.

// At any one hit or miss.
RW_FN uint maxLightSamples() {
    return max(lightSampleCount(), RW_BACKDROP_TAKES_LIGHT ? kFloorRays : 0u) +
           (has.volumes ? maxMediumLightSamples() : 0u);
}

// They come after those of the hit or the miss.
RW_FN uint lightSamplesOfPassage(RW_IN(Ray) ray, RW_IN(Passage) passage) {
    return has.volumes && passage.scattered > 0.0f ? mediumLightSampleCount(ray) : 0u;
}

// Makes a ray what it is at the end of its passage.
RW_FN void arrive(RW_INOUT(Ray) ray, RW_IN(Passage) passage, Sampler rng) {
    ray.throughput = throughputAtSurface(ray, passage, rng);
    ray.media = passage.media;
}

// For RayLog::scatteredAt.
RW_FN float scatteringDistance(RW_IN(Ray) ray, RW_IN(Passage) passage, Sampler rng) {
    Ray scattered;
    float distance = -1.0f;
    return has.volumes && scatterInMedium(scattered, distance, ray, passage, rng) ? distance : -1.0f;
}

// Adds the light that came along a shadow ray to its sample. Returns what the radiance gains.
RW_FN vec3 addShadowLight(RW_INOUT(vec3) transparency, RW_INOUT(vec3) gathered, bool ofBackdrop, bool ofMedium,
                          vec3 weight, vec3 light) {
    if (has.volumes && ofMedium) return light;
    if (!RW_BACKDROP_TAKES_LIGHT || !ofBackdrop) return addDirectLight(weight, gathered, light);
    if (!wants.transparency) return light;
    transparency += light;
    return vec3(0.0f);
}
