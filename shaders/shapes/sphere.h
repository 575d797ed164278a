// A sphere. a: its centre. b: its radius, then its pole (octahedral). c: its seam.

RW_FN float intersectSphere(RW_IN(Primitive) sphere, vec3 origin, vec3 direction, float tMin) {
    float radius = sphere.b.x;
    vec3 offset = origin - sphere.a;
    float a = dot(direction, direction);
    float b = dot(offset, direction);
    // From the closest approach, which stays accurate for small, far spheres (Haines et al. 2019).
    vec3 closest = offset - (b / a) * direction;
    float discriminant = a * (radius * radius - dot(closest, closest));
    if (discriminant < 0.0f) return kFar;
    vec2 roots = orderedRoots(a, b, dot(offset, offset) - radius * radius, discriminant);
    return roots.x > tMin ? roots.x : roots.y > tMin ? roots.y : kFar;
}

RW_FN void describeSphere(RW_INOUT(Surface) surface, RW_IN(Primitive) sphere, vec3 point) {
    float radius = abs(sphere.b.x);
    vec3 outward = unitOfAnySize(point - sphere.a);
    surface.position = sphere.a + radius * outward;
    surface.geometricNormal = sphere.b.x < 0.0f ? -outward : outward;
    surface.errorBound = dot(abs(outward), abs(sphere.a)) + radius;
    surface.sphere = vec4(sphere.a, radius);
    if (needsUvs()) {
        vec3 pole = fromOctahedral(vec2(sphere.b.y, sphere.b.z));
        vec2 across = vec2(dot(outward, sphere.c), dot(outward, cross(pole, sphere.c)));
        surface.uv = vec2(azimuthTurns(across.y, across.x), polarHalfTurns(dot(outward, pole), across));
        surface.tangent = cross(pole, outward);
        surface.bitangent = pole;
        surface.uvPerUnit = vec2(0.225f / radius);
    }
}

RW_FN float areaOfSphere(RW_IN(Primitive) sphere) {
    return 4.0f * kPi * square(sphere.b.x);
}

// About +z, with 1 - cos of the polar angle up to `cap`.
RW_FN vec3 sampleCap(float cap, vec2 u) {
    float drop = u.x * cap;
    return vec3(sqrt(max(drop * (2.0f - drop), 0.0f)) * unitCircle(u.y), 1.0f - drop);
}

RW_FN vec3 samplePointOnSphere(RW_IN(Primitive) sphere, vec2 u) {
    return sphere.a + abs(sphere.b.x) * sampleCap(2.0f, u);
}
