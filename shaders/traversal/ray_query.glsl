// Traversal by VK_KHR_ray_query. Primitives keep the order in which they were packed.

layout(binding = kBindStructure) uniform accelerationStructureEXT structure;

uint primitiveNumber(int customIndex, int primitiveIndex) {
    bool analytic = !has.models || uint(customIndex) == kAnalyticStructure;
    return (analytic ? bvhRoots.firstPlane : instanceAt(uint(customIndex)).firstPrimitive) + uint(primitiveIndex);
}

void traverse(Query query, inout Hit hit) {
    bool culls = has.culling && query.cullsBackFaces;
    uint flags = (query.anyHit ? gl_RayFlagsTerminateOnFirstHitEXT : 0u) |
                 (has.cutouts ? gl_RayFlagsNoOpaqueEXT : culls ? 0u : gl_RayFlagsOpaqueEXT);
    rayQueryEXT rays;
    rayQueryInitializeEXT(rays, structure, flags, 0xffu, query.origin, query.tMin, query.direction, hit.distance);
    float closestShape = hit.distance;
    while (rayQueryProceedEXT(rays)) {
        if (!(has.culling || has.cutouts || RW_HAS_SHAPES)) continue;
        Primitive primitive = primitiveAt(primitiveNumber(rayQueryGetIntersectionInstanceCustomIndexEXT(rays, false),
                                                          rayQueryGetIntersectionPrimitiveIndexEXT(rays, false)));
        if (rayQueryGetIntersectionTypeEXT(rays, false) == gl_RayQueryCandidateIntersectionTriangleEXT) {
            vec3 direction = rayQueryGetIntersectionObjectRayDirectionEXT(rays, false);
            bool back = dot(direction, cross(primitive.b - primitive.a, primitive.c - primitive.a)) > 0.0;
            bool moved = rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT(rays, false) != 0u;
            Hit candidate = Hit(rayQueryGetIntersectionTEXT(rays, false), 0u,
                                moved ? uint(rayQueryGetIntersectionInstanceCustomIndexEXT(rays, false)) : kNone,
                                rayQueryGetIntersectionBarycentricsEXT(rays, false));
            bool culled = culls && back && flagged(primitive.tag, kSingleSided);
            if (!culled && passesAlphaTest(query, primitive, candidate)) rayQueryConfirmIntersectionEXT(rays);
            continue;
        }
        // A generated hit must be nearer than the one committed.
        if (rayQueryGetIntersectionTypeEXT(rays, true) != gl_RayQueryCommittedIntersectionNoneEXT) {
            closestShape = rayQueryGetIntersectionTEXT(rays, true);
        }
        float distance = intersectShape(primitive, query.origin, query.direction, query.tMin);
        if (distance < closestShape) rayQueryGenerateIntersectionEXT(rays, distance);
    }
    uint found = rayQueryGetIntersectionTypeEXT(rays, true);
    if (found == gl_RayQueryCommittedIntersectionNoneEXT) return;
    int customIndex = rayQueryGetIntersectionInstanceCustomIndexEXT(rays, true);
    hit.distance = rayQueryGetIntersectionTEXT(rays, true);
    hit.primitive = primitiveNumber(customIndex, rayQueryGetIntersectionPrimitiveIndexEXT(rays, true));
    // The binding table's offset is free, and says whether the instance is transformed.
    bool moved = rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT(rays, true) != 0u;
    hit.instance = moved ? uint(customIndex) : kNone;
    hit.barycentrics = vec2(0.0);
    if (found == gl_RayQueryCommittedIntersectionTriangleEXT) {
        hit.barycentrics = rayQueryGetIntersectionBarycentricsEXT(rays, true);
    }
}
