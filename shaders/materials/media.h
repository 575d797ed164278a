// The glass that a ray travels in.

// Both sides of a surface, for a ray that arrives in `media`.
struct Boundary {
    vec2 iors;  // Before and after.
    uvec2 mediaBeyond;
    vec3 channelWeight;  // On refracted light, of which dispersion keeps one channel.
};

// KHR_materials_dispersion. A pixel's samples take the channels in turn, each with one wavelength of its band for all
// its hits. Light that is down to one channel keeps it. xyz: the weight. w: from -1 for red to 1 for blue.
RW_FN vec4 sampleWavelength(vec3 throughput, Sampler rng) {
    vec3 present =
        vec3(throughput.x > 0.0f ? 1.0f : 0.0f, throughput.y > 0.0f ? 1.0f : 0.0f, throughput.z > 0.0f ? 1.0f : 0.0f);
    uint turn = (reverseBits(rng.reversedSample) + (rng.pixelSeed >> 8)) % 3u;
    bool single = present.x + present.y + present.z == 1.0f;
    vec3 channel =
        single ? present : vec3(turn == 0u ? 1.0f : 0.0f, turn == 1u ? 1.0f : 0.0f, turn == 2u ? 1.0f : 0.0f);
    return vec4(channel * (single ? 1.0f : 3.0f), channel.z - channel.x + get2D(rng, 0u, kDimWavelength).x - 0.5f);
}

RW_FN Boundary boundaryAt(RW_IN(MaterialRecord) material, RW_IN(Shading) shading, RW_IN(Ray) ray, Sampler rng,
                          bool disperses) {
    uvec2 media = ray.media;
    bool solid = has.glass && material.medium != 0u;
    bool nested = world.nestedMedia != 0u;
    bool leaving = solid && !shading.entering;
    Boundary boundary;
    boundary.mediaBeyond = media;
    if (solid) {
        boundary.mediaBeyond = leaving ? popMedium(media) : pushMedium(nested ? media : uvec2(0u), material.medium);
    }
    float outside = mediumAt(has.glass && nested ? topMedium(leaving ? boundary.mediaBeyond : media) : 0u).ior;
    float ior = material.ior;
    boundary.channelWeight = vec3(1.0f);
    if (has.dispersion && disperses && material.dispersion > 0.0f) {
        vec4 wavelength = sampleWavelength(ray.throughput, rng);
        boundary.channelWeight = vec3(wavelength);
        ior = max(ior + material.dispersion * wavelength.w, 1.0f);
    }
    boundary.iors = leaving ? vec2(ior, outside) : vec2(outside, ior);
    return boundary;
}

// Beer's law.
RW_FN vec3 transmittance(uint medium, float distance) {
    if (!has.glass || medium == 0u) return vec3(1.0f);
    return exp(-mediumAt(medium).absorption * distance);
}
