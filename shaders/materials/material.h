// A material at a hit: its pattern, its maps, and what it does to shadows and media.

RW_FN vec3 applyNormalMap(RW_IN(Surface) surface, vec3 tangentNormal) {
    vec3 normal = surface.normal;
    vec3 tangent = unitOr(surface.tangent - dot(surface.tangent, normal) * normal, vec3(0.0f));
    vec3 bitangent = cross(normal, tangent);
    if (dot(bitangent, surface.bitangent) < 0.0f) bitangent = -bitangent;
    return unitOr(tangentNormal.x * tangent + tangentNormal.y * bitangent + tangentNormal.z * normal, normal);
}

// Returns the lean of the normal in tangent space.
RW_FN vec3 applyMaps(RW_INOUT(Shading) shading, RW_IN(MaterialRecord) material, RW_IN(Surface) surface, float width) {
    vec3 tangentNormal = vec3(0.0f, 0.0f, 1.0f);
    if (material.mapCount == 0u) return tangentNormal;
    uint index = 0u;
    for (;;) {
        RW_REF(MapRecord) map = mapAt(material.firstMap + index);
        uint role = map.flags & kMapRoleMask;
        vec4 value = sampleMap(map, flagged(map.flags, kMapSecondUvs) ? surface.secondUv : surface.uv, width);
        vec3 rgb = vec3(value);
        if (role == kMapColor) shading.color *= rgb;
        if (role == kMapColor || role == kMapOpacity) shading.alpha *= value.w;
        if (role == kMapEmission) shading.emission *= rgb;
        if (role == kMapNormal || role == kMapBump) {
            vec3 stored = (rgb * 255.0f - 128.0f) * (1.0f / 127.0f);
            // A map that is turned or flipped leans along its own axes.
            vec2 right = vec2(map.vRow.y, map.vRow.x) / max(length(vec2(map.vRow)), 1e-20f);
            vec2 top = vec2(map.uRow.y, map.uRow.x) / max(length(vec2(map.uRow)), 1e-20f);
            float side = map.uRow.x * map.vRow.y < map.uRow.y * map.vRow.x ? -map.strength : map.strength;
            tangentNormal = vec3(side * (stored.x * right + stored.y * top), stored.z);
        }
        if (role == kMapHighlight) shading.highlight *= rgb;
        if (role == kMapMetalRoughness) {
            shading.metallic *= value.z;
            shading.roughness *= value.y;
        }
        if (role == kMapTransmission) shading.transmission *= value.x;
        if (role == kMapSpecular) shading.specular *= value.w;
        if (role == kMapSpecularColor) shading.f0 *= rgb;
        if (role == kMapClearcoat) shading.clearcoat *= value.x;
        if (role == kMapClearcoatRoughness) shading.clearcoatRoughness *= value.y;
        if (role == kMapOcclusion) shading.occlusion = 1.0f + map.strength * (value.x - 1.0f);
        if (++index >= material.mapCount) break;
    }
    return tangentNormal;
}

RW_FN bool isPbr(uint flags) {
    return has(kHasPbr) && (!has(kHasClassic) || flagged(flags, kPbr));
}

// All but the pattern and the normal, which shadow rays do without. `lean` is as from applyMaps().
RW_FN Shading texturedShading(RW_IN(MaterialRecord) material, RW_IN(Surface) surface, float width,
                              RW_INOUT(vec3) tangentNormal) {
    Shading shading;
    shading.flags = material.flags;
    shading.entering = true;
    shading.faceNormal = surface.geometricNormal;
    shading.normal = surface.normal;
    shading.color = vec3(surface.vertexColor);
    shading.emission = material.emission;
    shading.alpha = material.opacity * surface.vertexColor.w;
    shading.occlusion = 1.0f;
    shading.highlight = material.highlight;
    shading.metallic = material.metallic;
    shading.roughness = material.roughness;
    shading.transmission = material.transmission;
    shading.specular = material.specular;
    shading.f0 = material.f0;
    shading.clearcoat = material.clearcoat;
    shading.clearcoatRoughness = material.clearcoatRoughness;
    if (has(kHasMaps)) tangentNormal = applyMaps(shading, material, surface, width);
    if (!has(kHasAlpha) || !flagged(material.flags, kMasked | kBlended)) {
        shading.alpha = 1.0f;
    } else if (flagged(material.flags, kMasked)) {
        shading.alpha = shading.alpha >= material.alphaCutoff ? 1.0f : 0.0f;
    }
    return shading;
}

RW_FN Shading shadeHit(RW_IN(MaterialRecord) material, RW_IN(Surface) surface, RW_IN(Ray) ray, float distance,
                       Sampler rng) {
    float facing = -dot(ray.direction, surface.geometricNormal);
    // Between the short and the long axis of a slanted footprint; less, as antialiasing blurs too.
    float width =
        0.7f * (ray.coneWidth + ray.coneSpread * distance) * surface.uvPerUnit * inversesqrt(max(abs(facing), 1e-4f));
    vec3 tangentNormal = vec3(0.0f, 0.0f, 1.0f);
    Shading shading = texturedShading(material, surface, width, tangentNormal);
    shading.faceNormal = facing >= 0.0f ? surface.geometricNormal : -surface.geometricNormal;
    // Vertex normals say which side is outside, whatever the order of the corners.
    shading.entering = dot(surface.normal, shading.faceNormal) >= 0.0f;

    vec3 normal = has(kHasNormalMaps) ? applyNormalMap(surface, tangentNormal) : surface.normal;
    // Just under the surface, so that a floor on the border between cells shows one of them.
    vec3 inside = surface.position - 4.0f * surface.errorBound * surface.geometricNormal;
    WaveValues waves = wavesFor(material, inside);
    bool perturbed = false;
    if (has(kHasPatterns) && material.pattern >= kPatternRipples) {
        normal = unitOr(normal + patternBump(material, waves, rng, ray.id), normal);
        perturbed = true;
    }
    if (has(kHasJitter) && !wants(kWantsPaths) && material.normalJitter > 0.0f) {
        vec4 u = getCube(rng, ray.id, kDimJitter);
        normal = unitOr(normal + vec3(u) * (u.w * material.normalJitter), normal);
        perturbed = true;
    }
    // Without a stack of media to keep in step, the shaken normal alone decides the side.
    if (perturbed && !flagged(world.rules, kRuleNestedMedia) && !wants(kWantsPaths)) {
        shading.entering = dot(normal, ray.direction) < 0.0f;
    }
    shading.normal = shading.entering ? normal : -normal;
    shading.color *= has(kHasPatterns) ? patternedColor(material, waves, inside, shading.normal) : material.color;
    if (has(kHasCulling) && flagged(surface.tag, kSingleSided) && facing < 0.0f) shading.emission = vec3(0.0f);
    return shading;
}

// Leans a normal that faces away from the viewer until it is just visible.
RW_FN vec3 visibleNormal(vec3 normal, vec3 direction) {
    float cosine = -dot(normal, direction);
    return cosine >= 1e-3f ? normal : unitOr(normal - (1e-3f - cosine) * direction, -direction);
}

// Both sides of a surface, for a ray that arrives in `media`.
struct Boundary {
    vec2 iors;  // Before and after.
    uvec2 mediaBeyond;
};

RW_FN Boundary boundaryAt(RW_IN(MaterialRecord) material, RW_IN(Shading) shading, uvec2 media) {
    bool solid = has(kHasGlass) && material.medium != 0u;
    bool nested = flagged(world.rules, kRuleNestedMedia);
    bool leaving = solid && !shading.entering;
    Boundary boundary;
    boundary.mediaBeyond = media;
    if (solid) {
        boundary.mediaBeyond = leaving ? popMedium(media) : pushMedium(nested ? media : uvec2(0u), material.medium);
    }
    float outside = mediumAt(has(kHasGlass) && nested ? topMedium(leaving ? boundary.mediaBeyond : media) : 0u).ior;
    boundary.iors = leaving ? vec2(material.ior, outside) : vec2(outside, material.ior);
    return boundary;
}

// Beer's law.
RW_FN vec3 transmittance(uint medium, float distance) {
    if (!has(kHasGlass) || medium == 0u) return vec3(1.0f);
    return exp(-mediumAt(medium).absorption * distance);
}

RW_FN bool shadowsCanPass() {
    return has(kHasAlpha | kHasGlass | kHasShadowless);
}

// A sphere, cone or disc that casts no shadow. Scenes put one around a light, where every shadow ray meets it.
RW_FN bool castsNoShadow(RW_IN(Primitive) shape) {
    return flagged(materialAt(shape.material).flags, kShadowless);
}

// The path integrator finds emitters and the sky through glass by refraction, so for those glass is opaque.
RW_FN bool isPhysical(RW_IN(ShadowRay) shadow) {
    return wants(kWantsPaths) && shadow.source == kNone;
}

// What one surface lets through of a shadow ray that has come `travelled` since the surface before it.
RW_FN vec3 surfaceTransmittance(RW_IN(ShadowRay) shadow, RW_IN(Hit) hit, float travelled) {
    Surface surface = surfaceAt(shadow.origin, shadow.direction, hit);
    RW_REF(MaterialRecord) material = materialAt(surface.material);
    bool physical = isPhysical(shadow);
    if (has(kHasShadowless) && flagged(material.flags, kShadowless) && !physical) return vec3(1.0f);
    float alpha = 1.0f;
    vec3 tint = material.transmit;
    if (has(kHasAlpha) || (has(kHasPbr) && has(kHasGlass))) {
        vec3 tangentNormal = vec3(0.0f);
        Shading shading = texturedShading(material, surface, 0.0f, tangentNormal);
        alpha = shading.alpha;
        if (isPbr(material.flags)) {
            bool bends = wants(kWantsPaths) && material.medium != 0u;
            tint = material.color * shading.color * (1.0f - shading.f0) *
                   (bends ? 0.0f : shading.transmission * (1.0f - shading.metallic));
        }
    }
    if (physical || !has(kHasGlass)) tint = vec3(0.0f);
    if (dot(surface.geometricNormal, shadow.direction) > 0.0f) {
        bool counted = flagged(world.rules, kRuleShadowTintOnce) && surface.sphere.w > 0.0f &&
                       length(shadow.origin - vec3(surface.sphere)) > surface.sphere.w;
        tint = (counted ? vec3(1.0f) : tint) * transmittance(material.medium, travelled);
    }
    return mix(vec3(1.0f), tint, alpha);
}

// Under this, what is left of a shadow ray counts as nothing.
RW_CONST float kMinTransmittance = 1e-4f;
