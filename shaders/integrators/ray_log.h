// Rays as the inspector shows them.

RW_FN RayLog logOfRay(RW_IN(Ray) ray, vec3 contribution) {
    RayLog entry;
    entry.origin = ray.origin;
    entry.id = ray.id;
    entry.direction = ray.direction;
    entry.distance = kFar;
    entry.weight = ray.throughput;
    entry.kind = ray.kind;
    entry.contribution = contribution;
    entry.depth = ray.depth;
    entry.normal = vec3(0.0f);
    entry.hit = 0u;
    entry.object = kNone;
    entry.material = kNone;
    entry.light = kNone;
    entry.scatteredAt = -1.0f;
    entry.iors = vec2(1.0f);
    entry.unusedToo = vec2(0.0f);
    return entry;
}

RW_FN RayLog logOfHit(RW_IN(Ray) ray, vec3 contribution, float distance, RW_IN(Surface) surface, vec3 normal,
                      vec2 iors) {
    RayLog entry = logOfRay(ray, contribution);
    entry.distance = distance;
    entry.normal = normal;
    entry.hit = 1u;
    entry.object = surface.object;
    entry.material = surface.material;
    entry.iors = iors;
    return entry;
}

RW_FN RayLog logOfShadow(RW_IN(Ray) ray, RW_IN(ShadowRay) shadow, vec3 tint, vec3 contribution) {
    RayLog entry = logOfRay(ray, contribution);
    entry.origin = shadow.origin;
    entry.id = childId(ray.id, kRayShadow + 256u * (shadow.source + 1u));
    entry.direction = shadow.direction;
    entry.distance = shadow.distance;
    entry.weight = ray.throughput * tint;
    entry.kind = kRayShadow;
    entry.hit = maxComponent(tint) > 0.0f ? 0u : 1u;
    entry.light = shadow.source;
    return entry;
}
