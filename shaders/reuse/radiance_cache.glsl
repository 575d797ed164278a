// In motion, a path ends at its first diffuse bounce, where the grid knows what that surface gives off. Some tiles
// trace on, and teach it. The includer's slots have kReuseRows before their rays.

const float kRadianceCellPixels = 12.0;
const float kMinCachedSamples = 6.0;
const float kMaxCachedSamples = 96.0;
const uint kTeachingTileMask = 7u;  // One tile in eight.

#define RESERVOIR_ROW WORK(FIRST_RAY_ROW - 3u)  // Its entry and count, checksum, light and weight.
#define BEFORE_ROW WORK(FIRST_RAY_ROW - 2u)     // The sample's radiance at the cached hit, and the entry; or kNone.
#define WEIGHT_ROW WORK(FIRST_RAY_ROW - 1u)     // What the cached radiance is multiplied by, and the checksum.

// Floats of 21 bits, with no sign.
uvec2 packRadiance(vec3 radiance) {
    uvec3 bits = (asBits(max(radiance, 1e-30)) + 512u) >> 10;
    return uvec2((bits.x << 11) | (bits.z >> 10), (bits.y << 11) | (bits.z & 1023u));
}

vec3 unpackRadiance(uvec2 words) {
    return asFloat(uvec3(words >> 11, ((words.x & 2047u) << 10) | (words.y & 1023u)) << 10);
}

// A light that was blocked leaves an empty reservoir, so the others come to hold lights that are seen.
void settleReservoir(vec3 radiance) {
    uvec4 row = RESERVOIR_ROW;
    if (row.x == 0u) return;
    storeEntry(GridCell(row.x >> 8, row.y), float(int(row.x & 255u)),
               uvec2(row.z, maxComponent(radiance) > 0.0 ? row.w : 0u));
    RESERVOIR_ROW.x = 0u;
}

// Before a ray's light is added.
void beginReuse(Sample state) {
    if (state.ray.kind != kRayEye) {
        if (has.lightTree) settleReservoir(state.radiance);
        return;
    }
    BEFORE_ROW.w = kNone;
    Reservoir own = newReservoir;
    uint entry = own.count > 0.0 ? (own.cell.entry << 8) | uint(int(own.count)) : 0u;
    if (has.lightTree) RESERVOIR_ROW = uvec4(entry, own.cell.checksum, own.light, asBits(own.weight));
}

// After a hit's emission is added.
void consultCache(inout Sample state, Surface surface, Shading shading, float distance) {
    bool matte = shading.pbr.roughness >= 0.3 && shading.pbr.transmission == 0.0 && !flagged(shading.flags, kUnlit);
    if (state.ray.kind != kRayDiffuse || !matte || state.ray.media.x != 0u || BEFORE_ROW.w != kNone) return;
    // A ray that is shorter than the cell would show its outline, and may have its far end behind a wall.
    float size = gridCellSize(surface.position, kRadianceCellPixels);
    if (distance < size) size = asFloat(floatBitsToUint(max(distance, 0.125 * size)) & 0x7f800000u);
    GridCell cell = gridCellAt(kOfRadiance, surface.position, shading.faceNormal, size);
    uvec4 entry = gridEntries[cell.entry];
    // Without the albedo, which changes within a cell.
    vec3 weight = state.ray.throughput * (shading.color + 0.04);
    uvec2 tile = state.pixel / kTileSide;
    bool teaches = ((tile.x + 3u * tile.y + frame.reuseFrame) & kTeachingTileMask) == 0u;
    if (teaches || countOfEntry(entry, cell) < kMinCachedSamples) {
        BEFORE_ROW = uvec4(asBits(state.radiance), cell.entry);
        WEIGHT_ROW = uvec4(asBits(weight), cell.checksum);
    } else {
        state.radiance += weight * unpackRadiance(entry.zw);
        state.finished = true;
    }
}

// Teaches the grid what the sample has found, and gives the sample the cell's mean in place of that.
vec3 finishReuse(vec3 radiance) {
    if (has.lightTree) settleReservoir(radiance);
    uvec4 before = BEFORE_ROW;
    if (before.w == kNone) return radiance;
    vec3 weight = asFloat(WEIGHT_ROW.xyz);
    GridCell cell = GridCell(before.w, WEIGHT_ROW.w);
    uvec4 entry = gridEntries[cell.entry];
    float limit = flagged(frame.flags, kFrameMoved) ? 0.25 * kMaxCachedSamples : kMaxCachedSamples;
    float count = min(countOfEntry(entry, cell) + 1.0, limit);
    vec3 old = count > 1.0 ? unpackRadiance(entry.zw) : vec3(0.0);
    // A channel that the path does not carry tells nothing.
    vec3 found = mix(old, (radiance - asFloat(before.xyz)) / max(weight, 1e-6), greaterThan(weight, vec3(1e-6)));
    vec3 mean = mix(old, found, 1.0 / count);
    storeEntry(cell, count, packRadiance(mean));
    return asFloat(before.xyz) + weight * mean;
}
