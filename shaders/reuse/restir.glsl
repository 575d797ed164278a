// ReSTIR for the light BVH's choice at an eye ray's hit (Bitterli et al. 2020), with its reservoirs in the world's grid
// (Boisse 2021). A reservoir holds a light's index and its contribution weight, so it follows a light that moves.

const uint kReusedReservoirs = 4u;
const float kReservoirCellPixels = 1.0;
const float kReuseRadiusCells = 2.0;
const float kMaxReservoirCount = 6.0;  // A longer history darkens what is half in shadow.

// This invocation's, until radiance_cache.glsl keeps it with the sample. Its count is 0 if there is none.
struct Reservoir {
    GridCell cell;
    uint light;
    float weight;
    float count;
};
Reservoir newReservoir = Reservoir(GridCell(0u, 0u), 0u, 0.0, 0.0);

// What the middle of a light gives the surface, if nothing is in the way.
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
    if (!wants.reuse || !flagged(frame.flags, kFrameResamples) || rayId != 0u) return vec3(1.0);
    float size = gridCellSize(position, kReservoirCellPixels);
    vec3 normal = unitOr(side.xyz, frame.forward);
    vec3 sum = vec3(0.0);
    vec3 chosenLight = vec3(1.0);
    float counts = 0.0;
    uint bits = mixBits(rng.pixelSeed ^ rng.reversedSample);
    Reservoir candidate = Reservoir(GridCell(0u, 0u), pick.index, pick.pmf > 0.0 ? 1.0 / pick.pmf : 0.0, 1.0);
    uint index = 0u;
    while (index <= kReusedReservoirs) {
        bits = mixBits(bits + 1u);
        if (index > 0u) {
            vec2 offset = sampleDisc(bytesOf(bits).xy) * (kReuseRadiusCells * size);
            GridCell cell = gridCellAt(kOfReservoirs, position + basisAround(normal) * vec3(offset, 0.0), normal, size);
            uvec4 entry = gridEntries[cell.entry];
            candidate = Reservoir(cell, entry.z, asFloat(entry.w), countOfEntry(entry, cell));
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
    float weight = luminance(sum) / (counts * luminance(chosenLight));
    newReservoir = Reservoir(gridCellAt(kOfReservoirs, position, normal, size), pick.index, weight,
                             min(counts, kMaxReservoirCount));
    pick.pmf = weight > 0.0 ? 1.0 / weight : 0.0;
    // The colour of all the candidates, as that of one lamp would speckle the picture.
    return sum / max(chosenLight * (counts * weight), 1e-30);
}
