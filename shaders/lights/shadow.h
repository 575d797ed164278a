// What surfaces do to shadow rays.

#define RW_SHADOWS_CAN_PASS (has.alpha || has.glass || has.shadowless)

// Under this, what is left of a shadow ray counts as nothing.
RW_CONST float kMinTransmittance = 1e-4f;

// An analytic shape that casts no shadow. Scenes put one around a light, where every shadow ray meets it.
RW_FN bool castsNoShadow(RW_IN(Primitive) shape) {
    return flagged(materialAt(shape.material).flags, kShadowless);
}

RW_FN bool passesGlass(RW_IN(ShadowRay) shadow, RW_IN(MaterialRecord) material, RW_IN(Surface) surface) {
    if (!has.focusing) return has.glass && !shadow.physical;
    bool isFocused = !shadow.physical || (shadow.glassGain > 0.0f && flagged(material.flags, kCaster | kPane));
    return has.glass && isFocused && !(shadow.stopsAtCasters && isCaster(material, surface));
}

// What one surface lets through. `gain` is on what comes through its glass, and is used up by that.
RW_FN vec3 surfaceTransmittance(RW_IN(ShadowRay) shadow, RW_IN(MaterialRecord) material, RW_IN(Surface) surface,
                                RW_INOUT(float) gain) {
    if (has.shadowless && flagged(material.flags, kShadowless) && !shadow.physical) return vec3(1.0f);
    float alpha = 1.0f;
    vec3 tint = material.transmit;
    if (has.alpha || (has.pbr && has.glass)) {
        Shading shading = texturedShading(material, surface, vec2(0.0f));
        alpha = shading.alpha;
        if (isPbr(material.flags)) {
            float reflected = min(maxComponent(shading.pbr.f0), 1.0f);
            // Exact for a flat pane. Other shapes pass the right amount of light, but do not focus it.
            if (shadow.byFresnel && material.medium != 0u)
                reflected =
                    fresnelExact(min(abs(dot(surface.normal, shadow.direction)), 1.0f), max(material.ior, 1.0f));
            tint = material.color * shading.color * (1.0f - shading.pbr.specular * reflected) *
                   (shading.pbr.transmission * (1.0f - shading.pbr.metallic));
        }
    }
    if (!passesGlass(shadow, material, surface)) tint = vec3(0.0f);
    if (has.focusing && alpha > 0.0f && maxComponent(tint) > 0.0f) {
        tint *= gain;
        gain = 1.0f;
    }
    if (dot(surface.geometricNormal, shadow.direction) > 0.0f) {
        bool counted = flagged(material.flags, kTintsShadowsOnce) && surface.sphere.w > 0.0f &&
                       length(shadow.origin - vec3(surface.sphere)) > surface.sphere.w;
        if (counted) tint = vec3(1.0f);
    }
    return mix(vec3(1.0f), tint, alpha);
}

// A shadow ray that goes from surface to surface, nearest first.
struct ShadowWalk {
    SkippedSurface passed;
    uvec2 media;
    uint lastFace;
    float glassGain;  // Until it has met glass.
};

RW_FN ShadowWalk beginShadowWalk(RW_IN(ShadowRay) shadow) {
    ShadowWalk walk;
    walk.passed = nothingSkipped();
    walk.media = shadow.media;
    walk.glassGain = shadow.glassGain;
    walk.lastFace = kNone;
    return walk;
}

// Takes the walk past a hit. Returns what the way there and the surface let through.
RW_FN vec3 crossSurface(RW_INOUT(ShadowWalk) walk, RW_IN(ShadowRay) shadow, RW_IN(Hit) hit, RW_IN(Surface) surface) {
    RW_REF(MaterialRecord) material = materialAt(surface.material);
    vec3 tint = surfaceTransmittance(shadow, material, surface, walk.glassGain);
    bool solid = has.glass && material.medium != 0u;
    float travelled = hit.distance - walk.passed.distance;
    walk.passed = passedThrough(walk.passed, hit, tint == vec3(1.0f) || has.contacts);
    if (!has.glass) return tint;
    uint face = faceOf(surface, shadow.direction);
    if (face == walk.lastFace && travelled <= 0.0f) return vec3(1.0f);  // The neighbour at an edge.
    walk.lastFace = face;
    bool startedInside =
        solid && !entersAt(face) && !holdsMedium(walk.media, material.medium) && !isMediumBoundary(material.flags);
    tint *= transmittanceOfMedia(startedInside ? uvec2(material.medium, 0u) : walk.media, max(travelled, 0.0f));
    if (!solid) return tint;
    uint before = currentMedium(walk.media);
    walk.media = mediaBeyondFace(walk.media, material.medium, entersAt(face));
    // Eye rays carry radiance over the square of the index, and so must the light that a medium scatters into them.
    if (has.volumes && shadow.ofMedium) tint *= square(mediumAt(currentMedium(walk.media)).ior / mediumAt(before).ior);
    return tint;
}

// What the last stretch lets through, up to a lamp that may lie in a medium. Light from afar comes from outside any
// that has an end.
RW_FN vec3 endShadowWalk(RW_IN(ShadowWalk) walk, RW_IN(ShadowRay) shadow) {
    if (!has.glass || world.nestedMedia == 0u) return vec3(1.0f);
    if (shadow.distance > 1e15f && !(has.volumes && volumeOf(walk.media).isEndless)) return vec3(1.0f);
    return transmittanceOfMedia(walk.media, clamp(shadow.distance - walk.passed.distance, 0.0f, 1e20f));
}

// For ShadowRay::media, of a shadow ray that leaves the hit of `ray`.
RW_FN uvec2 mediaOfShadow(RW_IN(Ray) ray, RW_IN(Shading) shading, uvec2 mediaBeyond, vec3 direction) {
    if (!has.glass || world.nestedMedia == 0u) return uvec2(0u);
    uvec2 media = dot(direction, shading.faceNormal) >= 0.0f ? ray.media : mediaBeyond;
    if (has.volumes) return media;
    uint medium = currentMedium(media);
    return uvec2(medium != 0u && maxComponent(mediumAt(medium).absorption) > 0.0f ? medium : 0u, 0u);
}

RW_FN ShadowRay shadowAlong(vec3 origin, RW_IN(LightSample) source, vec3 light) {
    ShadowRay shadow;
    shadow.needed = maxComponent(abs(light)) > 0.0f;
    shadow.origin = origin;
    shadow.direction = source.direction;
    shadow.distance = source.distance;
    shadow.light = light;
    shadow.source = source.source;
    shadow.physical = false;
    shadow.byFresnel = false;
    shadow.glassGain = 1.0f;
    shadow.stopsAtCasters = false;
    shadow.media = uvec2(0u);
    shadow.ofMedium = false;
    shadow.route = 0u;
    shadow.ofBackdrop = false;
    return shadow;
}

// For the path integrator, whose scattered rays leave focused light behind glass to the shadow ray. That part then
// comes through without the MIS weight, which the ray's light has.
RW_FN void aimThroughGlass(RW_INOUT(ShadowRay) shadow, RW_IN(LightSample) source, float misWeight) {
    shadow.physical = source.source == kNone;
    shadow.byFresnel = true;
    shadow.glassGain = source.focus / max(misWeight, 1e-20f);
}

RW_FN ShadowRay shadowTowards(RW_IN(Surface) surface, RW_IN(Shading) shading, RW_IN(LightSample) source, vec3 light) {
    ShadowRay shadow = shadowAlong(offsetRayOrigin(surface, shading, source.direction), source, light);
    float distance = source.distance;
    float terminatorOffset = terminatorOffsetOfRay(shading, source.direction);
    if (terminatorOffset > 0.0f && distance < 1e15f) {
        vec3 towards = distance * source.direction - terminatorOffset * shading.faceNormal;
        distance = length(towards);
        shadow.direction = unitOr(towards, source.direction);
    }
    // A light set into a wall or a ceiling still shines.
    shadow.distance = distance * 0.99999f - 2.0f * surface.errorBound;
    return shadow;
}
