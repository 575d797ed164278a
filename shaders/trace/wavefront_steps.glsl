// What each of the wavefront's kernels does to one slot. A step passes the slot on by a queue; but in the tail, which
// takes all steps in one invocation, it only notes what comes next.

const bool kInTail = STAGE == kStageTail;
uint tailQueue;  // The first of the pair that the slot would be in, or kNone once it has no more pixels.
uint tailEntry;
uint tailShadows = 0u;  // A bit for each shadow ray, as is the next.
uint tailWalks = 0u;
bool tailDescribes = false;

// To one of a pair of queues: to the one of this iteration if `isNow`.
void passOn(uint pair, bool isNow, uint entry) {
    if (!kInTail) push(isNow ? CURRENT(pair) : NEXT(pair), entry);
    tailQueue = pair;
    tailEntry = entry;
}

void passOnShadowRay(uint queue, uint index) {
    if (!kInTail) push(queue, slot | (index << kSlotBits));
    if (queue == kQueueShadows) tailShadows |= 1u << index;
    if (queue == kQueueTransmittance) tailWalks |= 1u << index;
}

// Intersect.

Query queryOfRay(uint entry) {
    return closestHitQuery(loadRayToTrace(rowOfRay(entry)), flagged(entry, kEntryCulls), loadSkipped(entry));
}

void finishRay(Hit hit) {
    storeHit(hit);
    addTraversalSteps();
}

void findContact(uint entry) {
    Hit hit = loadHit();
    Query probe;
    uint face;
    uint touchingFace = kNone;
    if (startContactProbe(loadRayToTrace(rowOfRay(entry)), hit, probe, face)) {
        touchingFace = finishContactProbe(probe, face, intersectScene(probe), loadSkipped(entry), hit);
        storeHit(hit);
    }
    storeTouchingFaceInContactState(rows.contact, touchingFace);
    addTraversalSteps();
}

void findHitAndContact(uint entry) {
    if (!flagged(entry, kEntryTraced)) finishRay(intersectScene(queryOfRay(entry)));
    if (has.contacts) findContact(entry);
}

// Generate.

// Puts the slot's finished sample on the film, unless it `isNew`, and starts its next.
void restart(bool isNew) {
    uvec2 pixel;
    uint done = job.samples;
    float filmCount = 0.0;
    if (!isNew) {
        WavefrontProgress progress = loadWavefrontProgress(rows.progress);
        Sample finished = sampleOf(progress);
        addSumsOfSlot(finished, progress.litRays);
        if (wants.views) {
            ViewCounts counted = loadViewCounts(rows.viewCounts);
            finished.rays = counted.rays;
            traversalSteps = counted.traversalSteps;
        }
        pixel = finished.pixel;
        done = progress.samplesDone;
        accumulateSample(finished, colorOnFilm(pixel, done++));
        filmCount = finished.filmCount + 1.0;
    }
    traversalSteps = 0u;
    tailQueue = kNone;
    if (done == job.samples) {
        uint next;
        TAKE_NUMBER(header.nextPixel, next)
        if (next >= job.pixelCount) return;
        pixel = pixelOfJob(next);
        done = 0u;
        filmCount = colorOnFilm(pixel, 0u).w;
    }
    Sample state = generateSample(pixel, filmCount);
    storeWavefrontProgress(rows.progress, WavefrontProgress(pixel.x, pixel.y, filmCount, done, 0u, 0u));
    if (wants.views) storeViewCounts(rows.viewCounts, ViewCounts(0u, 0u));
    const bool kTraces = TRACES_EYE_RAYS && !kInTail;
    const bool kStores = !kTraces || has.contacts;
    if (kStores) storeRay(rows.rays, state.ray, 0u);
    passOn(kQueueRays, true,
           slot | cullingOf(state.ray) | (kTraces ? kEntryTraced : 0u) | (kStores ? 0u : kEntryUnstored));
    if (kTraces) finishRay(intersectScene(closestHitQuery(state.ray, cullsBackFaces(state.ray), nothingSkipped())));
}

// Shade.

bool isUnstored(uint entry) {
    return TRACES_EYE_RAYS && !has.contacts && flagged(entry, kEntryUnstored);
}

Interaction interactionInSlot(inout Sample state, uint entry) {
    state.ray = isUnstored(entry) ? eyeRayOf(state) : loadRay(rowOfRay(entry));
    return interactionAt(state, loadHit(), has.contacts ? loadTouchingFaceInContactState(rows.contact) : kNone,
                         loadPassage(state.ray, entry));
}

// From a hit whose entry has the flags of kQueueLights.
void passOnToNextRay(uint entry) {
    if (flagged(entry, kEntryIsLast)) {
        passOn(kQueueFinished, false, slot);
    } else {
        passOn(kQueueRays, false, slot | (entry & kEntryCulls) | (~entry & kEntrySecondRay));
    }
}

// Takes light samples until the slot has no room for more shadow rays.
void sampleLights(Sample state, Interaction interaction, Vertex vertex, uint entry) {
    const uint kMaxLightsAtOnce = 256u;
    uint lights = lightSamplesAt(state, interaction);
    state.stage = !kSingleLightSample && flagged(entry, kEntryContinues) ? loadStageInGathering(rows.gathering) : 1u;
    uint last = min(lights, state.stage + kMaxLightsAtOnce);
    state.rays = 0u;
    for (; kHasLights && state.stage <= last && state.rays < job.shadowRays; ++state.stage) {
        ShadowRay shadow = nextShadowRay(state, interaction, vertex);
        if (shadow.needed) {
            if (!shadow.ofBackdrop && !shadow.ofMedium && !clampsDirectLight())
                shadow.light *= vertex.result.directWeight;
            storeShadowRay(state.rays, shadow, record(logOfShadow(state.ray, shadow, vec3(1.0), vec3(0.0))));
            // A medium dims a shadow ray even if that meets nothing.
            if (has.glass && shadow.media.x != 0u) {
                passOnShadowRay(kQueueTransmittance, state.rays);
            } else {
                passOnShadowRay(kQueueShadows, state.rays);
            }
            countRay(state, kRayShadow);
        }
        if (kSingleLightSample) break;
    }
    if (wants.views) addToRaysInViewCounts(rows.viewCounts, state.rays);
    if (!kSingleLightSample && state.stage <= lights) {
        storeStageInGathering(rows.gathering, state.stage);
        passOn(kQueueLights, false, entry | kEntryContinues);
    } else {
        passOnToNextRay(entry);
    }
}

// Adds what the hit emits, and stores the rays that it sends on. Returns its entry for kQueueLights.
uint scatter(inout Sample state, Interaction interaction, Vertex vertex, WavefrontProgress progress, uint entry) {
    forgetAovs();
    if (!SPLITS_SHADING || wants.views) describeInteraction(state, interaction, vertex);
    if (!SPLITS_SHADING) {
        accumulateAovs(state);
    } else if (state.ray.kind == kRayEye || describesSurface(state.ray.chain)) {
        if (!kInTail) push(kQueueDescriptions, entry);
        tailDescribes = true;
    }
    addEmitted(state, interaction, vertex);
    Sample next = state;
    if (!state.finished) takeNextRay(next, interaction, vertex.result);
    if (!next.finished) storeRay(rowOfRay(entry ^ kEntrySecondRay), next.ray, 0u);
    updateSums(next, progress, state.ray.kind == kRayEye);
    if (wants.views) addToRaysInViewCounts(rows.viewCounts, 1u);
    if (clampsDirectLight()) {
        storeGatheredInGathering(rows.gathering, state.gathered);
        storeDirectWeight(rows.directWeight, DirectWeight(vertex.result.directWeight));
    }
    return (entry & ~kEntryCulls) | (next.finished ? kEntryIsLast : cullingOf(next.ray));
}

// With `onlyLights`, the entry is one of kQueueLights.
void shade(uint entry, bool onlyLights) {
    WavefrontProgress progress = loadWavefrontProgress(rows.progress);
    Sample state = sampleOf(progress);
    if (onlyLights) updateSums(state, progress, false);
    Interaction interaction = interactionInSlot(state, entry);
    uint layer = resumes(entry) ? loadBlendedLayersInSearch(rows.search) : 0u;
    if (!onlyLights && goesStraightThrough(state, interaction, layer)) {
        SkippedSurface passed = passedThrough(loadSkipped(entry), loadHit(), interaction.shading.alpha <= 0.0);
        storeSearch(rows.search, Search(kNone, passed.distance, passed.primitive, layer));
        if (has.volumes) storePassage(interaction.passage);
        if (isUnstored(entry)) storeRay(rowOfRay(entry), state.ray, 0u);
        passOn(kQueueRays, false, (entry & ~(kEntryTraced | kEntryUnstored)) | kEntryResumes);
        return;
    }
    finishInteraction(state, interaction);
    Vertex vertex = scatterAt(state, interaction);
    if (!onlyLights) entry = scatter(state, interaction, vertex, progress, entry);
    if (state.finished || !kHasLights || lightSamplesAt(state, interaction) == 0u) {
        passOnToNextRay(entry);
    } else if (SPLITS_SHADING && !onlyLights) {
        passOn(kQueueLights, true, entry);
    } else {
        if (has.caustics && !flagged(entry, kEntryContinues)) {
            Sample lit = sampleOf(progress);
            addCaustic(lit, interaction, vertex);
            progress.litRays = 0u;
            updateSums(lit, progress, false);
        }
        sampleLights(state, interaction, vertex, entry);
    }
}

void describe(uint entry) {
    Sample state = sampleOf(loadWavefrontProgress(rows.progress));
    Interaction interaction = interactionInSlot(state, entry);
    finishInteraction(state, interaction);
    forgetAovs();
    describeInteraction(state, interaction, scatterAt(state, interaction));
    accumulateAovs(state);
}

// Shadow.

void finishShadowRay(uint index, Hit hit) {
    if (hit.primitive == kNone) {
        markLit(index);
    } else if (LAYERED_SHADOWS && !isOpaque(primitiveAt(hit.primitive).tag)) {
        passOnShadowRay(kQueueTransmittance, index);
    } else {
        dimShadowLog(index, vec3(0.0));
    }
    addTraversalSteps();
}

// The ray is dimmed in memory, and is fetched again after each traversal, to spare registers.
void walkShadowRay(uint index) {
    ShadowWalk walk = beginShadowWalk(loadShadowRay(index));
    float brightest = 1.0;
    for (;;) {
        Query query = anyHitQuery(loadShadowRayToTrace(index));
        query.anyHit = false;
        resumeBehind(query, walk.passed, 0.0);
        Hit hit = intersectScene(query);
        if (hit.primitive != kNone || (has.glass && walk.media.x != 0u)) {
            ShadowRay shadow = loadShadowRay(index | HIDDEN_ZERO);
            vec3 tint = hit.primitive != kNone ? crossHit(walk, shadow, hit) : endShadowWalk(walk, shadow);
            brightest *= maxComponent(tint);
            dimShadowRay(index, brightest < kMinTransmittance ? vec3(0.0) : tint);
        }
        if (hit.primitive == kNone || brightest < kMinTransmittance) break;
    }
    if (brightest >= kMinTransmittance) markLit(index);
    addTraversalSteps();
}
