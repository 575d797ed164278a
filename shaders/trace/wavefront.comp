#version 460
// The wavefront scheduler (Laine, Karras and Aila 2013): each stage is a kernel over a queue of slots, chosen by STAGE.
// A slot keeps its pixel until that has all its samples, so the film's sums keep their order, and then takes the next.

layout(local_size_x = GROUP_SIZE) in;

#define WAVEFRONT true
#include "traversal/extensions.glsl"
#include "common/scene.glsl"
#include "traversal/traversal.glsl"
#include "generated/integrator.h"
#include "trace/pixels.glsl"
#include "trace/sample.glsl"
#include "trace/stages.glsl"
#include "trace/queues.glsl"
#include "trace/wavefront_state.glsl"

// An entry of the queues of shadow rays is a slot, and above it the ray's index.
const uint kShadowIndexShift = 28u;

uint takeSlotOfShadowRay(uint entry) {
    slot = entry & ((1u << kShadowIndexShift) - 1u);
    return entry >> kShadowIndexShift;
}

// Puts a finished sample on the film, and gives its slot a new one.
void generate(uint index) {
    uvec2 pixel;
    uint done = job.samples;
    float filmCount = 0.0;
    if (flagged(job.flags, kJobStarts)) {
        slot = job.firstSlot + index;
        if (slot >= job.endSlot) return;
    } else {
        uint size = sizeOf(kQueueFinished);
        if (index == 0u) {
            empty(NEXT(kQueueRays));
            empty(NEXT(kQueueContinuedLights));
            empty(kQueueShadows);
            empty(kQueueTransmittance);
        }
        if (index >= size) return;
        slot = entryOf(kQueueFinished, index);
        Sample finished = loadSample();
        pixel = finished.pixel;
        done = loadWavefrontProgress(rows.progress).samplesDone;
        accumulateSample(finished, colorOnFilm(pixel, done++));
        filmCount = finished.filmCount + 1.0;
    }
    if (done == job.samples) {
        uint next = atomicAdd(header.nextPixel, 1u);
        if (next >= job.pixelCount) return;
        pixel = pixelOfJob(next);
        done = 0u;
        filmCount = colorOnFilm(pixel, 0u).w;
    }
    Sample state = generateSample(pixel, filmCount);
    traversalSteps = 0u;
    storeWavefrontProgress(rows.progress, WavefrontProgress(pixel.x, pixel.y, filmCount, done, 0u));
    storeSample(state, 0u, vec3(0.0));
    storeRay(0u, state.ray, 0u);
    queueSearch(CURRENT(kQueueRays), nothingSkipped(), 0u);
}

Query queryOfEntry(uint entry) {
    if (STAGE == kStageShadow) return anyHitQuery(loadShadowRay(takeSlotOfShadowRay(entry)));
    slot = entry;
    return closestHitQuery(loadRay(0u), loadSkipped());
}

void finishEntry(uint entry, Hit hit) {
    if (STAGE == kStageShadow) {
        uint index = takeSlotOfShadowRay(entry);
        addStepsToShadowRay(index);
        if (hit.primitive != kNone && LAYERED_SHADOWS && !isOpaque(primitiveAt(hit.primitive).tag)) {
            push(kQueueTransmittance, entry);
        } else if (hit.primitive != kNone) {
            dimShadowRay(index, vec3(0.0));
        }
    } else {
        slot = entry;
        storeHit(hit);
        addStepsToSample();
    }
    traversalSteps = 0u;
}

void traceQueue(uint queue, uint index) {
    uint size = sizeOf(queue);
    uint entry;
#if DYNAMIC_FETCH
    // Lanes that are done take new rays once half of their subgroup is (Aila and Laine 2009). There is an invocation
    // for every ray, so each may stop after a few, which keeps any one group short.
    const uint kMaxFetches = 16u;
    Walk walk;
    walk.underWay = false;
    for (uint fetches = 0u;;) {
        if (!walk.underWay) {
            if (++fetches > kMaxFetches) break;
            uint next = atomicAdd(header.queues[queue].fetched, 1u);
            if (next >= size) break;
            entry = entryOf(queue, next);
            walk = beginWalk(queryOfEntry(entry));
        }
        countLanes();
        uint lanes = activeLanes();
        while (walk.underWay) {
            stepWalk(walk);
            if (2u * activeLanes() < lanes) break;
        }
        if (!walk.underWay) finishEntry(entry, walk.hit);
    }
#else
    if (index >= size) return;
    entry = entryOf(queue, index);
    finishEntry(entry, intersectScene(queryOfEntry(entry)));
#endif
}

void intersect(uint index) {
    if (index == 0u) {
        empty(kQueueFinished);
        uint waiting = sizeOf(CURRENT(kQueueRays)) + sizeOf(CURRENT(kQueueContinuedLights));
        if (waiting > 0u) status.busyIteration = status.advancedIteration = job.iteration;
    }
    traceQueue(CURRENT(kQueueRays), index);
}

void findContacts(uint index) {
    if (index >= sizeOf(CURRENT(kQueueRays))) return;
    slot = entryOf(CURRENT(kQueueRays), index);
    Hit hit = loadHit();
    Query probe;
    uint face;
    uint touchingFace = kNone;
    if (startContactProbe(loadRay(0u), hit, probe, face)) {
        touchingFace = finishContactProbe(probe, face, intersectScene(probe), loadSkipped(), hit);
        storeHit(hit);
    }
    storeTouchingFaceInContactState(rows.contact, touchingFace);
    addStepsToSample();
}

// Samples lights until the slot has no room for more shadow rays. Returns how many it queued.
uint queueShadowRays(inout Sample state, Interaction interaction, Vertex vertex) {
    const uint kMaxLightsAtOnce = 256u;
    uint last = min(lightSamplesAt(interaction), state.stage + kMaxLightsAtOnce);
    uint queued = 0u;
    for (; kHasLights && state.stage <= last && queued < job.shadowRays; ++state.stage) {
        ShadowRay shadow = nextShadowRay(state, interaction, vertex);
        if (shadow.needed) {
            storeShadowRay(queued, shadow, record(logOfShadow(state.ray, shadow, vec3(1.0), vec3(0.0))));
            countRay(state, kRayShadow);
            // A medium dims a shadow ray even if that meets nothing.
            bool walks = has.glass && shadow.medium != 0u;
            push(walks ? kQueueTransmittance : kQueueShadows, slot | (queued++ << kShadowIndexShift));
        }
        if (kSingleLightSample) break;
    }
    return queued;
}

void shade(uint index) {
    uint queue = CURRENT(flagged(job.flags, kJobContinuesLights) ? kQueueContinuedLights : kQueueRays);
    if (index >= sizeOf(queue)) return;
    slot = entryOf(queue, index);
    Sample state = loadSample();
    state.ray = loadRay(0u);
    Interaction interaction =
        interactionAt(state, loadHit(), has.contacts ? loadContactState(rows.contact).touchingFace : kNone);
    uint layer = has.alpha ? loadSearch(rows.search).blendedLayers : 0u;
    if (goesStraightThrough(state, interaction, layer)) {
        // Its state stays as it was stored, with the shadow rays still to add.
        queueSearch(NEXT(kQueueRays), passedThrough(loadSkipped(), loadHit(), interaction.shading.alpha <= 0.0), layer);
        return;
    }
    Vertex vertex = scatterAt(state, interaction);
    if (state.stage == 0u) addEmitted(state, interaction, vertex);
    accumulateAovs(state);

    // The next ray is stored before the lights are sampled, so that it holds no registers meanwhile. Only the last
    // visit to a hit may do so, and that is known beforehand if all its light samples would fit.
    bool lastVisit = state.finished || lightSamplesAt(interaction) < state.stage + job.shadowRays;
    Sample next = state;
    if (lastVisit && !state.finished) takeNextRay(next, interaction.found, vertex.result);
    if (lastVisit && !next.finished) storeRay(0u, next.ray, 0u);

    uint shadowRays = state.finished ? 0u : queueShadowRays(state, interaction, vertex);
    state.stackSize = next.stackSize;
    state.stage = lastVisit ? 0u : state.stage;
    storeSample(state, shadowRays, vertex.result.directWeight);
    if (!lastVisit) {
        push(NEXT(kQueueContinuedLights), slot);
    } else if (next.finished) {
        push(kQueueFinished, slot);
    } else {
        queueSearch(NEXT(kQueueRays), nothingSkipped(), 0u);
    }
}

void traceTransmittance(uint index) {
    if (index >= sizeOf(kQueueTransmittance)) return;
    // The ray is dimmed in memory, and it and its addresses are fetched again after each traversal, to spare registers.
    ShadowWalk walk = beginShadowWalk(loadShadowRay(takeSlotOfShadowRay(entryOf(kQueueTransmittance, index))).medium);
    float brightest = 1.0;
    for (;;) {
        Query query = anyHitQuery(loadShadowRay(takeSlotOfShadowRay(entryOf(kQueueTransmittance, index))));
        query.anyHit = false;
        resumeBehind(query, walk.passed, 0.0);
        Hit hit = intersectScene(query);
        if (hit.primitive != kNone || (has.glass && walk.media.x != 0u)) {
            uint ray = takeSlotOfShadowRay(entryOf(kQueueTransmittance, index | HIDDEN_ZERO));
            vec3 tint = hit.primitive != kNone ? crossHit(walk, loadShadowRay(ray), hit)
                                               : endShadowWalk(walk, loadShadowRay(ray));
            brightest *= maxComponent(tint);
            dimShadowRay(ray, brightest < kMinTransmittance ? vec3(0.0) : tint);
        }
        if (hit.primitive == kNone || brightest < kMinTransmittance) break;
    }
    addStepsToShadowRay(takeSlotOfShadowRay(entryOf(kQueueTransmittance, index)));
}

void main() {
    if (job.slotCount == 0u) return;
    uint index = gl_GlobalInvocationID.x;
    if (STAGE == kStageGenerate) generate(index);
    if (STAGE == kStageIntersect) intersect(index);
    if (STAGE == kStageContacts) findContacts(index);
    if (STAGE == kStageShade) shade(index);
    if (STAGE == kStageShadow) traceQueue(kQueueShadows, index);
    if (STAGE == kStageTransmittance) traceTransmittance(index);
    if (!withinLoopBudget()) status.overran = 1u;
    publishCounts();
}
