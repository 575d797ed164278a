// Where a pixel lies on the film, and what a sample does to it.

RW_CONST uint kShardTileShift = 4u;  // Shards take turns in tiles of 16 x 16 pixels.

// A film holds only the pixels that it covers. Each run of `shardCount` tiles gives a shard one, so a shard's tiles are
// stored by the number of their run.
RW_FN uvec2 filmPosition(RW_IN(FilmTiling) tiling, uvec2 pixel) {
    if (tiling.shardCount <= 1u) return pixel - tiling.corner;
    uint tile = (pixel.y >> kShardTileShift) * tiling.tilesAcross + (pixel.x >> kShardTileShift);
    uint run = tile / tiling.shardCount - tiling.firstRun;
    uint row = run / tiling.tilesAcross;
    return (uvec2(run - row * tiling.tilesAcross, row) << kShardTileShift) | (pixel & ((1u << kShardTileShift) - 1u));
}

// Up to this many samples, rounding moves a running mean by less than 0.01 % even if it always goes one way.
// Later ones carry it in the residual AOV, and leave the AOVs, which have long converged, as they are.
RW_CONST float kUncompensatedSamples = 2048.0f;

RW_FN vec4 withSample(vec4 color, vec3 value) {
    float count = color.w + 1.0f;
    return vec4(vec3(color) + (value - vec3(color)) / count, count);
}

// Kahan's summation: the mean is color + residual.
RW_FN vec4 withCompensatedSample(vec4 color, RW_INOUT(vec4) residual, vec3 value) {
    float count = color.w + 1.0f;
    RW_PRECISE vec3 change = (value - vec3(color) - vec3(residual)) / count + vec3(residual);
    RW_PRECISE vec3 mean = vec3(color) + change;
    RW_PRECISE vec3 lost = change - (mean - vec3(color));
    residual = vec4(lost, 0.0f);
    return vec4(mean, count);
}

RW_FN vec4 varianceTerm(vec4 before, vec4 after, vec3 value) {
    vec3 deviation = value - vec3(after);
    return vec4(deviation * deviation, luminance(value - vec3(before)) * luminance(deviation));
}

// Of a mean with, in w, its luminance's sum of squared deviations. `count` includes this sample.
RW_FN vec4 withMoments(vec4 before, vec3 value, float count) {
    vec3 mean = vec3(before) + (value - vec3(before)) / count;
    return vec4(mean, before.w + luminance(value - vec3(before)) * luminance(value - mean));
}

// Film::ids holds whole numbers in the bits of floats. The offset keeps them, kNone too, from being denormal.
RW_CONST uint kIdOffset = 1u << 24;

RW_FN float packId(uint id) {
    return uintBitsToFloat(id + kIdOffset);
}

RW_FN uint unpackId(float packedId) {
    return floatBitsToUint(packedId) - kIdOffset;
}

// The side of the squares whose noise is judged together. A shard never splits one.
RW_CONST int kCellSide = 8;

// Close enough to every tone map and to sRGB to tell visible noise from invisible.
struct ToneResponse {
    float gain;
    float compression;  // 1 with a tone map, and else 0.
    float encoding;     // 1 for sRGB, and 0 for linear levels.
};

// Of a cell's pixels that have a sample.
struct CellEstimate {
    float pixels;
    float minSamples;
    float maxSamples;
    float noise;  // The root mean square of their standard errors, in brightness as shown: black is 0 and white is 1.
};
