// Eye rays.

// Where in its pixel a sample lies, from 0 to 1.
RW_FN vec2 placeInPixel(Dice dice, uint sampleIndex) {
    if (flagged(shot.flags, kShotCenterRays) || (sampleIndex == 0u && shot.grid.x == 0u)) return vec2(0.5f);
    vec2 place = roll(dice, 0u, kForPixel);
    if (shot.grid.x == 0u) return place;
    // In floats, because software drivers divide integers one lane at a time.
    vec2 cells = vec2(shot.grid);
    float rows = floor((float(sampleIndex) + 0.5f) / cells.x);
    float batches = floor((rows + 0.5f) / cells.y);
    vec2 cell = vec2(float(sampleIndex) - rows * cells.x, rows - batches * cells.y);
    return (cell + (batches == 0.0f ? vec2(0.5f) : place)) / cells;
}

RW_FN Ray eyeRay(uvec2 pixel, Dice dice, uint sampleIndex) {
    vec2 onWindow = shot.windowOrigin + (vec2(pixel) + placeInPixel(dice, sampleIndex)) * shot.windowStep;
    vec3 across = onWindow.x * shot.right + onWindow.y * shot.up;
    bool parallel = flagged(shot.flags, kShotParallel);
    Ray ray;
    ray.origin = parallel ? shot.eye + across : shot.eye;
    vec3 view = parallel ? shot.forward : shot.forward + across;
    if (wants(kWantsLens) && shot.aperture > 0.0f) {
        vec2 u = roll(dice, 0u, kForLens);
        vec2 onLens = shot.aperture * (flagged(shot.flags, kShotSquareLens) ? 2.0f * u - 1.0f : pointInDisc(u));
        vec3 shift = onLens.x * shot.right + onLens.y * shot.up;
        view = shot.focusDistance * (flagged(shot.flags, kShotSphereFocus) ? normalize(view) : view) - shift;
        ray.origin += shift;
    }
    ray.direction = normalize(view);
    ray.weight = vec3(1.0f);
    ray.id = 0u;
    ray.kind = kRayEye;
    ray.depth = 1u;
    ray.media = uvec2(0u);
    ray.coneWidth = parallel ? shot.pixelWidth : 0.0f;
    ray.coneSpread = parallel ? 0.0f : shot.pixelWidth;
    ray.mirrorProduct = 1.0f;
    ray.indirectCount = world.indirectCount;
    ray.density = 0.0f;
    return ray;
}
