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

uint counts[kCounterCount] = {0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u};

void countStateWords(uint words) {
    if (WAVEFRONT && wants.counts) counts[kCountStateWords] += words;
}

// The same pair of rows of neighbouring slots lies side by side.
#define WORK(row) work[((row) & ~1u) * job.slotCount + 2u * slot + ((row) & 1u)]
#include "generated/path_state.glsl"
#include "trace/slot_layout.h"

SlotLayout rows = slotLayoutFor(has, wants, kUsesPathTables, WAVEFRONT, job.shadowRays);

const bool kSingleLightSample = kOneLightSample && !RW_BACKDROP_TAKES_LIGHT && !has.volumes;
const bool kStoresRareRayState = RW_NEEDS_RARE_RAY_STATE(has, wants, kUsesPathTables);

// Returns what the sample's radiance gains.
vec3 addShadowRay(inout Sample state, bool ofBackdrop, bool ofMedium, uint route, vec3 weight, vec3 light) {
    vec3 gain = addShadowLight(state.transparency, state.gathered, ofBackdrop, ofMedium, weight, light);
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

// The bottom entry is number 1.
uint rowOfStack(uint entry) {
    return rows.stack + rows.rowsPerRay * (entry - 1u);
}

const uint kRareRayRow = kRowsOfRayGeometry + (kUsesPathTables ? kRowsOfPathState : kRowsOfWhittedState);

// With a `fanCount`, it stands for that many rays from fanRay().
void storeRay(uint row, Ray ray, uint fanCount) {
    storeRayGeometry(row, RayGeometry(ray.origin, ray.id, ray.direction, ray.tMin, ray.depth - 1u, ray.kind,
                                      ray.seesBackground, ray.claim));
    if (kUsesPathTables) {
        storePathState(row + kRowsOfRayGeometry, PathState(ray.throughput, ray.bsdfPdf, ray.media, ray.coneWidth,
                                                           ray.coneSpread, ray.expectation));
    } else {
        storeWhittedState(row + kRowsOfRayGeometry, WhittedState(ray.throughput, ray.mirrorProduct, ray.media,
                                                                 ray.coneWidth, ray.coneSpread, ray.diffuseRays));
    }
    if (kStoresRareRayState)
        storeRareRayState(row + kRareRayRow, RareRayState(ray.ambientWeight, fanCount, 0u, ray.chain, ray.scatterings));
}

// Only the fields of a RayGeometry.
Ray loadRayToTrace(uint row) {
    RayGeometry stored = loadRayGeometry(row);
    Ray ray;
    ray.origin = stored.origin;
    ray.id = stored.id;
    ray.direction = stored.direction;
    ray.tMin = stored.tMin;
    ray.depth = stored.bounces + 1u;
    ray.kind = stored.kind;
    ray.seesBackground = stored.seesBackground;
    ray.claim = has.focusing || has.volumes ? stored.claim : kClaimNone;
    return ray;
}

#define TAKE_COMMON_FIELDS(stored)      \
    ray.throughput = stored.throughput; \
    ray.media = stored.media;           \
    ray.coneWidth = stored.coneWidth;   \
    ray.coneSpread = stored.coneSpread

Ray loadRay(uint row) {
    Ray ray = loadRayToTrace(row);
    RareRayState rare = RareRayState(1.0, 0u, 0u, 0u, 0u);
    if (kStoresRareRayState) rare = loadRareRayState(row + kRareRayRow);
    ray.chain = followsChains() ? rare.chain : 0u;
    ray.scatterings = has.volumes ? rare.scatterings : 0u;
    if (kUsesPathTables) {
        PathState path = loadPathState(row + kRowsOfRayGeometry);
        TAKE_COMMON_FIELDS(path);
        ray.bsdfPdf = path.bsdfPdf;
        ray.expectation = path.expectation;
        ray.ambientWeight = rare.ambientWeight;
    } else {
        WhittedState whitted = loadWhittedState(row + kRowsOfRayGeometry);
        TAKE_COMMON_FIELDS(whitted);
        ray.mirrorProduct = whitted.mirrorProduct;
        ray.diffuseRays = whitted.diffuseRays;
    }
    return ray;
}

void pushRay(inout Sample state, Ray ray, uint fanCount) {
    storeRay(rowOfStack(++state.stackSize), ray, fanCount);
}

void popRay(inout Sample state) {
    uint row = rowOfStack(state.stackSize--);
    state.ray = loadRay(row);
    if (!has.indirectRays) return;
    RareRayState fan = loadRareRayState(row + kRareRayRow);
    if (fan.fanCount == 0u) return;
    state.ray = fanRay(state.ray, fan.nextOfFan, state.rng);
    if (fan.nextOfFan + 1u == fan.fanCount) return;
    storeNextOfFanInRareRayState(row + kRareRayRow, fan.nextOfFan + 1u);
    ++state.stackSize;
}

// Returns the entry's index.
uint record(RayLog entry) {
    if (!wants.records) return 0u;
    uint index = status.logCount++;
    if (index < kMaxRayLogs) logs[index] = entry;
    return index;
}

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
#if COMBINES_ATOMICS
        uint sum = subgroupAdd(counts[counter]);
        if (sum > 0u && subgroupElect()) atomicAdd(status.counters[first + counter], sum);
#else
        if (counts[counter] > 0u) atomicAdd(status.counters[first + counter], counts[counter]);
#endif
    }
}
