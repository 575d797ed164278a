// EXPERIMENT
#define MODE 1
const uint kReusedReservoirs = 4u;
const float kReservoirCellPixels = 1.0;
const float kReuseRadiusCells = 2.0;
const float kMaxReservoirCount = 6.0;

struct Reservoir {
    uint hash;
    uint light;
    float weight;
    float count;
};
Reservoir newReservoir = Reservoir(0u, 0u, 0.0, 0.0);

uint reservoirOfHash(uint hash) {
    return 4u * (hash & frame.reuseMask);
}

vec3 unshadowedLight(uint index, vec3 position, vec4 side, Sampler rng) {
    LightSample source = noLight();
    if (has.punctualLights && index < world.punctualLightCount) {
        source = samplePunctualLight(index, position, rng, 0u);
    } else if (has.areaLights) {
        source = samplePickedAreaLight(index, position, vec2(0.5), vec2(0.44, 0.5));
        source.light *= aliasAt(index).pmf;
    }
    return abs(source.light) * saturate(max(dot(source.direction, side.xyz), 0.0) + side.w + 0.01);
}

vec3 resampleLight(inout AliasSample pick, vec3 position, vec4 side, Sampler rng, uint rayId) {
    if (MODE == 0 || !reusesLight() || rayId != 0u) return vec3(1.0);
    float size = gridCellSize(position, kReservoirCellPixels);
    vec3 normal = unitOr(side.xyz, frame.forward);
    vec3 sum = vec3(0.0);
    vec3 chosenLight = vec3(1.0);
    float counts = 0.0;
    uint bits = mixBits(rng.pixelSeed ^ rng.reversedSample);
    Reservoir fresh = Reservoir(0u, pick.index, pick.pmf > 0.0 ? 1.0 / pick.pmf : 0.0, 1.0);
    uint index = 0u;
    uvec4 seen = uvec4(kNone);
    uvec4 seen2 = uvec4(kNone);
    while (index <= kReusedReservoirs) {
        bits = mixBits(bits + 1u);
        vec2 offset = sampleDisc(bytesOf(bits).xy) * (kReuseRadiusCells * size);
        uint hash = gridHashAt(position + basisAround(normal) * vec3(offset, 0.0), normal, size);
        uint at = reservoirOfHash(hash);
        Reservoir candidate = Reservoir(hash, gridWords[at + 1u], asFloat(gridWords[at + 2u]),
                                        gridWords[at] == hash + frame.reuseSeed ? asFloat(gridWords[at + 3u]) : 0.0);
        if (MODE == 3) candidate.weight = 1.0;
        if (MODE == 3) candidate.count = min(candidate.count, 1.0);
        if (index == kReusedReservoirs) candidate = fresh;
        if (MODE == 3 && (any(equal(seen, uvec4(candidate.light))) || any(equal(seen2, uvec4(candidate.light)))))
            candidate.count = 0.0;
        if (candidate.count > 0.0) {
            seen2 = uvec4(seen.w, seen2.xyz);
            seen = uvec4(candidate.light, seen.xyz);
        }
        counts += candidate.count;
        if (candidate.count * candidate.weight > 0.0 &&
            candidate.light < world.punctualLightCount + world.areaLightCount) {
            vec3 light = unshadowedLight(candidate.light, position, side, rng);
            vec3 contribution = light * (candidate.count * candidate.weight);
            sum += contribution;
            if (fractionOf(mixBits(bits)) * luminance(sum) < luminance(contribution)) {
                pick.index = candidate.light;
                chosenLight = light;
            }
        }
        ++index;
    }
    if (MODE == 3) counts = 1.0;
    float weight = luminance(sum) / (counts * luminance(chosenLight));
    newReservoir = Reservoir(gridHashAt(position, normal, size), pick.index, weight, min(counts, kMaxReservoirCount));
    pick.pmf = weight > 0.0 ? 1.0 / weight : 0.0;
    return sum / max(chosenLight * (counts * weight), 1e-30);
}
