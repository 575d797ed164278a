// Any primitive: where a ray meets it, and its geometry there. Positions are put back onto the surface, so that their
// error depends on the shape's coordinates and not on how far the ray came.

#define RW_OR_HAS(Name, feature, number) || has.feature
#define RW_HAS_SHAPES (false RW_SHAPES(RW_OR_HAS))

RW_FN bool isTransformed(RW_IN(Primitive) shape) {
    return has.transformedShapes && flagged(shape.tag, kTransformed);
}

// kFar for a kind that is not in shapes/list.h.
RW_FN float intersectShape(RW_IN(Primitive) shape, vec3 origin, vec3 direction, float tMin) {
    uint kind = shape.tag & kKindMask;
    if (isTransformed(shape)) {
        Affine objectFromWorld = instanceAt(shape.extra).objectFromWorld;
        origin = applyToPoint(objectFromWorld, origin);
        direction = applyToVector(objectFromWorld, direction);
    }
    float distance = kFar;
#define RW_INTERSECT(Name, feature, number) \
    if (has.feature && kind == (number)) distance = intersect##Name(shape, origin, direction, tMin);
    RW_SHAPES(RW_INTERSECT)
    return distance;
}

RW_FN void clearSurface(RW_INOUT(Surface) surface, RW_IN(Primitive) primitive, vec3 point) {
    surface.position = point;
    surface.geometricNormal = vec3(0.0f, 0.0f, 1.0f);
    surface.normal = surface.geometricNormal;
    surface.errorBound = 0.0f;
    surface.uv = vec2(0.0f);
    surface.secondUv = vec2(0.0f);
    surface.tangent = vec3(0.0f);
    surface.bitangent = vec3(0.0f);
    surface.uvPerUnit = vec2(0.0f);
    surface.curvedHeight = 0.0f;
    surface.vertexColor = vec4(1.0f);
    surface.sphere = vec4(0.0f);
    surface.tag = primitive.tag;
    surface.instance = kNone;
    surface.material = primitive.material;
    surface.object = primitive.tag >> kOwnerShift;
    surface.touchingFace = kNone;
}

// In the primitive's own space. A triangle is given barycentrics, and any other shape a point.
RW_FN void describePrimitive(RW_INOUT(Surface) surface, RW_IN(Primitive) primitive, vec3 point, vec2 barycentrics) {
    clearSurface(surface, primitive, point);
    uint kind = primitive.tag & kKindMask;
    if (has.triangles && kind == kTriangle) {
        describeTriangle(surface, primitive, barycentrics);
    } else if (RW_HAS_SHAPES || has.planes || has.points) {
#define RW_DESCRIBE(Name, feature, number) \
    if (has.feature && kind == (number)) describe##Name(surface, primitive, point);
        RW_SHAPES(RW_DESCRIBE)
        RW_DESCRIBE(Plane, planes, kPlane)
        RW_DESCRIBE(Point, points, kPoint)
        surface.normal = surface.geometricNormal;
        surface.secondUv = surface.uv;
    }
    if (needsUvs() && (primitive.tag & (kAnalytic | kMirrored)) == (kAnalytic | kMirrored)) {
        // A plane's v starts at its point, and the other shapes' runs from 0 to 1.
        surface.uv.y = (kind == kPlane ? 0.0f : 1.0f) - surface.uv.y;
        surface.secondUv = surface.uv;
        surface.bitangent = -surface.bitangent;
    }
}

RW_FN void moveToWorld(RW_INOUT(Surface) surface, uint instanceIndex) {
    RW_REF(Instance) instance = instanceAt(instanceIndex);
    Affine toWorld = instance.worldFromObject;
    vec3 normal = applyTransposed(instance.objectFromWorld, surface.geometricNormal);
    float shrink = length(normal);
    vec3 reach = abs(surface.position);
    vec3 summed = vec3(dot(abs(toWorld.x), vec4(reach, 1.0f)), dot(abs(toWorld.y), vec4(reach, 1.0f)),
                       dot(abs(toWorld.z), vec4(reach, 1.0f)));
    surface.position = applyToPoint(toWorld, surface.position);
    surface.geometricNormal = normal / shrink;
    surface.errorBound = surface.errorBound / shrink + maxComponent(summed);
    surface.normal = normalize(applyTransposed(instance.objectFromWorld, surface.normal));
    surface.tangent = applyToVector(toWorld, surface.tangent);
    surface.bitangent = applyToVector(toWorld, surface.bitangent);
    surface.uvPerUnit *= shrink;
    surface.curvedHeight /= shrink;
    surface.sphere = vec4(0.0f);
    surface.instance = instanceIndex;
}

RW_FN uint materialOf(RW_IN(Primitive) primitive, uint instanceIndex) {
    if (!has.models || flagged(primitive.tag, kAnalytic)) return primitive.material;
    RW_REF(Instance) instance = instanceAt(instanceIndex);
    return wordAt(instance.firstSlot + instance.slotStride * primitive.material);
}

RW_FN Surface surfaceAt(RW_IN(Primitive) primitive, vec3 origin, vec3 direction, RW_IN(Hit) hit) {
    bool transformed = isTransformed(primitive);
    bool moved = transformed || (has.instances && hit.instance != kNone);
    uint instanceIndex = transformed ? primitive.extra : moved ? hit.instance : primitive.tag >> kOwnerShift;
    vec3 point = origin + hit.distance * direction;
    if (transformed || (moved && isPoint(primitive.tag)))
        point = applyToPoint(instanceAt(instanceIndex).objectFromWorld, point);
    Surface surface;
    describePrimitive(surface, primitive, point, hit.barycentrics);
    surface.material = materialOf(primitive, instanceIndex);
    if (has.models && !flagged(primitive.tag, kAnalytic)) surface.object = instanceAt(instanceIndex).object;
    if (moved) moveToWorld(surface, instanceIndex);
    surface.errorBound *= kRounding;
    return surface;
}

// `hit` must have found the primitive.
RW_FN HitRecord hitRecordOf(RW_IN(Primitive) primitive, vec3 origin, vec3 direction, RW_IN(Hit) hit) {
    HitRecord found;
    found.distance = hit.distance;
    bool analytic = flagged(primitive.tag, kAnalytic);
    bool moved = has.instances && hit.instance != kNone;
    found.instance = analytic ? kNone : moved ? hit.instance : primitive.tag >> kOwnerShift;
    found.barycentrics = analytic ? vec2(0.0f) : hit.barycentrics;
    found.index = primitive.extra;
    if ((RW_HAS_SHAPES || has.planes || has.points) && (analytic || isPoint(primitive.tag))) {
        Surface surface = surfaceAt(primitive, origin, direction, hit);
        found.normal = surface.geometricNormal;
        if (analytic) found.index = surface.object;
    } else {
        // Without surfaceAt(), whose vertex attributes are far away in memory.
        found.normal = unitOfAnySize(cross(primitive.b - primitive.a, primitive.c - primitive.a));
        if (moved) found.normal = normalize(applyTransposed(instanceAt(hit.instance).objectFromWorld, found.normal));
        if (analytic) found.index = primitive.tag >> kOwnerShift;
    }
    return found;
}
