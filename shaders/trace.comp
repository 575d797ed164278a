#version 460
// Takes each pixel of a job one sample further, or as far into one as a short dispatch allows.

#include "traversal/extensions.glsl"
#include "common/scene.glsl"
#include "trace/invocation.glsl"
#include "traversal/traversal.glsl"
#include "generated/integrator.h"
#include "trace/sample.glsl"
#include "trace/interaction.glsl"
#include "trace/megakernel.glsl"

layout(binding = kBindInput) uniform usamplerBuffer pixelList;
layout(binding = kBindFilm, rgba32f) uniform restrict image2D filmColor;
layout(binding = kBindFilm + 1u, rgba32f) uniform restrict image2D filmVariance;
layout(binding = kBindFilm + 2u, rgba32f) uniform restrict image2D filmAlbedo;
layout(binding = kBindFilm + 3u, rgba32f) uniform restrict image2D filmNormalDepth;
layout(binding = kBindFilm + 4u, rgba32f) uniform restrict image2D filmResidual;

// A layer's value before a pixel's first sample is 0, whatever the image holds.
#define FILM_AT(layer) (color.w > 0.0 ? imageLoad(layer, pixel) : vec4(0.0))

void addAovs(ivec2 pixel, vec4 color) {
    vec4 albedo = FILM_AT(filmAlbedo);
    vec4 normalDepth = FILM_AT(filmNormalDepth);
    imageStore(filmAlbedo, pixel, albedo + (aovs.albedo - albedo) / (color.w + 1.0));
    imageStore(filmNormalDepth, pixel, normalDepth + (aovs.normalDepth - normalDepth) / (color.w + 1.0));
}

void addSample(ivec2 pixel, vec4 color, Sample state) {
    vec3 light = state.light;
    if (!isFinite(light) && !showsFirstHit()) {
        atomicAdd(status.badSamples, 1u);
        light = vec3(0.0);
    }
    vec3 value = showsFirstHit() ? firstHitColor(aovs) : sampleValue(light, state.rays, traversalSteps);
    if (wants.records) {
        status.replayedColor = value;
        return;
    }
    vec4 after = withSample(color, value);
    if (wants.residual && color.w >= kUncompensatedSamples) {
        vec4 residual = color.w > kUncompensatedSamples ? imageLoad(filmResidual, pixel) : vec4(0.0);
        after = withCompensatedSample(color, residual, value);
        imageStore(filmResidual, pixel, residual);
    }
    imageStore(filmColor, pixel, after);
    if (wants.variance) imageStore(filmVariance, pixel, FILM_AT(filmVariance) + varianceTerm(color, after, value));
}

void addCounts() {
    uint first = ((gl_WorkGroupID.y + gl_WorkGroupID.x) & (kCounterGroups - 1u)) * kCountersPerGroup;
    [[unroll]] for (uint counter = 0u; counter <= kCountTotalInternal; ++counter) {
        if (counts[counter] > 0u) atomicAdd(status.counters[first + counter], counts[counter]);
    }
}

void main() {
    slot = invocationSlot();
    uvec2 place = placeInJob();
    bool listed = flagged(job.flags, kJobListed);
    if (listed ? slot >= job.size.x : any(greaterThanEqual(place, job.size))) return;
    uint id = listed ? texelFetch(pixelList, int(slot)).x : 0u;
    ivec2 pixel = ivec2(listed ? uvec2(id & 0xffffu, id >> 16) : job.corner + place);

    // The samples done, whether one is parked, and its rays and traversal steps.
    uvec4 progress = flagged(job.flags, kJobStarts) ? uvec4(0u) : WORK(0u);
    if (progress.x >= job.samples) return;
    ivec2 onFilm = ivec2(wants.tiles ? filmPosition(frame.tiling, uvec2(pixel)) : uvec2(pixel) - frame.tiling.corner);
    bool empty = wants.records || (flagged(job.flags, kJobEmptyFilm) && progress.x == 0u);
    vec4 color = empty ? vec4(0.0) : imageLoad(filmColor, onFilm);
    uint sampleIndex = frame.firstSample + (wants.records ? job.replayedSample : uint(int(color.w)));

    Sample state;
    state.rng = samplerFor(frame.seed, uvec2(pixel), sampleIndex);
    state.ray = firstRay(eyeRay(uvec2(pixel), state.rng, sampleIndex));
    state.stage = 0u;
    state.gathered = vec3(0.0);
    state.light = vec3(0.0);
    state.stackSize = 0u;
    state.rays = progress.z;
    state.finished = false;
    traversalSteps = wants.views ? progress.w : 0u;
    aovs = aovsOfMiss();
    if (progress.y != 0u) unpark(state);

    uint firstStage = state.stage;
    followSample(state);

    if (wants.aovs && aovsAreNew && color.w < kUncompensatedSamples) addAovs(onFilm, color);
    if (state.finished) {
        addSample(onFilm, color, state);
        progress = uvec4(progress.x + 1u, 0u, 0u, 0u);
    } else {
        park(state);
        progress = uvec4(progress.x, 1u, state.rays, wants.views ? traversalSteps : 0u);
    }
    WORK(0u) = progress;
    if (flagged(job.flags, kJobReports) && progress.x < job.samples) {
        // 1: more to do. 2: and this dispatch got somewhere.
        atomicMax(status.unfinished, raysNow > 0u || state.stage != firstStage ? 2u : 1u);
    }
    if (wants.counts) addCounts();
}
