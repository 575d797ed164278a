// A sample between the wavefront's kernels. Each kernel loads only the rows that it uses, and what it must know to
// choose them comes with the slot's number in the queue's entry.

const uint kEntrySecondRay = 1u << kSlotBits;  // The ray is in the second of the slot's two places.
const uint kEntryCulls = 2u << kSlotBits;      // As cullsBackFaces() says.
const uint kEntryResumes = 4u << kSlotBits;    // The ray has gone through something, and so has a Search.
const uint kEntryTraced = 8u << kSlotBits;     // It has its hit already.
const uint kEntryUnstored = 64u << kSlotBits;  // It is an eye ray, which is cheaper to make again than to load.
// In kQueueLights, kEntryCulls is of the ray that comes after the hit, and so is this: there is none.
const uint kEntryIsLast = 16u << kSlotBits;
const uint kEntryContinues = 32u << kSlotBits;  // The hit has taken some light samples, which Gathering::stage counts.

// Returns what lies above the slot: those flags, or a shadow ray's index.
uint takeSlot(uint entry) {
    slot = entry & ((1u << kSlotBits) - 1u);
    return entry >> kSlotBits;
}

uint rowOfRay(uint entry) {
    return rows.rays + (flagged(entry, kEntrySecondRay) ? rows.rowsPerRay : 0u);
}

uint cullingOf(Ray ray) {
    return has.culling && cullsBackFaces(ray) ? kEntryCulls : 0u;
}

void storeHit(Hit hit) {
    storeHitState(rows.hit, HitState(hit.distance, hit.primitive, hit.barycentrics));
    if (has.instances) storeInstanceInSearch(rows.search, hit.instance);
}

Hit loadHit() {
    HitState hit = loadHitState(rows.hit);
    return Hit(hit.distance, hit.primitive, has.instances ? loadInstanceInSearch(rows.search) : kNone,
               hit.barycentrics);
}

bool resumes(uint entry) {
    return has.alpha && flagged(entry, kEntryResumes);
}

SkippedSurface loadSkipped(uint entry) {
    if (!resumes(entry)) return nothingSkipped();
    Search search = loadSearch(rows.search);
    return SkippedSurface(search.skippedDistance, search.skippedPrimitive);
}

void storePassage(Passage passage) {
    storePassageState(rows.passage, PassageState(passage.throughput, passage.start, passage.media, passage.lastFace,
                                                 passage.stretches, passage.keptThroughput, passage.scattered,
                                                 passage.keptMedia, passage.keptStart, passage.keptLength));
}

Passage loadPassage(Ray ray, uint entry) {
    if (!has.volumes || !resumes(entry)) return beginPassage(ray);
    PassageState stored = loadPassageState(rows.passage);
    return Passage(stored.throughput, stored.start, stored.media, stored.lastFace, stored.stretches, stored.scattered,
                   stored.keptThroughput, stored.keptStart, stored.keptLength, stored.keptMedia);
}

const bool kStoresShadowMedia = RW_NEEDS_SHADOW_MEDIA(has, kUsesPathTables);

void storeShadowRay(uint index, ShadowRay shadow, uint log) {
    storeShadowGeometry(
        rows.shadowRays + kRowsOfShadowGeometry * index,
        ShadowGeometry(shadow.origin, shadow.distance, shadow.direction, shadow.physical, shadow.byFresnel,
                       shadow.stopsAtCasters, shadow.ofMedium, unpackMedia(shadow.media).x));
    if (kStoresShadowMedia) storeShadowMedia(rows.shadowMedia + index, ShadowMedia(shadow.media, shadow.glassGain));
    storeShadowLight(rows.shadowLights + index, ShadowLight(shadow.light, shadow.ofBackdrop, shadow.ofMedium,
                                                            shadow.route, min(log, kMaxRayLogs)));
}

// Only what traversal reads.
ShadowRay loadShadowRayToTrace(uint index) {
    ShadowGeometry stored = loadShadowGeometry(rows.shadowRays + kRowsOfShadowGeometry * index);
    ShadowRay shadow;
    shadow.origin = stored.origin;
    shadow.distance = stored.distance;
    shadow.direction = stored.direction;
    shadow.physical = stored.physical;
    shadow.byFresnel = stored.byFresnel;
    shadow.stopsAtCasters = stored.stopsAtCasters;
    shadow.ofMedium = stored.ofMedium;
    shadow.media = uvec2(stored.medium, 0u);
    shadow.glassGain = 1.0;
    return shadow;
}

// With what the surfaces on the way read too.
ShadowRay loadShadowRay(uint index) {
    ShadowRay shadow = loadShadowRayToTrace(index);
    if (!kStoresShadowMedia) return shadow;
    ShadowMedia stored = loadShadowMedia(rows.shadowMedia + index);
    shadow.media = stored.media;
    shadow.glassGain = stored.glassGain;
    return shadow;
}

void dimShadowLog(uint index, vec3 tint) {
    if (!wants.records) return;
    uint log = loadLogInShadowLight(rows.shadowLights + index);
    if (log == kMaxRayLogs) return;
    logs[log].weight *= tint;
    if (maxComponent(tint) == 0.0) logs[log].hit = 1u;
}

void dimShadowRay(uint index, vec3 tint) {
    uint row = rows.shadowLights + index;
    storeLightInShadowLight(row, tint * loadLightInShadowLight(row));
    dimShadowLog(index, tint);
}

void markLit(uint index) {
    addToLitRaysInWavefrontProgress(rows.progress, 1u << index);
}

// Hands this invocation's traversal steps to the slot, for the view of the traversal cost.
void addTraversalSteps() {
    if (wants.views) addToTraversalStepsInViewCounts(rows.viewCounts, traversalSteps);
    traversalSteps = 0u;
}

// Without its ray. Its sums are 0, so that they hold no registers, and gather only what this kernel adds.
Sample sampleOf(WavefrontProgress progress) {
    Sample state = emptySample(uvec2(progress.pixelX, progress.pixelY), progress.filmCount);
    state.stackSize = progress.stackSize;
    return state;
}

// Adds the slot's sums to those of `state`, and the light of the shadow rays that got through. Those are taken in
// order, so that a sum never depends on timing.
void addSumsOfSlot(inout Sample state, uint litRays) {
    Sample stored = state;
    stored.radiance = loadSampleSum(rows.sum).radiance;
    loadOtherSums(stored);
    vec3 weight = vec3(1.0);
    bool clamps = clampsDirectLight() && litRays != 0u;
    if (clamps) {
        stored.gathered = loadGatheredInGathering(rows.gathering);
        weight = loadDirectWeight(rows.directWeight).weight;
    }
    for (uint index = 0u; kHasLights && (litRays >> index) != 0u; ++index) {
        if (flagged(litRays, 1u << index)) {
            ShadowLight shadow = loadShadowLight(rows.shadowLights + index);
            vec3 gain = addShadowRay(stored, shadow.ofBackdrop, shadow.ofMedium, shadow.route, weight, shadow.light);
            if (wants.records && shadow.log < kMaxRayLogs) logs[shadow.log].contribution = gain;
        }
        if (kSingleLightSample) break;
    }
    if (clamps) storeGatheredInGathering(rows.gathering, stored.gathered);
    state.radiance += stored.radiance;
    state.transparency += stored.transparency;
    state.openness += stored.openness;
    state.signals.diffuse += stored.signals.diffuse;
    state.signals.specular += stored.signals.specular;
}

void storeSums(Sample state) {
    storeSampleSum(rows.sum, SampleSum(state.radiance, 0u));
    storeOtherSums(state);
}

// Most hits emit nothing and most shadow rays are blocked, so the sums are seldom touched. The eye ray's end `starts`
// them.
void updateSums(Sample state, WavefrontProgress progress, bool starts) {
    bool changes = starts || progress.litRays != 0u || state.radiance != vec3(0.0) || startsTeaching ||
                   (wants.transparency && vec4(state.transparency, state.openness) != vec4(0.0));
    if (changes) {
        if (!starts) addSumsOfSlot(state, progress.litRays);
        storeSums(state);
        if (startsTeaching) storeRadianceBeforeInCachedHit(rows.cachedHit, state.radiance);
    }
    startsTeaching = false;
    if (progress.litRays != 0u) storeLitRaysInWavefrontProgress(rows.progress, 0u);
    if (state.stackSize != progress.stackSize) storeStackSizeInWavefrontProgress(rows.progress, state.stackSize);
}
