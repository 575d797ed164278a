// A material at a hit: its maps, its pattern and its normal.

RW_FN mat3 tangentBasis(RW_IN(Surface) surface) {
    vec3 normal = surface.normal;
    vec3 tangent = unitOr(surface.tangent - dot(surface.tangent, normal) * normal, vec3(0.0f));
    vec3 bitangent = cross(normal, tangent);
    return mat3(tangent, dot(bitangent, surface.bitangent) < 0.0f ? -bitangent : bitangent, normal);
}

// In tangent space. A map that is turned or flipped leans along its own axes.
RW_FN vec3 normalOfTexel(RW_IN(MapRecord) map, vec3 texel) {
    vec3 stored = (texel * 255.0f - 128.0f) * (1.0f / 127.0f);
    vec2 right = vec2(map.vRow.y, map.vRow.x) / max(length(vec2(map.vRow)), 1e-20f);
    vec2 top = vec2(map.uRow.y, map.uRow.x) / max(length(vec2(map.uRow)), 1e-20f);
    float side = map.uRow.x * map.vRow.y < map.uRow.y * map.vRow.x ? -map.strength : map.strength;
    return vec3(side * (stored.x * right + stored.y * top), stored.z);
}

// `width` is the footprint in each set of uvs. A cut-out's alpha comes from an opacity map without mip levels, which
// pack/materials/materials.cpp adds: filtered, thin bars would fall under the cut-off and vanish.
RW_FN void applyMaps(RW_INOUT(Shading) shading, RW_IN(MaterialRecord) material, RW_IN(Surface) surface, vec2 width) {
    if (material.mapCount == 0u) return;
    uint index = 0u;
    for (;;) {
        RW_REF(MapRecord) map = mapAt(material.firstMap + index);
        uint role = map.flags & kMapRoleMask;
        bool second = has.vertexExtras && flagged(map.flags, kMapSecondUvs);
        vec4 value = sampleMap(map, second ? surface.secondUv : surface.uv, second ? width.y : width.x);
        vec3 rgb = vec3(value);
        if (role == kMapColor) shading.color *= rgb;
        if (role == kMapOpacity || (role == kMapColor && !flagged(material.flags, kMasked))) shading.alpha *= value.w;
        if (role == kMapEmission) shading.emission *= rgb;
        if (role == kMapNormal || role == kMapBump) shading.normal = normalOfTexel(map, rgb);
        if (has.clearcoat && role == kMapClearcoatNormal) shading.coatNormal = normalOfTexel(map, rgb);
        if (has.anisotropy && role == kMapAnisotropy) {
            vec2 axis = material.pbr.anisotropyAxis;
            shading.anisotropyAxis =
                vec3((2.0f * value.x - 1.0f) * axis + (2.0f * value.y - 1.0f) * vec2(-axis.y, axis.x), 0.0f);
        }
        if (role == kMapHighlight) shading.highlight *= rgb;
#define RW_APPLY_MAP(Role, feature, parameter, texel) \
    if (has.feature && role == kMap##Role) shading.pbr.parameter *= (texel);
        RW_PBR_MAPS(RW_APPLY_MAP)
        if (role == kMapOcclusion) shading.occlusion = 1.0f + map.strength * (value.x - 1.0f);
        if (++index >= material.mapCount) break;
    }
}

RW_FN bool isPbr(uint flags) {
    return has.pbr && (!has.classic || flagged(flags, kPbr));
}

// All that shadow rays and area lights need. The normals and the axis of anisotropy are left in tangent space.
RW_FN Shading texturedShading(RW_IN(MaterialRecord) material, RW_IN(Surface) surface, vec2 width) {
    Shading shading;
    shading.flags = material.flags;
    shading.entering = true;
    shading.faceNormal = surface.geometricNormal;
    shading.normal = vec3(0.0f, 0.0f, 1.0f);
    shading.coatNormal = shading.normal;
    shading.anisotropyAxis = vec3(material.pbr.anisotropyAxis, 0.0f);
    shading.horizon = surface.geometricNormal;
    shading.terminatorOffset = 0.0f;
    shading.color = vec3(surface.vertexColor);
    shading.emission = material.emission;
    shading.alpha = material.opacity * surface.vertexColor.w;
    shading.occlusion = 1.0f;
    shading.highlight = material.highlight;
    shading.pbr = material.pbr;
    if (has.maps) applyMaps(shading, material, surface, width);
    if (!has.alpha || !flagged(material.flags, kMasked | kBlended)) {
        shading.alpha = 1.0f;
    } else if (flagged(material.flags, kMasked)) {
        shading.alpha = shading.alpha >= material.alphaCutoff ? 1.0f : 0.0f;
    }
    return shading;
}

// In uv: between the short and the long axis of a slanted footprint; less, as antialiasing blurs too.
RW_FN vec2 footprintWidth(RW_IN(Surface) surface, vec3 direction, float coneWidth) {
    return 0.7f * coneWidth * surface.uvPerUnit * inversesqrt(max(abs(dot(direction, surface.geometricNormal)), 1e-4f));
}

// Where patterns are looked up, so that a floor on the border between cells shows one of them.
RW_FN vec3 justInside(RW_IN(Surface) surface) {
    return surface.position - 4.0f * surface.errorBound * surface.geometricNormal;
}

RW_FN bool hasBumpPattern(RW_IN(MaterialRecord) material) {
    return has.patterns && material.pattern >= kPatternRipples;
}

// What a clear coat lets out of the light that is emitted under it.
RW_FN vec3 emissionThroughCoat(RW_IN(Shading) shading, float cosine) {
    return has.clearcoat ? shading.emission * (1.0f - shading.pbr.clearcoat * coatFresnel(abs(cosine)))
                         : shading.emission;
}

// Light leaves a convex, smooth mesh from its curved surface, unless some of it goes through.
RW_FN void findHorizon(RW_INOUT(Shading) shading, RW_IN(Surface) surface, float facing) {
    shading.horizon = shading.faceNormal;
    if (!has.vertexNormals) return;
    bool transmits = (has.glass && shading.pbr.transmission > 0.0f) ||
                     (has.diffuseTransmission && shading.pbr.diffuseTransmission > 0.0f);
    shading.terminatorOffset =
        transmits ? 0.0f : max(facing >= 0.0f ? surface.curvedHeight : -surface.curvedHeight, 0.0f);
    if (shading.terminatorOffset > 0.0f) shading.horizon = shading.entering ? surface.normal : -surface.normal;
}

// The extent of a ray's footprint along each axis, as far as patterns are averaged over it.
RW_FN vec3 patternFootprint(RW_IN(Surface) surface, RW_IN(Ray) ray, float distance) {
    vec3 normal = surface.geometricNormal;
    float cosine = dot(ray.direction, normal);
    vec3 slant = ray.direction / (cosine < 0.0f ? min(cosine, -1e-4f) : max(cosine, 1e-4f));
    vec3 stretch =
        vec3(length(vec3(1.0f, 0.0f, 0.0f) - slant.x * normal), length(vec3(0.0f, 1.0f, 0.0f) - slant.y * normal),
             length(vec3(0.0f, 0.0f, 1.0f) - slant.z * normal));
    return world.patternBlur * (ray.coneWidth + ray.coneSpread * distance) * stretch;
}

// The normal is still the outward one, and the colour lacks its pattern: finishShading() follows.
RW_FN Shading beginShading(RW_IN(MaterialRecord) material, RW_IN(Surface) surface, RW_IN(Ray) ray, float distance,
                           Sampler rng, RW_INOUT(WaveValues) waves) {
    float facing = -dot(ray.direction, surface.geometricNormal);
    vec2 width = footprintWidth(surface, ray.direction, ray.coneWidth + ray.coneSpread * distance);
    Shading shading = texturedShading(material, surface, width);
    if (has.alpha && flagged(material.flags, kUnseen) && ray.kind == kRayEye) shading.alpha = 0.0f;
    // A ray that went partly through a decal would step over the glass under it, so chance decides.
    if (has.alpha && has.contacts && surface.touchingFace != kNone && material.medium == 0u)
        shading.alpha = get2D(rng, ray.id, kDimCoverage).y < shading.alpha ? 1.0f : 0.0f;
    shading.faceNormal = facing >= 0.0f ? surface.geometricNormal : -surface.geometricNormal;
    // Vertex normals say which side is outside, whatever the order of the corners.
    shading.entering = dot(surface.normal, shading.faceNormal) >= 0.0f;

    findHorizon(shading, surface, facing);

    if (has.normalMaps || has.anisotropy) {
        mat3 basis = tangentBasis(surface);
        shading.normal = unitOr(basis * shading.normal, surface.normal);
        if (has.clearcoat) shading.coatNormal = unitOr(basis * shading.coatNormal, surface.normal);
        if (has.anisotropy) shading.anisotropyAxis = basis * shading.anisotropyAxis;
    } else {
        shading.normal = surface.normal;
    }
    waves = wavesFor(material, justInside(surface));
    if (hasBumpPattern(material)) {
        shading.normal = unitOr(shading.normal + patternBump(material, waves, rng, ray.id), shading.normal);
        shading.coatNormal = shading.normal;
    }
    shading.emission = emissionThroughCoat(shading, facing);
    bool oneSided = flagged(material.flags, kEmitsFromFront) || (has.culling && flagged(surface.tag, kSingleSided));
    if (oneSided && facing < 0.0f) shading.emission = vec3(0.0f);
    return shading;
}

RW_FN void finishShading(RW_INOUT(Shading) shading, RW_IN(MaterialRecord) material, RW_IN(Surface) surface,
                         RW_IN(Ray) ray, float distance, RW_IN(WaveValues) waves) {
    shading.normal = shading.entering ? shading.normal : -shading.normal;
    shading.coatNormal = shading.entering ? shading.coatNormal : -shading.coatNormal;
    shading.color *= has.patterns && material.pattern != 0u
                         ? patternedColor(material, waves, justInside(surface),
                                          patternFootprint(surface, ray, distance), shading.normal)
                         : material.color;
}

// Leans a normal that faces away from the viewer until it is just visible.
RW_FN vec3 visibleNormal(vec3 normal, vec3 direction) {
    float cosine = -dot(normal, direction);
    return cosine >= 1e-3f ? normal : unitOr(normal - (1e-3f - cosine) * direction, -direction);
}
