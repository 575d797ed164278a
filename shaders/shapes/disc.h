// A disc or a ring. a: its centre. b, c: its axes. extra: the bits of the hole's fraction of the radius.

// A point's coordinates along a disc's two axes.
RW_FN vec2 discCoordinates(RW_IN(Primitive) disc, vec3 normal, vec3 offset) {
    vec3 acrossU = cross(disc.c, normal);
    return vec2(dot(offset, acrossU), dot(offset, cross(normal, disc.b))) / dot(disc.b, acrossU);
}

RW_FN float intersectDisc(RW_IN(Primitive) disc, vec3 origin, vec3 direction, float tMin) {
    vec3 normal = unitOfAnySize(cross(disc.b, disc.c));
    float distance = intersectPlane(disc.a, normal, origin, direction, tMin);
    vec2 place = discCoordinates(disc, normal, origin - disc.a + distance * direction);
    float squared = dot(place, place);
    return squared <= 1.0f && squared >= square(uintBitsToFloat(disc.extra)) ? distance : kFar;
}

RW_FN void describeDisc(RW_INOUT(Surface) surface, RW_IN(Primitive) disc, vec3 point) {
    vec3 normal = unitOfAnySize(cross(disc.b, disc.c));
    vec3 offset = describeFlat(surface, disc.a, normal, point);
    surface.tangent = disc.b;
    surface.bitangent = disc.c;
    surface.uv = 0.5f + vec2(0.5f, -0.5f) * discCoordinates(disc, normal, offset);
    surface.uvPerUnit = vec2(0.5f * inversesqrt(dot(cross(disc.b, disc.c), normal)));
}

RW_FN float areaOfDisc(RW_IN(Primitive) disc) {
    return kPi * length(cross(disc.b, disc.c)) * (1.0f - square(uintBitsToFloat(disc.extra)));
}

RW_FN vec3 samplePointOnDisc(RW_IN(Primitive) disc, vec2 u) {
    vec2 place = sqrt(mix(square(uintBitsToFloat(disc.extra)), 1.0f, u.x)) * unitCircle(u.y);
    return disc.a + place.x * disc.b + place.y * disc.c;
}
