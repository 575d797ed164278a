// What surfaces do to shadow rays.

#define RW_SHADOWS_CAN_PASS (has.alpha || has.glass || has.shadowless)

// Under this, what is left of a shadow ray counts as nothing.
RW_CONST float kMinTransmittance = 1e-4f;

// An analytic shape that casts no shadow. Scenes put one around a light, where every shadow ray meets it.
RW_FN bool castsNoShadow(RW_IN(Primitive) shape) {
    return flagged(materialAt(shape.material).flags, kShadowless);
}

// What one surface lets through.
RW_FN vec3 surfaceTransmittance(RW_IN(ShadowRay) shadow, RW_IN(MaterialRecord) material, RW_IN(Surface) surface) {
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
    if (shadow.physical || !has.glass) tint = vec3(0.0f);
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
};

RW_FN ShadowWalk beginShadowWalk(uint medium) {
    ShadowWalk walk;
    walk.passed = nothingSkipped();
    walk.media = uvec2(medium, 0u);
    walk.lastFace = kNone;
    return walk;
}

// Takes the walk past a hit. Returns what the way there and the surface let through.
RW_FN vec3 crossSurface(RW_INOUT(ShadowWalk) walk, RW_IN(ShadowRay) shadow, RW_IN(Hit) hit, RW_IN(Surface) surface) {
    RW_REF(MaterialRecord) material = materialAt(surface.material);
    vec3 tint = surfaceTransmittance(shadow, material, surface);
    bool solid = has.glass && material.medium != 0u;
    float travelled = hit.distance - walk.passed.distance;
    walk.passed = passedThrough(walk.passed, hit, tint == vec3(1.0f) || has.contacts);
    if (!has.glass) return tint;
    uint face = faceOf(surface, shadow.direction);
    if (face == walk.lastFace && travelled <= 0.0f) return vec3(1.0f);  // The neighbour at an edge.
    walk.lastFace = face;
    bool startedInside = solid && !entersAt(face) && !holdsMedium(walk.media, material.medium);
    tint *= transmittance(startedInside ? material.medium : currentMedium(walk.media), max(travelled, 0.0f));
    if (solid) walk.media = mediaBeyondFace(walk.media, material.medium, entersAt(face));
    return tint;
}

// What the last stretch lets through, up to a lamp that may lie inside glass. Light from afar comes from outside it.
RW_FN vec3 endShadowWalk(RW_IN(ShadowWalk) walk, RW_IN(ShadowRay) shadow) {
    if (!has.glass || world.nestedMedia == 0u || shadow.distance > 1e15f) return vec3(1.0f);
    return transmittance(currentMedium(walk.media), max(shadow.distance - walk.passed.distance, 0.0f));
}

// For ShadowRay::medium, of a shadow ray that leaves the hit of `ray`.
RW_FN uint mediumOfShadow(RW_IN(Ray) ray, RW_IN(Shading) shading, uvec2 mediaBeyond, vec3 direction) {
    if (!has.glass || world.nestedMedia == 0u) return 0u;
    uint medium = currentMedium(dot(direction, shading.faceNormal) >= 0.0f ? ray.media : mediaBeyond);
    return medium != 0u && maxComponent(mediumAt(medium).absorption) > 0.0f ? medium : 0u;
}

RW_FN ShadowRay shadowTowards(RW_IN(Surface) surface, RW_IN(Shading) shading, RW_IN(LightSample) source, vec3 light) {
    ShadowRay shadow;
    shadow.needed = maxComponent(abs(light)) > 0.0f;
    shadow.origin = offsetRayOrigin(surface, shading, source.direction);
    shadow.direction = source.direction;
    float distance = source.distance;
    float terminatorOffset = terminatorOffsetOfRay(shading, source.direction);
    if (terminatorOffset > 0.0f && distance < 1e15f) {
        vec3 towards = distance * source.direction - terminatorOffset * shading.faceNormal;
        distance = length(towards);
        shadow.direction = unitOr(towards, source.direction);
    }
    // A light set into a wall or a ceiling still shines.
    shadow.distance = distance * 0.99999f - 2.0f * surface.errorBound;
    shadow.light = light;
    shadow.source = source.source;
    shadow.physical = false;
    shadow.byFresnel = false;
    shadow.medium = 0u;
    shadow.route = 0u;
    shadow.ofBackdrop = false;
    return shadow;
}
