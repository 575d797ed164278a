// In motion, a path ends at its first diffuse bounce, where the grid knows what that surface gives off. Some tiles
// trace on, and teach it.
//
// Thousands of paths may teach one cell at once, so they add to sums in fixed point, by atomics. A cell has two sets of
// sums, for odd and for even frames. The first path to reach it in a frame folds the other set into its mean.

const float kRadianceCellPixels = 12.0;
const float kMinCachedSamples = 6.0;
const float kMaxCachedSamples = 96.0;
const uint kTrainingTileMask = 7u;  // One tile in eight.

// The words of a cell. Each set of sums is red, green, blue and a count.
const uint kCellChecksum = 0u;
const uint kCellFrame = 1u;  // The last in which it was taught.
const uint kCellCount = 2u;
const uint kCellMean = 3u;
const uint kCellSums = 8u;
const uint kCellWords = 16u;

// White is this many steps, and 255 samples of the brightest light that counts do not overflow a sum.
const float kStepsOfWhite = 16384.0;
const float kMaxSteps = 16777216.0;
const uint kMaxSummed = 255u;

uint cellOfHash(uint hash) {
    return kCellWords * (hash & frame.reuseMask);
}

// False for an entry of another cell, or one from before the last edit.
bool holdsCell(uint hash, uint lastFrame) {
    return gridWords[cellOfHash(hash) + kCellChecksum] == hash && lastFrame >= frame.oldestReusedFrame;
}

// xyz: the mean. w: the count of its samples.
vec4 cachedRadiance(uint hash) {
    uint cell = cellOfHash(hash);
    uvec4 words = uvec4(gridWords[cell + kCellMean], gridWords[cell + kCellMean + 1u], gridWords[cell + kCellMean + 2u],
                        gridWords[cell + kCellCount]);
    return holdsCell(hash, gridWords[cell + kCellFrame]) ? uintBitsToFloat(words) : vec4(0.0);
}

uvec4 takeSums(uint first) {
    return uvec4(atomicExchange(gridWords[first], 0u), atomicExchange(gridWords[first + 1u], 0u),
                 atomicExchange(gridWords[first + 2u], 0u), atomicExchange(gridWords[first + 3u], 0u));
}

// For the one path that comes first in this frame.
void foldSums(uint hash, uint lastFrame) {
    uint cell = cellOfHash(hash);
    vec4 old = cachedRadiance(hash);
    vec4 sums = vec4(takeSums(cell + kCellSums + 4u * (~frame.reuseFrame & 1u)));
    if (!holdsCell(hash, lastFrame)) {
        takeSums(cell + kCellSums + 4u * (frame.reuseFrame & 1u));
        old = sums = vec4(0.0);
    }
    sums.w = min(sums.w, float(kMaxSummed));
    float limit = flagged(frame.flags, kFrameMoved) ? 0.25 * kMaxCachedSamples : kMaxCachedSamples;
    float kept = min(old.w, max(limit - sums.w, 0.5 * limit));
    vec3 mean = (kept * old.rgb + sums.rgb / (kStepsOfWhite * frame.reuseGain)) / max(kept + sums.w, 1.0);
    gridWords[cell + kCellMean] = floatBitsToUint(mean.r);
    gridWords[cell + kCellMean + 1u] = floatBitsToUint(mean.g);
    gridWords[cell + kCellMean + 2u] = floatBitsToUint(mean.b);
    gridWords[cell + kCellCount] = floatBitsToUint(kept + sums.w);
    gridWords[cell + kCellChecksum] = hash;
}

void teachCell(uint hash, vec3 radiance) {
    uint cell = cellOfHash(hash);
    uint lastFrame = atomicExchange(gridWords[cell + kCellFrame], frame.reuseFrame);
    if (lastFrame != frame.reuseFrame) foldSums(hash, lastFrame);
    uint sums = cell + kCellSums + 4u * (frame.reuseFrame & 1u);
    if (gridWords[cell + kCellChecksum] != hash || atomicAdd(gridWords[sums + 3u], 1u) >= kMaxSummed) return;
    uvec3 steps = uvec3(ivec3(clamp(radiance * (kStepsOfWhite * frame.reuseGain) + 0.5, 0.0, kMaxSteps)));
    atomicAdd(gridWords[sums], steps.r);
    atomicAdd(gridWords[sums + 1u], steps.g);
    atomicAdd(gridWords[sums + 2u], steps.b);
}

bool startsTeaching = false;  // At the hit that consultCache() has just seen.

// After a hit's emission is added. All the light that the sample finds from here on must come by way of this hit, and
// belong to the diffuse signal.
void consultCache(inout Sample state, Surface surface, Shading shading, float distance) {
    bool matte = shading.pbr.roughness >= 0.3 && shading.pbr.transmission == 0.0 && !flagged(shading.flags, kUnlit);
    if (state.ray.kind != kRayDiffuse || !matte || state.ray.media.x != 0u || state.stackSize > 0u ||
        routeOf(state.ray.chain) == kSpecularRoute || loadCachedHit(rows.cachedHit).teaches != 0u)
        return;
    // A ray that is shorter than the cell would show its outline, and may have its far end behind a wall.
    float size = gridCellSize(surface.position, kRadianceCellPixels);
    if (distance < size) size = asFloat(floatBitsToUint(max(distance, 0.125 * size)) & 0x7f800000u);
    uint hash = gridHashAt(surface.position, shading.faceNormal, size);
    vec4 cached = cachedRadiance(hash);
    // Without the albedo, which changes within a cell.
    vec3 weight = state.ray.throughput * (shading.color + 0.04);
    uvec2 tile = state.pixel / kTileSide;
    bool trains = ((tile.x + 3u * tile.y + frame.reuseFrame + uint(int(state.filmCount))) & kTrainingTileMask) == 0u;
    if (trains || cached.w < kMinCachedSamples) {
        storeCachedHit(rows.cachedHit, CachedHit(state.radiance, 1u, weight, hash));
        startsTeaching = true;
    } else {
        state.radiance += weight * cached.rgb;
        addToSignals(state.signals, kDiffuseRoute, weight * cached.rgb);
        state.finished = true;
    }
}

// Teaches the grid what the sample has found, and blends that with the cell's mean for the sample itself.
vec3 finishReuse(vec3 radiance) {
    CachedHit hit = loadCachedHit(rows.cachedHit);
    if (hit.teaches == 0u) return radiance;
    vec4 cached = cachedRadiance(hit.hash);
    // A channel that the path does not carry tells nothing.
    vec3 found =
        mix(cached.rgb, (radiance - hit.radianceBefore) / max(hit.weight, 1e-6), greaterThan(hit.weight, vec3(1e-6)));
    teachCell(hit.hash, found);
    return hit.radianceBefore + hit.weight * mix(cached.rgb, found, 1.0 / (cached.w + 1.0));
}
