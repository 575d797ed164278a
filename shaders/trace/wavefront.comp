#version 460
// The wavefront scheduler (Laine, Karras and Aila 2013): each stage is a kernel over a queue of slots, chosen by STAGE.
// A slot keeps its pixel until that has all its samples, so the film's sums keep their order, and then takes the next.
//
// The host's KernelVariant decides three things. With TRACES_EYE_RAYS, generate traces the rays that it makes. With
// FUSES_INTERSECTION, shade traces its own. With SPLITS_SHADING, the AOVs and the light samples have kernels of their
// own, which each work out the hit again, and so need fewer registers.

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
#include "trace/wavefront_steps.glsl"

void generate(uint index) {
    bool starts = flagged(job.flags, kJobStarts);
    if (starts) {
        slot = job.firstSlot + index;
        if (slot >= job.endSlot) return;
    } else {
        if (index == 0u) {
            empty(NEXT(kQueueFinished));
            empty(NEXT(kQueueRays));
            empty(NEXT(kQueueLights));
            empty(kQueueDescriptions);
            empty(kQueueShadows);
            empty(kQueueTransmittance);
        }
        if (index >= sizeOf(CURRENT(kQueueFinished))) return;
        takeSlot(entryOf(CURRENT(kQueueFinished), index));
    }
    restart(starts);
}

Query queryOfEntry(uint entry) {
    uint index = takeSlot(entry);
    return STAGE == kStageShadow ? anyHitQuery(loadShadowRayToTrace(index)) : queryOfRay(entry);
}

void finishEntry(uint entry, Hit hit) {
    uint index = takeSlot(entry);
    if (STAGE == kStageShadow) finishShadowRay(index, hit);
    if (STAGE == kStageIntersect) finishRay(hit);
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
            uint next;
            TAKE_NUMBER(header.queues[queue].fetched, next)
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
    if (STAGE == kStageShadow || !flagged(entry, kEntryTraced)) finishEntry(entry, intersectScene(queryOfEntry(entry)));
#endif
}

// Tells the host how far the job is.
void reportQueues() {
    uint waiting = sizeOf(CURRENT(kQueueRays)) + sizeOf(CURRENT(kQueueLights));
    if (waiting > 0u && !kInTail) status.busyIteration = status.advancedIteration = job.iteration;
    if (waiting > job.thinQueue) status.thickIteration = job.iteration;
}

// A queue that is too thin to fill the device gains nothing from sorting its work, and would cost several dispatches
// for each ray of its longest sample. So one invocation takes each slot to its end. If the host has misjudged and the
// queue is thick, it stops early, so that the dispatch stays short.
void finishSlot(uint pair, uint entry) {
    const uint kMaxTailRays = 128u;
    uint size = sizeOf(CURRENT(pair));
    uint raysLeft = size <= job.thinQueue ? kMaxTailRays : max(kMaxTailRays / 8u * job.thinQueue / size, 1u);
    tailQueue = pair;
    tailEntry = entry;
    for (; raysLeft > 0u && tailQueue != kNone; --raysLeft) {
        entry = tailEntry;
        bool onlyLights = tailQueue == kQueueLights;
        if (!onlyLights) findHitAndContact(entry);
        if (!SPLITS_SHADING || !onlyLights) shade(entry, !SPLITS_SHADING && onlyLights);
        if (SPLITS_SHADING && tailDescribes) describe(entry);
        if (SPLITS_SHADING && tailQueue == kQueueLights) shade(tailEntry, true);
        tailDescribes = false;
        for (; kHasLights && tailShadows != 0u; tailShadows &= tailShadows - 1u) {
            uint index = uint(findLSB(tailShadows));
            finishShadowRay(index, intersectScene(anyHitQuery(loadShadowRayToTrace(index))));
        }
        for (; LAYERED_SHADOWS && tailWalks != 0u; tailWalks &= tailWalks - 1u) walkShadowRay(uint(findLSB(tailWalks)));
        if (tailQueue == kQueueFinished) restart(false);
    }
    if (tailQueue == kQueueRays) push(NEXT(kQueueRays), tailEntry);
    if (tailQueue == kQueueLights) push(NEXT(kQueueLights), tailEntry);
    if (tailQueue != kNone) status.busyIteration = status.advancedIteration = status.thickIteration = job.iteration;
}

void runQueue(uint index) {
    bool onlyLights = STAGE == kStageLight || (!(SPLITS_SHADING && STAGE == kStageShade) && !kSingleLightSample &&
                                               flagged(job.flags, kJobContinuesLights));
    uint pair = onlyLights ? kQueueLights : kQueueRays;
    uint queue = STAGE == kStageDescribe        ? kQueueDescriptions
                 : STAGE == kStageTransmittance ? kQueueTransmittance
                                                : CURRENT(pair);
    if ((STAGE == kStageShade || kInTail) && index == 0u) reportQueues();
    if (index >= sizeOf(queue)) return;
    uint entry = entryOf(queue, index);
    uint shadowRay = takeSlot(entry);
    if (STAGE == kStageContacts) findContact(entry);
    if (STAGE == kStageShade && FUSES_INTERSECTION && !onlyLights) findHitAndContact(entry);
    if (STAGE == kStageShade || STAGE == kStageLight) shade(entry, onlyLights);
    if (STAGE == kStageDescribe) describe(entry);
    if (STAGE == kStageTransmittance) walkShadowRay(shadowRay);
    if (kInTail) finishSlot(pair, entry);
}

void main() {
    if (job.slotCount == 0u) return;
    uint index = gl_GlobalInvocationID.x;
    if (STAGE == kStageGenerate) {
        generate(index);
    } else if (STAGE == kStageIntersect || STAGE == kStageShadow) {
        traceQueue(STAGE == kStageShadow ? kQueueShadows : CURRENT(kQueueRays), index);
    } else {
        runQueue(index);
    }
    if (!withinLoopBudget()) status.overran = 1u;
    publishCounts();
}
