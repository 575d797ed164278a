// A sample between the wavefront's kernels. Each kernel loads only the rows that it uses.

uint rowOfShadowRay(uint index) {
    return rows.shadowRays + kRowsOfShadowRayState * index;
}

void storeHit(Hit hit) {
    storeHitState(rows.hit, HitState(hit.distance, hit.primitive, hit.barycentrics));
    if (has.instances) storeInstanceInSearch(rows.search, hit.instance);
}

Hit loadHit() {
    HitState hit = loadHitState(rows.hit);
    return Hit(hit.distance, hit.primitive, has.instances ? loadSearch(rows.search).instance : kNone, hit.barycentrics);
}

void queueSearch(uint queue, SkippedSurface passed, uint layer) {
    if (has.alpha) storeSearch(rows.search, Search(kNone, passed.distance, passed.primitive, layer));
    push(queue, slot);
}

SkippedSurface loadSkipped() {
    if (!has.alpha) return nothingSkipped();
    Search search = loadSearch(rows.search);
    return SkippedSurface(search.skippedDistance, search.skippedPrimitive);
}

void storeShadowRay(uint index, ShadowRay shadow, uint log) {
    storeShadowRayState(
        rowOfShadowRay(index),
        ShadowRayState(shadow.origin, shadow.distance, shadow.direction, shadow.physical, shadow.byFresnel,
                       min(log, kMaxRayLogs), shadow.medium, shadow.light, shadow.ofBackdrop, shadow.route, 0u));
}

// Only what traversal and the surfaces on the way read.
ShadowRay loadShadowRay(uint index) {
    ShadowRayState stored = loadShadowRayState(rowOfShadowRay(index));
    ShadowRay shadow;
    shadow.origin = stored.origin;
    shadow.distance = stored.distance;
    shadow.direction = stored.direction;
    shadow.physical = stored.physical;
    shadow.byFresnel = stored.byFresnel;
    shadow.medium = stored.medium;
    return shadow;
}

void dimShadowRay(uint index, vec3 tint) {
    ShadowRayState stored = loadShadowRayState(rowOfShadowRay(index));
    storeLightInShadowRayState(rowOfShadowRay(index), tint * stored.light);
    if (!wants.records || stored.log == kMaxRayLogs) return;
    logs[stored.log].weight *= tint;
    if (maxComponent(tint) == 0.0) logs[stored.log].hit = 1u;
}

// Adds this invocation's traversal steps, for the view of the traversal cost.
void addStepsToSample() {
    if (wants.views)
        storeTraversalStepsInDirectWeight(rows.directWeight,
                                          loadDirectWeight(rows.directWeight).traversalSteps + traversalSteps);
}

void addStepsToShadowRay(uint index) {
    uint row = rowOfShadowRay(index);
    if (wants.views) storeTraversalStepsInShadowRayState(row, loadShadowRayState(row).traversalSteps + traversalSteps);
}

// All but the ray. The shadow rays of the last hit are added here, in order, so that a sum never depends on timing.
Sample loadSample() {
    WavefrontProgress progress = loadWavefrontProgress(rows.progress);
    SampleSum sum = loadSampleSum(rows.sum);
    Gathering gathering = Gathering(vec3(0.0), 0u);
    DirectWeight direct = DirectWeight(vec3(0.0), 0u);
    if (!kSingleLightSample) gathering = loadGathering(rows.gathering);
    if (!kSingleLightSample || wants.views) direct = loadDirectWeight(rows.directWeight);
    Sample state;
    state.pixel = uvec2(progress.pixelX, progress.pixelY);
    state.filmCount = progress.filmCount;
    state.rng = samplerOfPixel(state.pixel, sampleIndexOf(state));
    state.rays = progress.rays;
    state.radiance = sum.radiance;
    state.stackSize = sum.stackSize;
    state.gathered = gathering.gathered;
    state.stage = gathering.stage;
    loadOtherSums(state);
    state.finished = false;
    traversalSteps = direct.traversalSteps;
    for (uint index = 0u; kHasLights && index < sum.shadowRays; ++index) {
        ShadowRayState shadow = loadShadowRayState(rowOfShadowRay(index));
        vec3 gain = addShadowRay(state, shadow.ofBackdrop, shadow.route, direct.weight, shadow.light);
        traversalSteps += shadow.traversalSteps;
        if (wants.records && shadow.log < kMaxRayLogs) logs[shadow.log].contribution = gain;
    }
    return state;
}

void storeSample(Sample state, uint shadowRays, vec3 directWeight) {
    storeOtherSums(state);
    if (wants.views) storeRaysInWavefrontProgress(rows.progress, state.rays);
    storeSampleSum(rows.sum, SampleSum(state.radiance, state.stackSize, shadowRays));
    if (!kSingleLightSample) storeGathering(rows.gathering, Gathering(state.gathered, state.stage));
    if (!kSingleLightSample || wants.views)
        storeDirectWeight(rows.directWeight, DirectWeight(directWeight, traversalSteps));
}
