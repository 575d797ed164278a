// The headlight, the wireframe and the colour of back faces, each of which ends a sample at its first hit.

RW_FN bool drawsOverlays() {
    return wants.headlight || wants.wireframe || wants.backFaces;
}

// Lines are about a pixel wide, and thinner on triangles so small that they would be nothing but line.
RW_FN bool isOnEdge(RW_IN(Primitive) triangle, RW_IN(Hit) hit, RW_IN(Surface) surface, vec3 direction) {
    if ((triangle.tag & kKindMask) != kTriangle) return false;
    vec3 b = triangle.b - triangle.a;
    vec3 c = triangle.c - triangle.a;
    if (has.instances && surface.instance != kNone) {
        b = applyToVector(instanceAt(surface.instance).worldFromObject, b);
        c = applyToVector(instanceAt(surface.instance).worldFromObject, c);
    }
    float pixel =
        frame.pixelWidth * (flagged(frame.flags, kFrameParallel) ? 1.0f : length(surface.position - frame.eye));
    b = (b - dot(b, direction) * direction) / pixel;
    c = (c - dot(c, direction) * direction) / pixel;
    vec3 widths = 0.55f * vec3(length(c - b), length(c), length(b)) / max(length(cross(b, c)), 1e-9f);
    vec3 weights = vec3(1.0f - hit.barycentrics.x - hit.barycentrics.y, hit.barycentrics);
    return maxComponent(min(widths, 0.1f) - weights) > 0.0f;
}

// The sample's whole light, if w is 1.
RW_FN vec4 overlayLight(RW_IN(Primitive) primitive, RW_IN(Hit) hit, RW_IN(Surface) surface, RW_IN(Shading) shading,
                        RW_IN(Ray) ray) {
    if (!drawsOverlays() || ray.kind != kRayEye) return vec4(0.0f);
    if (flagged(shading.flags, kUnlit)) return vec4(0.0f);
    if (wants.wireframe && isOnEdge(primitive, hit, surface, ray.direction)) return vec4(vec3(0.01f), 1.0f);
    float light = 0.1f + 0.9f * abs(dot(shading.normal, ray.direction));
    if (wants.backFaces && dot(surface.geometricNormal, ray.direction) > 0.0f)
        return vec4(light * vec3(0.03f, 0.2f, 0.9f), 1.0f);
    return wants.headlight ? vec4(light * shading.color + shading.emission, 1.0f) : vec4(0.0f);
}

// The stretch of a ray that the section plane leaves.
RW_FN vec2 sectionRange(vec3 origin, vec3 direction) {
    float height = dot(vec3(frame.section), origin) - frame.section.w;
    float rate = dot(vec3(frame.section), direction);
    float crossing = abs(rate) > 1e-18f ? -height / rate : kFar;
    if (height > 0.0f) return rate < 0.0f ? vec2(crossing, kFar) : vec2(0.0f);
    return vec2(0.0f, rate > 0.0f ? crossing : kFar);
}
