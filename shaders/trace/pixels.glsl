// Which pixel a slot works on, and its place on the film.

layout(binding = kBindInput) uniform usamplerBuffer pixelList;
layout(binding = kBindFilm, rgba32f) uniform restrict image2D filmColor;
layout(binding = kBindFilm + 1u, rgba32f) uniform restrict image2D filmVariance;
layout(binding = kBindFilm + 2u, rgba32f) uniform restrict image2D filmAlbedo;
layout(binding = kBindFilm + 3u, rgba32f) uniform restrict image2D filmNormalDepth;
layout(binding = kBindFilm + 4u, rgba32f) uniform restrict image2D filmResidual;
layout(binding = kBindFilm + 5u, rgba32f) uniform restrict image2D filmTransparency;
layout(binding = kBindFilm + 6u, rgba32f) uniform restrict image2D filmOpenness;
layout(binding = kBindFilm + 7u, rgba32f) uniform restrict image2D filmVisibleAlbedo;
layout(binding = kBindFilm + 8u, rgba32f) uniform restrict image2D filmVisibleNormalDepth;
layout(binding = kBindFilm + 9u, rgba32f) uniform restrict writeonly image2D filmMotion;
layout(binding = kBindFilm + 10u, rgba32f) uniform restrict writeonly image2D filmIds;
layout(binding = kBindFilm + 11u, rgba32f) uniform restrict writeonly image2D filmVisiblePoint;
layout(binding = kBindFilm + 12u, rgba32f) uniform restrict image2D filmDiffuse;
layout(binding = kBindFilm + 13u, rgba32f) uniform restrict image2D filmSpecular;
layout(binding = kBindFilm + 14u, rgba32f) uniform restrict image2D filmReflectedAlbedo;
layout(binding = kBindFilm + 15u, rgba32f) uniform restrict writeonly image2D filmReflectedPoint;

// Exact for quotients below 2^20. Software drivers divide integers one lane at a time.
uint quotient(uint number, uint divisor) {
    uint guess = uint(int(float(int(number)) / float(int(divisor)) + 0.5));
    return guess * divisor > number ? guess - 1u : guess;
}

// Bands are shuffled, so that any run of pixels costs about what the next will, even where sky lies above geometry.
// In a whole tile, eight neighbouring indices take 4 x 2 pixels, and 32 take 8 x 4.
uvec2 pixelOfJob(uint index) {
    uint band = quotient(index, job.bandPixels);
    uint inBand = index - band * job.bandPixels;
    uint strided = band * job.bandStride;
    if (band < job.wholeBands) band = strided - quotient(strided, job.wholeBands) * job.wholeBands;
    if (flagged(job.flags, kJobListed)) {
        uint id = texelFetch(pixelList, int(band * job.bandPixels + inBand)).x;
        return uvec2(id & 0xffffu, id >> 16);
    }
    uint height = min(job.size.y - band * kTileSide, kTileSide);
    uint tile = quotient(inBand, kTileSide * height);
    uint width = min(job.size.x - tile * kTileSide, kTileSide);
    uint lane = inBand - tile * kTileSide * height;
    uvec2 place = uvec2((lane & 3u) | ((lane >> 1) & 4u), ((lane >> 2) & 1u) | ((lane >> 4) << 1));
    if (width * height < kTilePixels) place = uvec2(lane - quotient(lane, width) * width, quotient(lane, width));
    return job.corner + uvec2(tile, band) * kTileSide + place;
}

ivec2 placeOnFilm(uvec2 pixel) {
    return ivec2(wants.tiles ? filmPosition(frame.tiling, pixel) : pixel - frame.tiling.corner);
}

// The pixel's mean and count, once this job has given it `done` samples.
vec4 colorOnFilm(uvec2 pixel, uint done) {
    bool empty = wants.records || (flagged(job.flags, kJobEmptyFilm) && done == 0u);
    return empty ? vec4(0.0) : imageLoad(filmColor, placeOnFilm(pixel));
}
