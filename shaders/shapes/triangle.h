// A triangle. a, b, c: its corners. extra: with kWithAttributes, its row among the attributes.
//
// That row holds the distance from itself to the rows of each of its vertices, then flags for what those hold.
// A vertex's first row has its normal, uv and colour. With kWithSecondUvs or kWithTangents another follows, with its
// second uv, tangent and handedness.

struct Corners {
    uint flags;
    uvec3 rows;
    uvec4 a;
    uvec4 b;
    uvec4 c;
};

RW_FN Corners cornersOf(RW_IN(Primitive) triangle) {
    Corners corners;
    corners.flags = 0u;
    corners.rows = uvec3(0u);
    corners.a = uvec4(0u);
    corners.b = uvec4(0u);
    corners.c = uvec4(0u);
    if (has.vertexAttributes && (triangle.tag & (kAnalytic | kWithAttributes)) == kWithAttributes) {
        uvec4 indices = attributeAt(triangle.extra);
        corners.flags = indices.w;
        corners.rows = uvec3(indices) + triangle.extra;
        corners.a = attributeAt(corners.rows.x);
        corners.b = attributeAt(corners.rows.y);
        corners.c = attributeAt(corners.rows.z);
    }
    return corners;
}

RW_FN vec2 floatPair(uint x, uint y) {
    return vec2(uintBitsToFloat(x), uintBitsToFloat(y));
}

RW_FN vec2 blendUvs(vec2 a, vec2 b, vec2 c, vec2 barycentrics) {
    return a + barycentrics.x * (b - a) + barycentrics.y * (c - a);
}

RW_FN vec3 blendDirections(uint a, uint b, uint c, vec2 barycentrics) {
    return blend(unpackDirection(a), unpackDirection(b), unpackDirection(c), barycentrics);
}

RW_FN float uvPerUnitOf(RW_IN(Surface) surface, RW_IN(Primitive) triangle, vec2 stepB, vec2 stepC) {
    float area = dot(cross(triangle.b - triangle.a, triangle.c - triangle.a), surface.geometricNormal);
    return sqrt(abs(stepB.x * stepC.y - stepB.y * stepC.x) / area);
}

// The height is the mean of the point's projections onto the corners' tangent planes (Boubekeur and Alexa 2008).
// Normals that lean by over 40 degrees describe no such surface.
RW_FN void addNormals(RW_INOUT(Surface) surface, RW_IN(Primitive) triangle, RW_IN(Corners) corners, vec2 barycentrics) {
    vec3 a = unpackDirection(corners.a.x);
    vec3 b = unpackDirection(corners.b.x);
    vec3 c = unpackDirection(corners.c.x);
    surface.normal = unitOr(blend(a, b, c, barycentrics), surface.normal);
    vec3 cosines = surface.geometricNormal * mat3(a, b, c);
    vec3 heights = cosines * vec3(dot(triangle.a - surface.position, a), dot(triangle.b - surface.position, b),
                                  dot(triangle.c - surface.position, c));
    float curvedHeight = dot(heights, vec3(1.0f - barycentrics.x - barycentrics.y, barycentrics));
    surface.curvedHeight = maxComponent(-abs(cosines)) < -0.76f ? curvedHeight : 0.0f;
}

RW_FN void addUvs(RW_INOUT(Surface) surface, RW_IN(Primitive) triangle, RW_IN(Corners) corners, vec2 barycentrics) {
    bool given = flagged(corners.flags, kWithUvs);
    bool secondHalf = flagged(triangle.tag, kSecondHalf);
    vec2 a = given ? floatPair(corners.a.y, corners.a.z) : vec2(0.0f, 1.0f);
    vec2 b = given ? floatPair(corners.b.y, corners.b.z) : vec2(1.0f, secondHalf ? 0.0f : 1.0f);
    vec2 c = given ? floatPair(corners.c.y, corners.c.z) : vec2(secondHalf ? 0.0f : 1.0f, 0.0f);
    surface.uv = blendUvs(a, b, c, barycentrics);
    vec3 edgeB = triangle.b - triangle.a;
    vec3 edgeC = triangle.c - triangle.a;
    vec2 stepB = b - a;
    vec2 stepC = c - a;
    float uvArea = stepB.x * stepC.y - stepB.y * stepC.x;
    float side = uvArea < 0.0f ? -1.0f : 1.0f;
    surface.tangent = side * (edgeB * stepC.y - edgeC * stepB.y);
    surface.bitangent = side * (edgeB * stepC.x - edgeC * stepB.x);
    surface.uvPerUnit = vec2(uvPerUnitOf(surface, triangle, stepB, stepC));
}

RW_FN void addVertexExtras(RW_INOUT(Surface) surface, RW_IN(Primitive) triangle, RW_IN(Corners) corners,
                           vec2 barycentrics) {
    if (flagged(corners.flags, kWithColors)) {
        // Stored as square roots, for the darks' sake.
        vec4 a = bytesOf(corners.a.w);
        vec4 b = bytesOf(corners.b.w);
        vec4 c = bytesOf(corners.c.w);
        surface.vertexColor =
            (1.0f - barycentrics.x - barycentrics.y) * a * a + barycentrics.x * b * b + barycentrics.y * c * c;
    }
    if (!flagged(corners.flags, kWithSecondUvs | kWithTangents)) return;
    uvec4 a = attributeAt(corners.rows.x + 1u);
    uvec4 b = attributeAt(corners.rows.y + 1u);
    uvec4 c = attributeAt(corners.rows.z + 1u);
    if (flagged(corners.flags, kWithSecondUvs)) {
        vec2 first = floatPair(a.x, a.y);
        surface.secondUv = blendUvs(first, floatPair(b.x, b.y), floatPair(c.x, c.y), barycentrics);
        surface.uvPerUnit.y = uvPerUnitOf(surface, triangle, floatPair(b.x, b.y) - first, floatPair(c.x, c.y) - first);
    }
    if (flagged(corners.flags, kWithTangents)) {
        surface.tangent = blendDirections(a.z, b.z, c.z, barycentrics);
        surface.bitangent = uintBitsToFloat(a.w) * cross(surface.normal, surface.tangent);
    }
}

RW_FN void describeTriangle(RW_INOUT(Surface) surface, RW_IN(Primitive) triangle, vec2 barycentrics) {
    vec3 edgeB = triangle.b - triangle.a;
    vec3 edgeC = triangle.c - triangle.a;
    // Just off the edges, or a ray that leaves the corner of a room could start in the other wall and slip out.
    vec2 inner = max(barycentrics, vec2(kRounding));
    inner -= inner * max(inner.x + inner.y - (1.0f - kRounding), 0.0f);
    surface.position = triangle.a + inner.x * edgeB + inner.y * edgeC;
    surface.geometricNormal = unitOfAnySize(cross(edgeB, edgeC));
    surface.normal = surface.geometricNormal;
    surface.errorBound =
        dot(abs(surface.geometricNormal), abs(surface.position)) + maxComponent(abs(edgeB) + abs(edgeC));
    Corners corners = cornersOf(triangle);
    if (has.vertexNormals && flagged(corners.flags, kWithNormals)) addNormals(surface, triangle, corners, barycentrics);
    if (needsUvs()) addUvs(surface, triangle, corners, barycentrics);
    surface.secondUv = surface.uv;
    if (has.vertexExtras) addVertexExtras(surface, triangle, corners, barycentrics);
}
