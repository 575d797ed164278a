// Eye rays.

// The bits of a number of 16, with a zero after each.
RW_FN uint spreadBits(uint x) {
    x = (x | (x << 8)) & 0x00ff00ffu;
    x = (x | (x << 4)) & 0x0f0f0f0fu;
    x = (x | (x << 2)) & 0x33333333u;
    return (x | (x << 1)) & 0x55555555u;
}

// With few samples, pixels share one sequence along a Morton curve, so that neighbours err in opposite ways (Ahmed and
// Wonka 2020).
RW_FN Sampler samplerOfPixel(uvec2 pixel, uint sampleIndex) {
    uint count = frame.blueNoiseSamples;
    if (count == 0u) return samplerFor(frame.seed, pixel, sampleIndex);
    uint batch = sampleIndex & ~(count - 1u);
    Sampler rng = samplerFor(frame.seed, uvec2(batch & 0xffffu, batch >> 16),
                             (spreadBits(pixel.x) | (spreadBits(pixel.y) << 1)) * count + (sampleIndex - batch));
    rng.sampleIndex = sampleIndex;
    return rng;
}

// Where in its pixel a sample lies, from 0 to 1.
RW_FN vec2 placeInPixel(Sampler rng, uint sampleIndex) {
    if (wants.points && flagged(frame.flags, kFrameJitters))
        return jitterAfter(frame.firstJitter, sampleIndex - frame.firstSample) - frame.firstJitter + 0.5f;
    if (flagged(frame.flags, kFrameCenterRays) || (sampleIndex == 0u && frame.grid.x == 0u)) return vec2(0.5f);
    vec2 place = get2D(rng, 0u, kDimPixel);
    if (frame.grid.x == 0u) return place;
    // In floats, because software drivers divide integers one lane at a time.
    vec2 cells = vec2(frame.grid);
    float rows = floor((float(sampleIndex) + 0.5f) / cells.x);
    float batches = floor((rows + 0.5f) / cells.y);
    vec2 cell = vec2(float(sampleIndex) - rows * cells.x, rows - batches * cells.y);
    return (cell + (batches == 0.0f ? vec2(0.5f) : place)) / cells;
}

// Along an eye ray.
RW_FN float distanceToNearPlane(vec3 direction) {
    bool isRound = wants.panorama || (wants.distortion && flagged(frame.flags, kFrameFisheye));
    return isRound ? frame.nearClip : frame.nearClip / max(dot(direction, frame.forward), 1e-6f);
}

RW_FN Ray eyeRay(uvec2 pixel, Sampler rng, uint sampleIndex) {
    vec2 onWindow = frame.windowOrigin + (vec2(pixel) + placeInPixel(rng, sampleIndex)) * frame.windowStep;
    vec3 across = onWindow.x * frame.right + onWindow.y * frame.up;
    bool parallel = flagged(frame.flags, kFrameParallel);
    Ray ray;
    ray.origin = parallel ? frame.eye + across : frame.eye;
    vec3 view = parallel ? frame.forward : frame.forward + across;
    if (wants.distortion) view = mat3(frame.right, frame.up, frame.forward) * directionThroughLens(onWindow);
    if (wants.panorama) {
        vec3 level = cos(onWindow.x) * frame.forward + sin(onWindow.x) * frame.right;
        view = cos(onWindow.y) * level + sin(onWindow.y) * frame.up;
    } else if (wants.lens && frame.aperture > 0.0f) {
        vec2 u = get2D(rng, 0u, kDimLens);
        vec2 onLens = frame.aperture * (flagged(frame.flags, kFrameSquareLens) ? 2.0f * u - 1.0f : sampleDisc(u));
        vec3 shift = onLens.x * frame.right + onLens.y * frame.up;
        view = frame.focusDistance * (flagged(frame.flags, kFrameSphereFocus) ? normalize(view) : view) - shift;
        ray.origin += shift;
    }
    ray.direction = normalize(view);
    float clipped = distanceToNearPlane(ray.direction);
    ray.origin += clipped * ray.direction;
    ray.throughput = vec3(1.0f);
    ray.id = 0u;
    ray.kind = kRayEye;
    ray.depth = 1u;
    ray.media = has.glass ? frame.eyeMedia : uvec2(0u);
    ray.coneWidth = frame.pixelWidth * (parallel ? 1.0f : clipped);
    ray.coneSpread = parallel ? 0.0f : frame.pixelWidth;
    ray.tMin = 0.0f;
    ray.seesBackground = true;
    ray.chain = filtersMedia() ? kChainDescribes : kChainOfEye;
    ray.claim = 0u;
    ray.scatterings = 0u;
    ray.bsdfPdf = 0.0f;
    ray.expectation = 0u;
    ray.ambientWeight = 1.0f;
    ray.mirrorProduct = 1.0f;
    ray.diffuseRays = world.indirectCount;
    return ray;
}
