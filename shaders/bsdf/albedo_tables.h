// The directional albedo of GGX, from the tables of pack/energy_tables.h.

// Two 16-bit fractions, blended between the four entries around `place`.
RW_FN vec2 tableLookup(uint first, uint steps, vec2 place) {
    vec2 scaled = clamp(place, 0.0f, 1.0f) * float(steps - 1u);
    vec2 cell = min(floor(scaled), vec2(float(steps - 2u)));
    vec2 share = scaled - cell;
    uint at = first + uint(int(cell.y)) * steps + uint(int(cell.x));
    return mix(mix(halvesOf(wordAt(at)), halvesOf(wordAt(at + 1u)), share.x),
               mix(halvesOf(wordAt(at + steps)), halvesOf(wordAt(at + steps + 1u)), share.x), share.y) *
           (1.0f / 65535.0f);
}

// A GGX mirror reflects f0 * x + grazing * y.
RW_FN vec2 ggxAlbedo(float cosine, float roughness) {
    return tableLookup(world.firstEnergy, kEnergySteps, vec2(sqrt(cosine), roughness));
}

// What rough glass reflects and transmits together.
RW_FN float glassAlbedo(float cosine, float roughness, float eta) {
    float last = float(kGlassEnergySteps - 1u);
    float place = min(sqrt(2.0f * abs(eta - 1.0f) / (eta + 1.0f)), 1.0f) * last;
    float slice = min(floor(place), last - 1.0f);
    uint size = kGlassEnergySteps * kGlassEnergySteps;
    uint first = world.firstGlassEnergy + uint(int(slice)) * size;
    vec2 at = vec2(sqrt(cosine), roughness);
    vec2 energy =
        mix(tableLookup(first, kGlassEnergySteps, at), tableLookup(first + size, kGlassEnergySteps, at), place - slice);
    return eta > 1.0f ? energy.x : energy.y;
}
