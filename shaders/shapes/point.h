// A point of a cloud, drawn as a sphere. a: its centre. b: its radius, then its uv. extra: its colour, as a vertex's.

RW_FN bool isPoint(uint tag) {
    return has.points && (tag & kKindMask) == kPoint;
}

RW_FN void describePoint(RW_INOUT(Surface) surface, RW_IN(Primitive) point, vec3 near) {
    vec3 outward = unitOfAnySize(near == point.a ? vec3(0.0f, 0.0f, 1.0f) : near - point.a);
    surface.position = point.a + point.b.x * outward;
    surface.geometricNormal = outward;
    surface.errorBound = dot(abs(outward), abs(point.a)) + point.b.x;
    surface.uv = vec2(point.b.y, point.b.z);
    vec4 root = bytesOf(point.extra);
    surface.vertexColor = root * root;
}
