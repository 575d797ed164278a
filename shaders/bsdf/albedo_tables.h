// The lobes' directional albedos, from the tables of pack/materials/energy_tables.h.

// Two 16-bit fractions, blended between the four entries around `place`.
RW_FN vec2 tableLookup(uint first, uint steps, vec2 place) {
    vec2 scaled = clamp(place, 0.0f, 1.0f) * float(steps - 1u);
    vec2 cell = min(floor(scaled), vec2(float(steps - 2u)));
    vec2 fraction = scaled - cell;
    uint at = first + uint(int(cell.y)) * steps + uint(int(cell.x));
    return mix(mix(halvesOf(wordAt(at)), halvesOf(wordAt(at + 1u)), fraction.x),
               mix(halvesOf(wordAt(at + steps)), halvesOf(wordAt(at + steps + 1u)), fraction.x), fraction.y) *
           (1.0f / 65535.0f);
}

// A GGX mirror reflects f0 * x + grazing * y.
RW_FN vec2 ggxAlbedo(float cosine, float roughness) {
    return tableLookup(world.firstEnergy, kEnergySteps, vec2(sqrt(cosine), roughness));
}

// What rough glass reflects and transmits together; without `reflects`, if it reflected only past the critical angle.
RW_FN float glassAlbedo(float cosine, float roughness, float eta, bool reflects) {
    float last = float(kGlassEnergySteps - 1u);
    float place = min(sqrt(2.0f * abs(eta - 1.0f) / (eta + 1.0f)), 1.0f) * last;
    float slice = min(floor(place), last - 1.0f);
    uint size = kGlassEnergySteps * kGlassEnergySteps;
    uint first = world.firstGlassEnergy + (uint(int(slice)) + (reflects ? 0u : kGlassEnergySteps)) * size;
    vec2 at = vec2(sqrt(cosine), roughness);
    vec2 energy =
        mix(tableLookup(first, kGlassEnergySteps, at), tableLookup(first + size, kGlassEnergySteps, at), place - slice);
    return eta > 1.0f ? energy.x : energy.y;
}

// As ggxAlbedo(), for a lobe that is stretched along x.
RW_FN vec2 anisotropicAlbedo(vec3 wo, float roughness, float anisotropy) {
    float last = float(kAnisotropySlices - 1u);
    vec2 place = vec2(abs(wo.x) * inversesqrt(max(wo.x * wo.x + wo.y * wo.y, 1e-12f)), anisotropy) * last;
    vec2 slice = min(floor(place), vec2(last - 1.0f));
    vec2 fraction = place - slice;
    uint size = kAnisotropicEnergySteps * kAnisotropicEnergySteps;
    uint low = world.firstAnisotropicEnergy + (uint(int(slice.y)) * kAnisotropySlices + uint(int(slice.x))) * size;
    uint high = low + kAnisotropySlices * size;
    vec2 at = vec2(sqrt(wo.z), roughness);
    return mix(mix(tableLookup(low, kAnisotropicEnergySteps, at), tableLookup(low + size, kAnisotropicEnergySteps, at),
                   fraction.x),
               mix(tableLookup(high, kAnisotropicEnergySteps, at),
                   tableLookup(high + size, kAnisotropicEnergySteps, at), fraction.x),
               fraction.y);
}

// Of white fibres. The fitted masking lets it pass 1 at grazing angles.
RW_FN float sheenAlbedo(float cosine, float roughness) {
    return kMaxSheenAlbedo * tableLookup(world.firstSheenEnergy, kEnergySteps, vec2(sqrt(cosine), roughness)).x;
}
