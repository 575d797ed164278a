// What is asked of a traversal, and what every traversal shares. The host defines ALPHA_IN_TRAVERSAL and
// LAYERED_SHADOWS.

struct Query {
    vec3 origin;
    float tMin;  // Exclusive.
    vec3 direction;
    float tMax;
    SkippedSurface passed;
    bool cullsBackFaces;
    bool anyHit;           // Any will do, not only the closest.
    bool skipsShadowless;  // Shapes that cast no shadow may be passed over.
};

Query queryAlong(vec3 origin, vec3 direction, float tMax) {
    vec2 range = wants.section ? sectionRange(origin, direction) : vec2(0.0, tMax);
    return Query(origin, range.x, direction, min(tMax, range.y), nothingSkipped(), false, false, false);
}

// Takes the search up again behind what the ray has gone through. `tMin` is the ray's own.
void resumeBehind(inout Query query, SkippedSurface passed, float tMin) {
    query.passed = SkippedSurface(max(passed.distance, tMin), passed.primitive);
    query.tMin = world.nonOpaqueMask != 0u ? query.passed.distance : justBefore(passed);
    if (wants.section) query.tMin = max(query.tMin, sectionRange(query.origin, query.direction).x);
}

// Hits on this primitive count from here on.
float startFor(Query query, uint tag, uint index) {
    if (!RW_SHADOWS_CAN_PASS) return query.tMin;
    // Holes that the alpha test finds during traversal are never passed afterwards.
    bool one = ((has.alpha && !ALPHA_IN_TRAVERSAL) || has.contacts) && query.passed.primitive != kNone;
    return (one ? index == query.passed.primitive : flagged(tag, kNonOpaque)) ? max(query.passed.distance, query.tMin)
                                                                              : query.tMin;
}

// Of this invocation: the nodes and primitives that it tested, its traversals, and the lanes of the subgroups that it
// led.
uint traversalSteps = 0u;
uint traversalCount = 0u;
uint traversalLanes = 0u;

void countLanes() {
    ++traversalCount;
    if (wants.lanes && subgroupElect()) traversalLanes += gl_SubgroupSize;
}

// False where a masked material cuts the triangle away. Whatever else a ray passes through is left to shading.
bool passesAlphaTest(Query query, Primitive triangle, Hit hit) {
    if (!ALPHA_IN_TRAVERSAL || !has.cutouts || isOpaque(triangle.tag)) return true;
    bool moved = has.instances && hit.instance != kNone;
    MaterialRecord material = materialAt(materialOf(triangle, moved ? hit.instance : triangle.tag >> kOwnerShift));
    if (!flagged(material.flags, kMasked)) return true;
    Surface surface;
    clearSurface(surface, triangle, vec3(0.0));
    describeTriangle(surface, triangle, hit.barycentrics);
    float alpha = material.opacity * surface.vertexColor.w;
    for (uint index = 0u; has.maps && index < material.mapCount; ++index) {
        MapRecord map = mapAt(material.firstMap + index);
        if ((map.flags & kMapRoleMask) != kMapOpacity) continue;
        alpha *= sampleMap(map, flagged(map.flags, kMapSecondUvs) ? surface.secondUv : surface.uv, 0.0).w;
    }
    return alpha >= material.alphaCutoff;
}

// Planes have no bounds, so no BVH holds them.
void intersectPlanes(Query query, inout Hit hit) {
    if (has.planes && world.planeCount > 0u) {
        uint index = 0u;
        for (;;) {
            Primitive plane = primitiveAt(bvhRoots.firstPlane + index);
            float start = startFor(query, plane.tag, bvhRoots.firstPlane + index);
            float distance = intersectPlane(plane.a, plane.b, query.origin, query.direction, start);
            if (distance < hit.distance) hit = Hit(distance, bvhRoots.firstPlane + index, kNone, vec2(0.0));
            if (++index >= world.planeCount) break;
        }
    }
}

// A ray that is no number would visit every node.
bool needsTraversal(Query query, Hit hit) {
    return isFinite(query.origin) && isFinite(query.direction) && query.tMax > query.tMin &&
           !(query.anyHit && hit.primitive != kNone);
}
