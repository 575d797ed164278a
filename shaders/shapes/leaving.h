// Where rays start that leave a surface.

// If so, it blocks every ray, and its material need not be fetched.
RW_FN bool isOpaque(uint tag) {
    return !flagged(tag | world.nonOpaqueMask, kNonOpaque);
}

// A ray that a smooth mesh's normals let go, and its facet barely or not at all, starts from the curved surface that
// the normals imply. The facets then cast no shadow at the terminator (after Hanika 2021).
RW_FN float terminatorOffsetOfRay(RW_IN(Shading) shading, vec3 direction) {
    if (!has.vertexNormals || dot(direction, shading.horizon) <= 0.0f) return 0.0f;
    return shading.terminatorOffset * saturate(2.0f - 40.0f * dot(direction, shading.faceNormal));
}

RW_FN vec3 offsetRayOrigin(RW_IN(Surface) surface, RW_IN(Shading) shading, vec3 direction) {
    float terminatorOffset = terminatorOffsetOfRay(shading, direction);
    bool returns = terminatorOffset > 0.0f || dot(direction, shading.faceNormal) >= 0.0f;
    return surface.position +
           (returns ? surface.errorBound + terminatorOffset : -surface.errorBound) * shading.faceNormal;
}

// The path integrator sets its own fields. The ray is filled in place, because a CPU stalls on copying a struct that
// was just written.
RW_FN void spawnRay(RW_INOUT(Ray) ray, RW_IN(Ray) parent, RW_IN(Surface) surface, RW_IN(Shading) shading,
                    float distance, uint kind, vec3 direction) {
    ray.origin = offsetRayOrigin(surface, shading, direction);
    ray.direction = direction;
    ray.throughput = parent.throughput;
    ray.id = childId(parent.id, kind);
    ray.kind = kind;
    ray.depth = parent.depth + 1u;
    ray.media = parent.media;
    ray.coneWidth = parent.coneWidth + parent.coneSpread * distance;
    ray.coneSpread = parent.coneSpread;
    ray.mirrorProduct = parent.mirrorProduct;
    ray.diffuseRays = parent.diffuseRays;
    ray.tMin = 0.0f;
    ray.chain = parent.chain;
    ray.claim = parent.claim;
    ray.scatterings = parent.scatterings;
    ray.seesBackground = parent.seesBackground && kind == kRayRefraction;
    // Started beyond the surface, it would miss a floor that the glass stands on.
    float cosine = -dot(direction, shading.faceNormal);
    if ((has.glass || has.alpha) && kind == kRayRefraction && cosine > 0.01f && !isOpaque(surface.tag)) {
        ray.origin = surface.position + surface.errorBound * shading.faceNormal;
        // Rounded up to the bits that trace/path_state.h keeps.
        ray.tMin = uintBitsToFloat((floatBitsToUint(2.0f * surface.errorBound / cosine) + 0xffffu) & 0xffff0000u);
    }
}
