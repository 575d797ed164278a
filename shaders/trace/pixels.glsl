// Which pixel a slot works on, and its place on the film.

layout(binding = kBindInput) uniform usamplerBuffer pixelList;
layout(binding = kBindFilm, rgba32f) uniform restrict image2D filmColor;
layout(binding = kBindFilm + 1u, rgba32f) uniform restrict image2D filmVariance;
layout(binding = kBindFilm + 2u, rgba32f) uniform restrict image2D filmAlbedo;
layout(binding = kBindFilm + 3u, rgba32f) uniform restrict image2D filmNormalDepth;
layout(binding = kBindFilm + 4u, rgba32f) uniform restrict image2D filmResidual;

// With those of the edge's tiles that lie outside the job.
uint jobPixelCount() {
    return job.tiles.x * job.tiles.y * kTilePixels;
}

// False for one that lies outside. Rows of tiles are shuffled, so that any run of pixels costs about what the next will,
// even where sky lies above geometry. Eight neighbouring indices take 4 x 2 pixels, and 32 take 8 x 4.
bool pixelOfJob(uint index, out uvec2 pixel) {
    uint row = index / kTilePixels / job.tiles.x;
    uvec2 tile = uvec2(index / kTilePixels - row * job.tiles.x, row * job.rowStride % job.tiles.y);
    uint lane = index & (kTilePixels - 1u);
    if (flagged(job.flags, kJobListed)) {
        uint entry = (tile.y * job.tiles.x + tile.x) * kTilePixels + lane;
        uint id = texelFetch(pixelList, int(min(entry, job.size.x - 1u))).x;
        pixel = uvec2(id & 0xffffu, id >> 16);
        return entry < job.size.x;
    }
    uvec2 place = tile * kTileSide + uvec2((lane & 3u) | ((lane >> 1) & 4u), ((lane >> 2) & 1u) | ((lane >> 4) << 1));
    pixel = job.corner + place;
    return all(lessThan(place, job.size));
}

ivec2 placeOnFilm(uvec2 pixel) {
    return ivec2(wants.tiles ? filmPosition(frame.tiling, pixel) : pixel - frame.tiling.corner);
}

// The pixel's mean and count, once this job has given it `done` samples.
vec4 colorOnFilm(uvec2 pixel, uint done) {
    bool empty = wants.records || (flagged(job.flags, kJobEmptyFilm) && done == 0u);
    return empty ? vec4(0.0) : imageLoad(filmColor, placeOnFilm(pixel));
}
