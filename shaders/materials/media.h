// The glass and the fog that a ray travels in.
//
// Bodies of glass may nest and overlap, so a ray keeps a list of all that it is inside, and only the first of them
// counts (Schmidt and Budge 2002). A face that does not change the first one has the same index on both sides, and the
// ray goes straight on. The list is four 16-bit indices of media, with the first in the lowest bits, and 0 for none.
// Fog is in the same list, but bends nothing; volumes/volume.h says how it mixes with the others.

RW_FN uvec4 unpackMedia(uvec2 media) {
    return uvec4(media.x & 0xffffu, media.x >> 16, media.y & 0xffffu, media.y >> 16);
}

RW_FN uvec2 packMedia(uint first, uint second, uint third, uint fourth) {
    return uvec2(first | (second << 16), third | (fourth << 16));
}

RW_FN bool isMediumBoundary(uint materialFlags) {
    return has.volumes && flagged(materialFlags, kMediumBoundary);
}

RW_FN bool isUnbent(uint medium) {
    return has.volumes && flagged(mediumAt(medium).flags, kMediumUnbent);
}

// The glass whose index of refraction counts, or 0.
RW_FN uint currentMedium(uvec2 media) {
    uvec4 list = unpackMedia(media);
    return !isUnbent(list.x)   ? list.x
           : !isUnbent(list.y) ? list.y
           : !isUnbent(list.z) ? list.z
           : !isUnbent(list.w) ? list.w
                               : 0u;
}

RW_FN bool holdsMedium(uvec2 media, uint medium) {
    uvec4 list = unpackMedia(media);
    return list.x == medium || list.y == medium || list.z == medium || list.w == medium;
}

// Whether a medium that the ray is already in keeps the space that it shares with one that the ray enters. Of equal
// priorities the smaller body wins, as ice does in a drink. Where that cannot be told, the one entered last wins, which
// is right for any body that lies wholly inside another.
RW_FN bool outranks(uint present, uint entered) {
    if (!has.mixedMedia || present == 0u) return false;
    RW_REF(Medium) inside = mediumAt(present);
    RW_REF(Medium) other = mediumAt(entered);
    return inside.priority > other.priority ||
           (inside.priority == other.priority && inside.maxVolume < other.minVolume);
}

// A full list forgets its last medium.
RW_FN uvec2 withMedium(uvec2 media, uint medium) {
    if (world.nestedMedia == 0u) return uvec2(medium, 0u);
    uvec4 list = unpackMedia(media);
    if (!outranks(list.x, medium)) return packMedia(medium, list.x, list.y, list.z);
    if (!outranks(list.y, medium)) return packMedia(list.x, medium, list.y, list.z);
    return outranks(list.z, medium) ? packMedia(list.x, list.y, list.z, medium)
                                    : packMedia(list.x, list.y, medium, list.z);
}

// A body may have several materials, so leaving a medium that is not in the list leaves the current one. That
// holds only among glasses.
RW_FN uvec2 withoutMedium(uvec2 media, uint medium) {
    uvec4 list = unpackMedia(media);
    if ((has.mixedMedia || has.volumes) && list.x != medium) {
        if (list.y == medium) return packMedia(list.x, list.z, list.w, 0u);
        if (list.z == medium) return packMedia(list.x, list.y, list.w, 0u);
        if (list.w == medium) return packMedia(list.x, list.y, list.z, 0u);
    }
    if (list.x != medium && (isUnbent(medium) || isUnbent(list.x))) return media;
    return packMedia(list.y, list.z, list.w, 0u);
}

RW_FN uvec2 mediaBeyondFace(uvec2 media, uint medium, bool entering) {
    return entering ? withMedium(media, medium) : withoutMedium(media, medium);
}

// A face is a material, and in the lowest bit whether the ray enters its body there.
RW_FN uint faceOf(RW_IN(Surface) surface, vec3 direction) {
    float side = dot(direction, surface.geometricNormal) <= 0.0f ? 1.0f : -1.0f;
    return (surface.material << 1) | (side * dot(surface.normal, surface.geometricNormal) >= 0.0f ? 1u : 0u);
}

RW_FN uint materialOfFace(uint face) {
    return face >> 1;
}

RW_FN bool entersAt(uint face) {
    return (face & 1u) != 0u;
}

// Both sides of a surface, for a ray that arrives in `media`.
struct Boundary {
    vec2 iors;  // Before and after.
    uvec2 mediaBeyond;
    vec3 refractedWeight;  // Dispersion keeps one channel, and a touching face adds its tint.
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

RW_FN Boundary boundaryAt(RW_IN(MaterialRecord) material, RW_IN(Surface) surface, RW_IN(Shading) shading,
                          RW_IN(Ray) ray, Sampler rng, bool disperses) {
    Boundary boundary;
    boundary.mediaBeyond = ray.media;
    boundary.refractedWeight = vec3(1.0f);
    float ior = material.ior;
    if (has.dispersion && disperses && material.dispersion > 0.0f) {
        vec4 wavelength = sampleWavelength(ray.throughput, rng);
        boundary.refractedWeight = vec3(wavelength);
        ior = max(ior + material.dispersion * wavelength.w, 1.0f);
    }
    bool solid = has.glass && material.medium != 0u;
    uint before = has.glass && world.nestedMedia != 0u ? currentMedium(ray.media) : 0u;
    if (!solid) {
        boundary.iors = vec2(mediumAt(before).ior, ior);
        return boundary;
    }
    bool unchanged = false;
    if (has.contacts && surface.touchingFace != kNone) {
        RW_REF(MaterialRecord) other = materialAt(materialOfFace(surface.touchingFace));
        boundary.mediaBeyond = mediaBeyondFace(ray.media, other.medium, entersAt(surface.touchingFace));
        boundary.refractedWeight *= isPbr(other.flags) ? clamp(other.color, 0.0f, 1.0f) : other.transmit;
        unchanged = other.medium == material.medium && entersAt(surface.touchingFace) != shading.entering;
    }
    boundary.mediaBeyond =
        unchanged ? ray.media : mediaBeyondFace(boundary.mediaBeyond, material.medium, shading.entering);
    // The ray may have started inside, or have come in through a hole.
    if (!shading.entering && (world.nestedMedia == 0u || !holdsMedium(ray.media, material.medium)))
        before = material.medium;
    uint after = currentMedium(boundary.mediaBeyond);
    boundary.iors = vec2(before == material.medium ? ior : mediumAt(before).ior,
                         after == material.medium ? ior : mediumAt(after).ior);
    return boundary;
}

// Beer's law.
RW_FN vec3 transmittance(uint medium, float distance) {
    if (!has.glass || medium == 0u) return vec3(1.0f);
    return exp(-mediumAt(medium).absorption * distance);
}

// Of the glass that a ray has come through to its hit. In a scene with volumes, its Passage has dimmed it already.
RW_FN vec3 transmittanceToHit(RW_IN(MaterialRecord) material, RW_IN(Shading) shading, RW_IN(Ray) ray, float distance) {
    if (has.volumes) return vec3(1.0f);
    // The eye rays of a parallel projection start all over the picture, and one that leaves a closed body has started
    // in it.
    bool startedInside = has.glass && ray.kind == kRayEye && flagged(frame.flags, kFrameParallel) &&
                         !shading.entering && ray.media.x == 0u && mediumAt(material.medium).maxVolume < kFar;
    return transmittance(startedInside ? material.medium : currentMedium(ray.media), distance);
}

// Whether a ray that does not stand for a light sample may pass the backs of single-sided triangles.
RW_FN bool mayCull(RW_IN(Ray) ray) {
    return !wants.backFaces && ray.kind != kRayDiffuse && currentMedium(ray.media) == 0u &&
           !(has.volumes && world.cullsNothing != 0u);
}
