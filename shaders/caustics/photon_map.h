// The light that photons have brought to a surface. cpu/photons traces them, and sums them in square cells.
//
// Later samples read maps of more photons in smaller cells, so the mean of a pixel's samples converges (Knaus and
// Zwicker 2011). A cell lies across one axis, and holds the surfaces that face along it. Its width doubles with the
// distance from the eye, level by level. Where photons are few, their light is in the cells of a coarser tier. A lookup
// is moved at random by up to half a cell, which over a pixel's samples interpolates between the cells.

struct CausticLight {
    vec3 irradiance;
    vec3 direction;  // Towards where one of its photons came from.
};

RW_FN uint photonMapOfSample(Sampler rng) {
    uint number = rng.sampleIndex - frame.firstSample;
    return min(number == 0u ? 0u : (floatBitsToUint(float(int(number))) >> 23) - 126u, world.photonMapCount - 1u);
}

RW_FN bool holdsPhotonsAt(RW_IN(PhotonMap) map, vec3 position) {
    return maxComponent(max(map.lower - position, position - map.upper)) < 0.0f;
}

// `normal` is the geometric one, on the lit side.
RW_FN CausticLight gatherPhotons(vec3 position, vec3 normal, Sampler rng, uint rayId) {
    CausticLight found;
    found.irradiance = vec3(0.0f);
    found.direction = normal;
    if (world.photonMapCount == 0u) return found;
    RW_REF(PhotonMap) map = photonMapAt(photonMapOfSample(rng));
    if (!holdsPhotonsAt(map, position)) return found;

    vec3 offset = position - map.eye;
    uint level = photonLevel(max(length(offset), map.nearRange));
    uint side = guideRoot(normal);
    vec3 place = withAxisLast(offset, side);
    vec3 slope = withAxisLast(normal, side);
    vec2 u = get2D(rng, rayId, kDimPhotons);
    float choice = fract(4096.0f * u.x);
    float width = photonCellWidth(level, map.cellAngle);
    float total = 0.0f;
    for (uint tier = 0u; tier < kPhotonTiers; ++tier) {
        vec2 column = floor(vec2(place) / width + (u - 0.5f));
        float depth = depthAtMiddle(place, slope, column, width);
        uint key = photonKey(level, side, tier, column);
        // Linear probing. Surfaces that lie above each other share a key, and differ in their depths.
        uint index = key >> map.shift;
        uint stored = photonCellAt(map.firstCell + index).key;
        while (stored != 0u) {
            RW_REF(PhotonCell) cell = photonCellAt(map.firstCell + index);
            if (stored == key && abs(cell.depth - depth) < 0.75f * width) {
                float weight = maxComponent(abs(cell.irradiance));
                total += weight;
                if (choice * total <= weight) found.direction = cell.direction;
                choice = fract(choice + 0.618f);
                found.irradiance += cell.irradiance;
            }
            stored = photonCellAt(map.firstCell + ++index).key;
        }
        width *= kPhotonTierRatio;
    }
    return found;
}

// What a hit sends back of the photons on it. A translucent sheet takes those of one side, by chance.
RW_FN vec3 causticRadiance(RW_IN(MaterialRecord) material, RW_IN(Surface) surface, RW_IN(Shading) shading,
                           RW_IN(Bsdf) bsdf, Sampler rng, uint rayId) {
    bool translucent = has.diffuseTransmission && bsdf.diffuseTransmission.albedo > kMinLobeAlbedo;
    bool reflects = !translucent || get2D(rng, rayId, kDimPhotons + 1u).x < 0.5f;
    if (passesOn(material, bsdf, reflects)) return vec3(0.0f);
    vec3 normal = reflects ? shading.faceNormal : -shading.faceNormal;
    CausticLight found = gatherPhotons(surface.position, normal, rng, rayId);
    if (found.irradiance == vec3(0.0f)) return vec3(0.0f);
    vec3 wi = found.direction * bsdf.basis;
    // The irradiance has the cosine to the true normal in it. The bound keeps a leaning normal from making fireflies.
    float cosine = max(dot(found.direction, normal), max(0.25f * abs(wi.z), 1e-6f));
    return vec3(evaluateBsdf(bsdf, wi, reflects)) * found.irradiance * ((translucent ? 2.0f : 1.0f) / cosine);
}
