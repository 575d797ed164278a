// An endless plane. a: a point. b: its normal. c: its texture's u axis.

RW_FN float intersectPlane(vec3 point, vec3 normal, vec3 origin, vec3 direction, float tMin) {
    float rate = dot(direction, normal);
    float distance = dot(point - origin, normal) / rate;
    // A ray that is level but for rounding would hit beyond any meaningful distance.
    return abs(rate) > 1e-7f && distance > tMin ? distance : kFar;
}

// Returns the hit's offset from `anchor`.
RW_FN vec3 describeFlat(RW_INOUT(Surface) surface, vec3 anchor, vec3 normal, vec3 point) {
    vec3 offset = point - anchor;
    offset -= dot(offset, normal) * normal;
    surface.position = anchor + offset;
    surface.geometricNormal = normal;
    surface.errorBound = dot(abs(normal), abs(anchor)) + maxComponent(abs(offset)) + 1e-3f * world.size;
    return offset;
}

RW_FN void describePlane(RW_INOUT(Surface) surface, RW_IN(Primitive) plane, vec3 point) {
    vec3 offset = describeFlat(surface, plane.a, plane.b, point);
    surface.tangent = plane.c;
    surface.bitangent = cross(plane.b, plane.c);
    surface.uv = vec2(dot(offset, surface.tangent), -dot(offset, surface.bitangent));
    surface.uvPerUnit = vec2(1.0f);
}
