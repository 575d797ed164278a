// A material at a hit: its maps, its pattern and its normal.

RW_FN vec3 applyNormalMap(RW_IN(Surface) surface, vec3 tangentNormal) {
    vec3 normal = surface.normal;
    vec3 tangent = unitOr(surface.tangent - dot(surface.tangent, normal) * normal, vec3(0.0f));
    vec3 bitangent = cross(normal, tangent);
    if (dot(bitangent, surface.bitangent) < 0.0f) bitangent = -bitangent;
    return unitOr(tangentNormal.x * tangent + tangentNormal.y * bitangent + tangentNormal.z * normal, normal);
}

// Returns the normal in tangent space.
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
#define RW_APPLY_MAP(Role, parameter, texel) \
    if (role == kMap##Role) shading.pbr.parameter *= (texel);
        RW_PBR_MAPS(RW_APPLY_MAP)
        if (role == kMapOcclusion) shading.occlusion = 1.0f + map.strength * (value.x - 1.0f);
        if (++index >= material.mapCount) break;
    }
    return tangentNormal;
}

RW_FN bool isPbr(uint flags) {
    return has.pbr && (!has.classic || flagged(flags, kPbr));
}

// All but the pattern and the normal, which shadow rays do without. `tangentNormal` is as from applyMaps().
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
    shading.pbr = material.pbr;
    if (has.maps) tangentNormal = applyMaps(shading, material, surface, width);
    if (!has.alpha || !flagged(material.flags, kMasked | kBlended)) {
        shading.alpha = 1.0f;
    } else if (flagged(material.flags, kMasked)) {
        shading.alpha = shading.alpha >= material.alphaCutoff ? 1.0f : 0.0f;
    }
    return shading;
}

// In uv: between the short and the long axis of a slanted footprint; less, as antialiasing blurs too.
RW_FN float footprintWidth(RW_IN(Surface) surface, vec3 direction, float coneWidth) {
    return 0.7f * coneWidth * surface.uvPerUnit * inversesqrt(max(abs(dot(direction, surface.geometricNormal)), 1e-4f));
}

// Where patterns are looked up, so that a floor on the border between cells shows one of them.
RW_FN vec3 justInside(RW_IN(Surface) surface) {
    return surface.position - 4.0f * surface.errorBound * surface.geometricNormal;
}

RW_FN bool hasBumpPattern(RW_IN(MaterialRecord) material) {
    return has.patterns && material.pattern >= kPatternRipples;
}

// The normal is still the outward one, and the colour lacks its pattern: finishShading() follows.
RW_FN Shading beginShading(RW_IN(MaterialRecord) material, RW_IN(Surface) surface, RW_IN(Ray) ray, float distance,
                           Sampler rng, RW_INOUT(WaveValues) waves) {
    float facing = -dot(ray.direction, surface.geometricNormal);
    float width = footprintWidth(surface, ray.direction, ray.coneWidth + ray.coneSpread * distance);
    vec3 tangentNormal = vec3(0.0f, 0.0f, 1.0f);
    Shading shading = texturedShading(material, surface, width, tangentNormal);
    shading.faceNormal = facing >= 0.0f ? surface.geometricNormal : -surface.geometricNormal;
    // Vertex normals say which side is outside, whatever the order of the corners.
    shading.entering = dot(surface.normal, shading.faceNormal) >= 0.0f;

    if (has.normalMaps) shading.normal = applyNormalMap(surface, tangentNormal);
    waves = wavesFor(material, justInside(surface));
    if (hasBumpPattern(material)) {
        shading.normal = unitOr(shading.normal + patternBump(material, waves, rng, ray.id), shading.normal);
    }
    if (has.culling && flagged(surface.tag, kSingleSided) && facing < 0.0f) shading.emission = vec3(0.0f);
    return shading;
}

RW_FN void finishShading(RW_INOUT(Shading) shading, RW_IN(MaterialRecord) material, RW_IN(Surface) surface,
                         RW_IN(WaveValues) waves) {
    shading.normal = shading.entering ? shading.normal : -shading.normal;
    shading.color *=
        has.patterns ? patternedColor(material, waves, justInside(surface), shading.normal) : material.color;
}

// Leans a normal that faces away from the viewer until it is just visible.
RW_FN vec3 visibleNormal(vec3 normal, vec3 direction) {
    float cosine = -dot(normal, direction);
    return cosine >= 1e-3f ? normal : unitOr(normal - (1e-3f - cosine) * direction, -direction);
}
