// A sample under way: its current ray, the stack of those still to follow, and what it has gathered.
// The stack lives in a buffer, so its depth costs no registers. The includer defines WAVEFRONT.

layout(binding = kBindWork, std430) restrict buffer Work {
    uvec4 work[];
};
layout(binding = kBindStatus, std430) restrict buffer StatusBlock {
    Status status;
};
layout(binding = kBindLogs, std430) restrict buffer Logs {
    RayLog logs[];
};

struct Sample {
    uvec2 pixel;
    float filmCount;  // The pixel's samples before this one.
    Sampler rng;
    Ray ray;
    uint stage;     // Of the current ray: 0 before its hit is counted, then 1 plus the light samples done.
    vec3 gathered;  // For addDirectLight().
    vec3 radiance;
    vec3 transparency;
    float openness;  // See Film::openness.
    Signals signals;
    uint stackSize;
    uint rays;
    bool finished;
};

uint slot;

// Rows of neighbouring slots lie side by side.
#define WORK(row) work[(row) * job.slotCount + slot]
#include "generated/path_state.glsl"
#include "trace/slot_layout.h"

SlotLayout rows = slotLayoutFor(has, wants, kUsesPathTables, WAVEFRONT, job.shadowRays);

const bool kSingleLightSample = kOneLightSample && !RW_BACKDROP_TAKES_LIGHT;
const bool kStoresRareRayState = RW_NEEDS_RARE_RAY_STATE(has, wants, kUsesPathTables);

// Returns what the sample's radiance gains.
vec3 addShadowRay(inout Sample state, bool ofBackdrop, uint route, vec3 weight, vec3 light) {
    vec3 gain = addShadowLight(state.transparency, state.gathered, ofBackdrop, weight, light);
    state.radiance += gain;
    addToSignals(state.signals, route, gain);
    return gain;
}

// What a sample gathers besides its radiance.
void storeOtherSums(Sample state) {
    if (wants.signals) storeSignalSums(rows.signals, SignalSums(state.signals.diffuse, 0u, state.signals.specular));
    if (wants.transparency) storeTransparency(rows.transparency, Transparency(state.transparency, state.openness));
}

void loadOtherSums(inout Sample state) {
    SignalSums sums = SignalSums(vec3(0.0), 0u, vec3(0.0));
    if (wants.signals) sums = loadSignalSums(rows.signals);
    state.signals = Signals(sums.diffuse, sums.specular);
    Transparency stored = Transparency(vec3(0.0), 0.0);
    if (wants.transparency) stored = loadTransparency(rows.transparency);
    state.transparency = stored.value;
    state.openness = stored.openness;
}

// Entry 0 is for the current ray, and the stack follows.
uint rowOfRay(uint entry) {
    return rows.rays + rows.rowsPerRay * entry;
}

uint rowOfRareState(uint entry) {
    return rowOfRay(entry + 1u) - kRowsOfRareRayState;
}

// With a `fanCount`, the entry stands for that many rays from fanRay().
void storeRay(uint entry, Ray ray, uint fanCount) {
    uint row = rowOfRay(entry);
    storeRayState(row, RayState(ray.origin, ray.id, ray.direction, ray.coneSpread, ray.throughput, ray.coneWidth));
    row += kRowsOfRayState;
    if (kUsesPathTables) {
        storePathState(row, PathState(ray.media, ray.bsdfPdf, ray.depth - 1u, ray.kind, ray.seesBackground, ray.tMin,
                                      ray.expectation));
    } else {
        storeWhittedState(row, WhittedState(ray.media, ray.mirrorProduct, ray.depth - 1u, ray.kind, ray.seesBackground,
                                            ray.tMin, ray.diffuseRays));
    }
    if (kStoresRareRayState)
        storeRareRayState(rowOfRareState(entry), RareRayState(ray.ambientWeight, fanCount, 0u, ray.chain));
}

Ray loadRay(uint entry) {
    RayState stored = loadRayState(rowOfRay(entry));
    PathState path = loadPathState(rowOfRay(entry) + kRowsOfRayState);
    WhittedState whitted = loadWhittedState(rowOfRay(entry) + kRowsOfRayState);
    Ray ray;
    ray.origin = stored.origin;
    ray.id = stored.id;
    ray.direction = stored.direction;
    ray.throughput = stored.throughput;
    ray.coneWidth = stored.coneWidth;
    ray.coneSpread = stored.coneSpread;
#define COMMON(field) (kUsesPathTables ? path.field : whitted.field)
    ray.media = COMMON(media);
    ray.depth = COMMON(bounces) + 1u;
    ray.kind = COMMON(kind);
    ray.seesBackground = COMMON(seesBackground);
    ray.tMin = COMMON(tMin);
#undef COMMON
    ray.chain = followsChains() ? loadRareRayState(rowOfRareState(entry)).chain : 0u;
    if (kUsesPathTables) {
        ray.bsdfPdf = path.bsdfPdf;
        ray.expectation = path.expectation;
        ray.ambientWeight = kStoresRareRayState ? loadRareRayState(rowOfRareState(entry)).ambientWeight : 1.0;
    } else {
        ray.mirrorProduct = whitted.mirrorProduct;
        ray.diffuseRays = whitted.diffuseRays;
    }
    return ray;
}

void popRay(inout Sample state) {
    uint entry = state.stackSize--;
    state.ray = loadRay(entry);
    if (!has.indirectRays) return;
    RareRayState fan = loadRareRayState(rowOfRareState(entry));
    if (fan.fanCount == 0u) return;
    state.ray = fanRay(state.ray, fan.nextOfFan, state.rng);
    if (fan.nextOfFan + 1u == fan.fanCount) return;
    storeNextOfFanInRareRayState(rowOfRareState(entry), fan.nextOfFan + 1u);
    ++state.stackSize;
}

// Returns the entry's index.
uint record(RayLog entry) {
    if (!wants.records) return 0u;
    uint index = status.logCount++;
    if (index < kMaxRayLogs) logs[index] = entry;
    return index;
}

uint counts[kCounterCount] = {0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u};

void count(uint counter, bool happened) {
    if (wants.counts) counts[counter] += happened ? 1u : 0u;
}

void countRay(inout Sample state, uint kind) {
    ++state.rays;
    [[unroll]] for (uint each = kRayEye; each <= kRayShadow; ++each)
        count(each, kind == each);
}

void publishCounts() {
    if (!wants.counts) return;
    counts[kCountTraversals] = traversalCount;
    counts[kCountLanes] = traversalLanes;
    uint first = (gl_WorkGroupID.x & (kCounterGroups - 1u)) * kCountersPerGroup;
    [[unroll]] for (uint counter = 0u; counter < kCounterCount; ++counter) {
        if (counts[counter] > 0u) atomicAdd(status.counters[first + counter], counts[counter]);
    }
}
