// Follows a ray past the surfaces that it goes straight through.

struct Contact {
    bool found;
    float distance;
    Surface surface;
    MaterialRecord material;
    Shading shading;
};

Contact findContact(Ray ray, Dice dice) {
    Query query = Query(ray.origin, 0.0, ray.direction, kFar, cullsBackFaces(ray), false, false);
    Contact contact;
    uint layer = 0u;
    for (;;) {
        Hit hit = findHit(query);
        contact.found = hit.primitive != kNone;
        contact.distance = hit.distance;
        if (contact.found) {
            contact.surface = describeHit(ray.origin, ray.direction, hit);
            contact.material = materialAt(contact.surface.material);
            contact.shading = shadeHit(contact.material, contact.surface, ray, hit.distance, dice);
        }
        query.near = justBeyond(hit.distance);
        if (!has(kHasAlpha) || !contact.found || !slipsThrough(contact.shading.alpha, dice, ray.id, layer++)) break;
        ++layersNow;
    }
    return contact;
}

// Counts a ray, the first time that its contact is found.
void noteContact(inout Sample state, Contact contact) {
    countRay(state, state.ray.kind);
    if (state.ray.kind != kRayEye) return;
    count(kCountEyeHits, contact.found);
    guideIsNew = true;
    if (contact.found) guide = guideOfHit(contact.material, contact.surface, contact.shading, contact.distance);
}

// Most shadow rays meet nothing, or something opaque, and the first hit found settles that.
// The others go from surface to surface.
vec3 shadowTint(Shadow shadow) {
    Query query = Query(shadow.origin, 0.0, shadow.direction, shadow.distance, false, true, !isPhysical(shadow));
    if (!has(kHasAlpha | kHasGlass | kHasShadowless)) return vec3(findHit(query).primitive == kNone ? 1.0 : 0.0);
    vec3 tint = vec3(1.0);
    for (;;) {
        Hit hit = findHit(query);
        bool blocked = false;
        if (hit.primitive != kNone) {
            vec3 passed = shadowFilter(shadow, hit, query.anyHit ? 0.0 : hit.distance - query.near);
            blocked = largest(tint * passed) < kFaintestTint;
            tint = blocked ? vec3(0.0) : query.anyHit ? tint : tint * passed;
            query.near = query.anyHit ? 0.0 : justBeyond(hit.distance);
        }
        query.anyHit = false;
        if (hit.primitive == kNone || blocked) break;
        ++layersNow;
    }
    return tint;
}
