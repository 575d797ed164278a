// A sample under way: its current ray, the stack of those still to follow, and what it has gathered.
// The stack lives in a buffer, so its depth costs no registers and a sample can be parked between dispatches.

layout(binding = kBindWork, std430) restrict buffer Work {
    uvec4 work[];
};
layout(binding = kBindStatus, std430) restrict buffer StatusBlock {
    Status status;
};
layout(binding = kBindLogs, std430) restrict writeonly buffer Logs {
    RayLog logs[];
};

struct Sample {
    Sampler rng;
    Ray ray;
    uint stage;     // Of the current ray: 0 before its hit is counted, then 1 plus the light sources done.
    vec3 gathered;  // For addDirectLight().
    vec3 light;
    uint stackSize;
    uint rays;
    bool finished;
};

uint slot;
uint raysNow = 0u;  // In this dispatch.
uint layersNow = 0u;  // Surfaces that they went straight through, each of which costs a traversal too.
uint counts[kCountTotalInternal + 1u] = {0u, 0u, 0u, 0u, 0u, 0u, 0u};
Aovs aovs;
bool aovsAreNew = false;

#define WORK(row) work[(row) * job.slotCount + slot]
#define asBits floatBitsToUint

// `fan` is for rays that share an entry: how many there are, and above that the next one's number.
void storeRay(uint entry, Ray ray, uint fan) {
    uint row = kWorkHeaderRows + kRowsPerRay * entry;
    WORK(row) = uvec4(asBits(ray.origin), ray.id);
    WORK(row + 1u) = asBits(vec4(ray.direction, ray.payload));
    WORK(row + 2u) = uvec4(asBits(ray.throughput), (ray.depth - 1u) | (ray.kind << 6) | (ray.payloadBits << 8) | (fan << 16));
    WORK(row + 3u) = uvec4(ray.media, asBits(ray.coneWidth), asBits(ray.coneSpread));
}

Ray loadRay(uint entry, out uint fan) {
    uint row = kWorkHeaderRows + kRowsPerRay * entry;
    uvec4 origin = WORK(row);
    vec4 direction = asFloat(WORK(row + 1u));
    uvec4 throughput = WORK(row + 2u);
    uvec4 rest = WORK(row + 3u);
    fan = throughput.w >> 16;
    Ray ray;
    ray.origin = asFloat(origin.xyz);
    ray.id = origin.w;
    ray.direction = direction.xyz;
    ray.payload = direction.w;
    ray.throughput = asFloat(throughput.xyz);
    ray.depth = (throughput.w & 63u) + 1u;
    ray.kind = (throughput.w >> 6) & 3u;
    ray.payloadBits = (throughput.w >> 8) & 255u;
    ray.media = rest.xy;
    ray.coneWidth = asFloat(rest.z);
    ray.coneSpread = asFloat(rest.w);
    return ray;
}

void popRay(inout Sample state) {
    uint fan;
    state.ray = loadRay(--state.stackSize, fan);
    if (!has.indirectRays || fan == 0u) return;
    state.ray = fanRay(state.ray, fan >> 8, state.rng);
    if ((fan >> 8) + 1u < (fan & 255u)) WORK(kWorkHeaderRows + kRowsPerRay * state.stackSize++ + 2u).w += 1u << 24;
}

// Row 0 is written by the caller.
void park(Sample state) {
    storeRay(state.stackSize, state.ray, 0u);
    WORK(1u) = uvec4(asBits(state.light), state.stackSize);
    WORK(2u) = uvec4(asBits(state.gathered), state.stage);
}

void unpark(inout Sample state) {
    uvec4 light = WORK(1u);
    uvec4 gathered = WORK(2u);
    state.light = asFloat(light.xyz);
    state.stackSize = light.w;
    state.gathered = asFloat(gathered.xyz);
    state.stage = gathered.w;
    uint fan;
    state.ray = loadRay(state.stackSize, fan);
}

bool hasRaysLeft() {
    return raysNow + layersNow < job.rayLimit;
}

void count(uint counter, bool happened) {
    if (wants.counts) counts[counter] += happened ? 1u : 0u;
}

void countRay(inout Sample state, uint kind) {
    ++state.rays;
    ++raysNow;
    [[unroll]] for (uint each = kRayEye; each <= kRayShadow; ++each) count(each, kind == each);
}

void record(RayLog entry) {
    if (!wants.records) return;
    uint index = status.logCount++;
    if (index < kMaxRayLogs) logs[index] = entry;
}
