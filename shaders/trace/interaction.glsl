// Follows a ray past the surfaces that it goes straight through.

struct Interaction {
    bool found;
    float distance;
    Surface surface;
    MaterialRecord material;
    Shading shading;
};

Interaction findInteraction(Ray ray, Sampler rng) {
    Query query = Query(ray.origin, 0.0, ray.direction, kFar, cullsBackFaces(ray), false, false);
    Interaction interaction;
    uint layer = 0u;
    for (;;) {
        Hit hit = intersectScene(query);
        interaction.found = hit.primitive != kNone;
        interaction.distance = hit.distance;
        if (interaction.found) {
            interaction.surface = surfaceAt(primitiveAt(hit.primitive), ray.origin, ray.direction, hit);
            interaction.material = materialAt(interaction.surface.material);
            interaction.shading = shadeHit(interaction.material, interaction.surface, ray, hit.distance, rng);
        }
        query.tMin = justBeyond(hit.distance);
        if (!has.alpha || !interaction.found || !failsAlphaTest(interaction.shading.alpha, rng, ray.id, layer++)) break;
        ++layersNow;
    }
    return interaction;
}

// Counts a ray, the first time that its contact is found.
void countInteraction(inout Sample state, Interaction interaction) {
    countRay(state, state.ray.kind);
    if (state.ray.kind != kRayEye) return;
    count(kCountEyeHits, interaction.found);
    aovsAreNew = true;
    if (interaction.found) aovs = aovsOfHit(interaction.material, interaction.surface, interaction.shading, interaction.distance);
}

// Most shadow rays meet nothing, or something opaque, and the first hit found settles that.
// The others go from surface to surface.
vec3 shadowTransmittance(ShadowRay shadow) {
    Query query = Query(shadow.origin, 0.0, shadow.direction, shadow.distance, false, true, !shadow.physical);
    if (!RW_SHADOWS_CAN_PASS) return vec3(intersectScene(query).primitive == kNone ? 1.0 : 0.0);
    vec3 tint = vec3(1.0);
    for (;;) {
        Hit hit = intersectScene(query);
        bool blocked = false;
        if (hit.primitive != kNone) {
            Surface surface = surfaceAt(primitiveAt(hit.primitive), shadow.origin, shadow.direction, hit);
            vec3 passed = surfaceTransmittance(shadow, surface, query.anyHit ? 0.0 : hit.distance - query.tMin);
            blocked = maxComponent(tint * passed) < kMinTransmittance;
            tint = blocked ? vec3(0.0) : query.anyHit ? tint : tint * passed;
            query.tMin = query.anyHit ? 0.0 : justBeyond(hit.distance);
        }
        query.anyHit = false;
        if (hit.primitive == kNone || blocked) break;
        ++layersNow;
    }
    return tint;
}
