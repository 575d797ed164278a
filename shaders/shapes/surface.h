// The geometry at a hit. Positions are put back onto the surface, so that their error depends on the shape's
// coordinates and not on how far the ray came.

// Relative to the coordinates that enter a hit and the next ray's test: eight units in the last place.
RW_CONST float kRounding = 1.0f / 1048576.0f;

RW_FN vec3 blend(vec3 a, vec3 b, vec3 c, vec2 barycentrics) {
    return a + barycentrics.x * (b - a) + barycentrics.y * (c - a);
}

RW_FN vec2 floatPair(uint x, uint y) {
    return vec2(uintBitsToFloat(x), uintBitsToFloat(y));
}

// Rows: normals; uv of a and b; uv of c and second uv of a; second uv of b and c; colours; tangents.
RW_FN uint firstUvRow(RW_IN(Primitive) triangle) {
    return triangle.extra + (flagged(triangle.tag, kWithNormals) ? 1u : 0u);
}

struct CornerUvs {
    vec2 a;
    vec2 b;
    vec2 c;
};

RW_FN CornerUvs cornerUvs(RW_IN(Primitive) triangle, bool second) {
    CornerUvs uvs;
    bool secondHalf = flagged(triangle.tag, kSecondHalf);
    uvs.a = vec2(0.0f, 1.0f);
    uvs.b = vec2(1.0f, secondHalf ? 0.0f : 1.0f);
    uvs.c = vec2(secondHalf ? 0.0f : 1.0f, 0.0f);
    if (flagged(triangle.tag, second ? kWithSecondUvs : kWithUvs)) {
        uint row = firstUvRow(triangle) + (second ? 1u : 0u);
        uvec4 low = attributeAt(row);
        uvec4 high = attributeAt(row + 1u);
        uvs.a = second ? floatPair(low.z, low.w) : floatPair(low.x, low.y);
        uvs.b = second ? floatPair(high.x, high.y) : floatPair(low.z, low.w);
        uvs.c = second ? floatPair(high.z, high.w) : floatPair(high.x, high.y);
    }
    return uvs;
}

RW_FN vec2 blendUvs(RW_IN(CornerUvs) uvs, vec2 barycentrics) {
    return uvs.a + barycentrics.x * (uvs.b - uvs.a) + barycentrics.y * (uvs.c - uvs.a);
}

RW_FN void addVertexExtras(RW_INOUT(Surface) surface, RW_IN(Primitive) triangle, vec2 barycentrics) {
    bool secondUvs = flagged(triangle.tag, kWithSecondUvs);
    if (secondUvs) surface.secondUv = blendUvs(cornerUvs(triangle, true), barycentrics);
    if (!flagged(triangle.tag, kWithColorsAndTangents)) return;
    uint row = firstUvRow(triangle) + (secondUvs ? 3u : flagged(triangle.tag, kWithUvs) ? 2u : 0u);
    uvec4 colors = attributeAt(row);
    vec4 a = bytesOf(colors.x);
    vec4 b = bytesOf(colors.y);
    vec4 c = bytesOf(colors.z);
    // Stored as square roots, for the darks' sake.
    surface.vertexColor =
        (1.0f - barycentrics.x - barycentrics.y) * a * a + barycentrics.x * b * b + barycentrics.y * c * c;
    uvec4 tangents = attributeAt(row + 1u);
    float handedness = uintBitsToFloat(tangents.w);
    if (handedness != 0.0f) {
        surface.tangent =
            blend(unpackDirection(tangents.x), unpackDirection(tangents.y), unpackDirection(tangents.z), barycentrics);
        surface.bitangent = handedness * cross(surface.normal, surface.tangent);
    }
}

RW_FN void describeTriangle(RW_INOUT(Surface) surface, RW_IN(Primitive) triangle, vec2 barycentrics) {
    vec3 edgeB = triangle.b - triangle.a;
    vec3 edgeC = triangle.c - triangle.a;
    vec3 areaNormal = cross(edgeB, edgeC);
    // Just off the edges, or a ray that leaves the corner of a room could start in the other wall and slip out.
    vec2 inner = max(barycentrics, vec2(kRounding));
    inner -= inner * max(inner.x + inner.y - (1.0f - kRounding), 0.0f);
    surface.position = triangle.a + inner.x * edgeB + inner.y * edgeC;
    surface.geometricNormal = unitOfAnySize(areaNormal);
    surface.normal = surface.geometricNormal;
    surface.errorBound =
        dot(abs(surface.geometricNormal), abs(surface.position)) + maxComponent(abs(edgeB) + abs(edgeC));
    if (has(kHasVertexNormals) && flagged(triangle.tag, kWithNormals)) {
        uvec4 normals = attributeAt(triangle.extra);
        surface.normal = unitOr(
            blend(unpackDirection(normals.x), unpackDirection(normals.y), unpackDirection(normals.z), barycentrics),
            surface.geometricNormal);
    }
    if (has(kHasMaps) || wants(kWantsViews)) {
        CornerUvs uvs = cornerUvs(triangle, false);
        surface.uv = blendUvs(uvs, barycentrics);
        vec2 stepB = uvs.b - uvs.a;
        vec2 stepC = uvs.c - uvs.a;
        float uvArea = stepB.x * stepC.y - stepB.y * stepC.x;
        float side = uvArea < 0.0f ? -1.0f : 1.0f;
        surface.tangent = side * (edgeB * stepC.y - edgeC * stepB.y);
        surface.bitangent = side * (edgeB * stepC.x - edgeC * stepB.x);
        surface.uvPerUnit = sqrt(abs(uvArea) / dot(areaNormal, surface.geometricNormal));
    }
    surface.secondUv = surface.uv;
    if (has(kHasVertexExtras)) addVertexExtras(surface, triangle, barycentrics);
}

// In turns from 0 to 1. GLSL leaves atan(0, 0) undefined.
RW_FN float azimuthTurns(float y, float x) {
    return x == 0.0f && y == 0.0f ? 0.0f : fract(atan(y, x) * (1.0f / kTwoPi));
}

// The angle from the pole in half turns. By the arctangent, which drivers compute far better than acos.
RW_FN float polarHalfTurns(float along, vec2 across) {
    return atan(length(across), along) * (1.0f / kPi);
}

RW_FN void describeSphere(RW_INOUT(Surface) surface, RW_IN(Primitive) sphere, vec3 point) {
    float radius = abs(sphere.b.x);
    vec3 outward = unitOfAnySize(point - sphere.a);
    surface.position = sphere.a + radius * outward;
    surface.geometricNormal = sphere.b.x < 0.0f ? -outward : outward;
    surface.errorBound = dot(abs(outward), abs(sphere.a)) + radius;
    surface.sphere = vec4(sphere.a, radius);
    if (has(kHasMaps) || wants(kWantsViews)) {
        vec3 pole = fromOctahedral(vec2(sphere.b.y, sphere.b.z));
        vec2 across = vec2(dot(outward, sphere.c), dot(outward, cross(pole, sphere.c)));
        surface.uv = vec2(azimuthTurns(across.y, across.x), polarHalfTurns(dot(outward, pole), across));
        surface.tangent = cross(pole, outward);
        surface.bitangent = pole;
        surface.uvPerUnit = 0.225f / radius;
    }
}

RW_FN void describeCone(RW_INOUT(Surface) surface, RW_IN(Primitive) cone, vec3 point) {
    float height = length(cone.b - cone.a);
    mat3 basis = basisAround((cone.b - cone.a) / height);
    float along = dot(point - cone.a, basis[2]);
    vec3 across = point - cone.a - along * basis[2];
    vec3 radial = unitOr(across, basis[0]);
    float slope = (abs(cone.c.y) - abs(cone.c.x)) / height;
    vec3 outward = normalize(radial - slope * basis[2]);
    float widest = max(abs(cone.c.x), abs(cone.c.y));
    // Slides along the normal, which also suits a cone that is nearly flat.
    float gap = (dot(across, radial) - abs(cone.c.x) - slope * along) * inversesqrt(1.0f + slope * slope);
    surface.position = point - gap * outward;
    surface.geometricNormal = min(cone.c.x, cone.c.y) < 0.0f ? -outward : outward;
    surface.errorBound = dot(abs(outward), abs(cone.a)) + height + widest;
    if (has(kHasMaps) || wants(kWantsViews)) {
        surface.uv = vec2(azimuthTurns(dot(radial, basis[1]), dot(radial, basis[0])), 1.0f - along / height);
        surface.tangent = cross(basis[2], radial);
        surface.bitangent = basis[2];
        surface.uvPerUnit = inversesqrt(kTwoPi * widest * height);
    }
}

RW_FN void describeFlat(RW_INOUT(Surface) surface, RW_IN(Primitive) shape, vec3 point) {
    bool isDisc = has(kHasDiscs) && (shape.tag & kKindMask) == kDisc;
    vec3 normal = isDisc ? unitOfAnySize(cross(shape.b, shape.c)) : shape.b;
    vec3 offset = point - shape.a;
    offset -= dot(offset, normal) * normal;
    surface.position = shape.a + offset;
    surface.geometricNormal = normal;
    surface.errorBound = dot(abs(normal), abs(shape.a)) + maxComponent(abs(offset)) + 1e-3f * world.size;
    surface.tangent = isDisc ? shape.b : shape.c;
    surface.bitangent = isDisc ? shape.c : cross(normal, shape.c);
    surface.uv = isDisc ? 0.5f + vec2(0.5f, -0.5f) * discCoordinates(shape, normal, offset)
                        : vec2(dot(offset, surface.tangent), -dot(offset, surface.bitangent));
    surface.uvPerUnit = isDisc ? 0.5f * inversesqrt(dot(cross(shape.b, shape.c), normal)) : 1.0f;
}

RW_FN void moveToWorld(RW_INOUT(Surface) surface, RW_IN(Instance) instance) {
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
    surface.sphere = vec4(0.0f);
}

RW_FN Surface surfaceAt(vec3 origin, vec3 direction, RW_IN(Hit) hit) {
    RW_REF(Primitive) primitive = primitiveAt(hit.primitive);
    uint kind = primitive.tag & kKindMask;
    bool transformed = isTransformed(primitive);
    bool moved = transformed || (has(kHasInstances) && hit.instance != kNone);
    uint instanceIndex = transformed ? primitive.extra : moved ? hit.instance : primitive.tag >> kOwnerShift;

    Surface surface;
    surface.position = origin;
    surface.geometricNormal = -direction;
    surface.normal = -direction;
    surface.errorBound = 0.0f;
    surface.uv = vec2(0.0f);
    surface.secondUv = vec2(0.0f);
    surface.tangent = vec3(0.0f);
    surface.bitangent = vec3(0.0f);
    surface.uvPerUnit = 0.0f;
    surface.vertexColor = vec4(1.0f);
    surface.sphere = vec4(0.0f);
    surface.tag = primitive.tag;
    surface.sampledAsEmitter = kind == kTriangle || kind == kDisc || (kind == kSphere && !transformed);
    surface.material = primitive.material;
    surface.object = primitive.tag >> kOwnerShift;
    if (has(kHasModels) && !flagged(primitive.tag, kAnalytic)) {
        RW_REF(Instance) instance = instanceAt(instanceIndex);
        surface.material = wordAt(instance.firstSlot + instance.slotStride * primitive.material);
        surface.object = instance.object;
    }

    if (has(kHasTriangles) && kind == kTriangle) {
        describeTriangle(surface, primitive, hit.barycentrics);
    } else if (has(kHasSpheres | kHasCones | kHasDiscs | kHasPlanes)) {
        vec3 point = origin + hit.distance * direction;
        if (transformed) point = applyToPoint(instanceAt(instanceIndex).objectFromWorld, point);
        if (has(kHasSpheres) && kind == kSphere) describeSphere(surface, primitive, point);
        if (has(kHasCones) && kind == kCone) describeCone(surface, primitive, point);
        if (has(kHasDiscs | kHasPlanes) && kind >= kDisc) describeFlat(surface, primitive, point);
        surface.normal = surface.geometricNormal;
        surface.secondUv = surface.uv;
    }
    if (moved) moveToWorld(surface, instanceAt(instanceIndex));
    surface.errorBound *= kRounding;
    return surface;
}
