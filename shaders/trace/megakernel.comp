#version 460
// Takes each slot one sample further, or as far into one as a short dispatch allows. Slot s has the pixels s,
// s + slotCount and so on. Nothing is added to a sample until the loop budget is known to have held, so a sample can be
// parked after any ray or light and go on from there.

layout(local_size_x = GROUP_SIZE) in;

#define WAVEFRONT false
#include "traversal/extensions.glsl"
#include "common/scene.glsl"
#include "traversal/traversal.glsl"
#include "generated/integrator.h"
#include "trace/pixels.glsl"
#include "trace/sample.glsl"
#include "trace/stages.glsl"

bool hasRaysLeft() {
    return traversalCount < job.rayLimit;
}

// The ray and its contact probe take turns in one loop, so that the traversal's code is compiled once for both.
Hit findHit(Ray ray, Query query, inout uint touchingFace) {
    if (!has.contacts) return intersectScene(query);
    Hit hit = Hit(0.0, kNone, kNone, vec2(0.0));
    Hit found = hit;
    uint face = kNone;
    uint searches = 0u;
    SkippedSurface passed = query.passed;
    bool goesOn = true;
    while (goesOn) {
        found = intersectScene(query);
        if (++searches == 1u) hit = found;
        goesOn = searches == 1u && startContactProbe(ray, hit, query, face);
    }
    if (searches == 2u) touchingFace = finishContactProbe(query, face, found, passed, hit);
    return hit;
}

Interaction findInteraction(inout Sample state) {
    Interaction interaction;
    interaction.passage = beginPassage(state.ray);
    SkippedSurface passed = nothingSkipped();
    uint layer = 0u;
    for (;;) {
        uint touchingFace = kNone;
        Hit hit = findHit(state.ray, closestHitQuery(state.ray, cullsBackFaces(state.ray), passed), touchingFace);
        interaction = interactionAt(state, hit, touchingFace, interaction.passage);
        passed = passedThrough(passed, hit, interaction.shading.alpha <= 0.0);
        if (!has.alpha || !goesStraightThrough(state, interaction, layer)) break;
    }
    finishInteraction(state, interaction);
    return interaction;
}

vec3 shadowTransmittance(ShadowRay shadow) {
    Query query = anyHitQuery(shadow);
    if (!LAYERED_SHADOWS) return vec3(intersectScene(query).primitive == kNone ? 1.0 : 0.0);
    vec3 tint = vec3(1.0);
    // The first search takes any hit, to end at once if that is opaque. The way to it says nothing of absorption.
    ShadowWalk walk = beginShadowWalk(shadow);
    walk.passed.distance = kFar;
    for (;;) {
        Hit hit = intersectScene(query);
        bool blocked = false;
        if (hit.primitive != kNone) {
            vec3 layer = crossHit(walk, shadow, hit);
            blocked = maxComponent(tint * layer) < kMinTransmittance;
            tint = blocked ? vec3(0.0) : query.anyHit ? tint : tint * layer;
            if (query.anyHit) walk = beginShadowWalk(shadow);
            resumeBehind(query, walk.passed, 0.0);
        }
        if (query.anyHit) walk.passed.distance = 0.0;
        query.anyHit = false;
        if (hit.primitive == kNone || blocked) break;
    }
    return tint * endShadowWalk(walk, shadow);
}

// Returns whether every light sample is done.
bool gatherLights(inout Sample state, Interaction interaction, Vertex vertex) {
    uint lights = lightSamplesAt(state, interaction);
    if (kHasLights && state.stage <= lights) {
        for (;;) {
            ShadowRay shadow = nextShadowRay(state, interaction, vertex);
            vec3 tint = vec3(0.0);
            if (shadow.needed) tint = shadowTransmittance(shadow);
            bool sound = withinLoopBudget();
            if (sound && shadow.needed) {
                vec3 gain = addShadowRay(state, shadow.ofBackdrop, shadow.ofMedium, shadow.route,
                                         vertex.result.directWeight, tint * shadow.light);
                record(logOfShadow(state.ray, shadow, tint, gain));
                countRay(state, kRayShadow);
            }
            state.stage += sound ? 1u : 0u;
            if (kSingleLightSample || !sound || state.stage > lights || !hasRaysLeft()) break;
        }
    }
    return state.stage > lights;
}

void followSample(inout Sample state) {
    for (;;) {
        Ray departed = state.ray;
        Interaction interaction = findInteraction(state);
        Vertex vertex = scatterAt(state, interaction);
        bool goesOn = withinLoopBudget();
        if (goesOn && state.stage == 0u) {
            describeInteraction(state, interaction, vertex);
            addEmitted(state, interaction, vertex);
            if (!state.finished) addCaustic(state, interaction, vertex);
        }
        goesOn = goesOn && !state.finished && gatherLights(state, interaction, vertex);
        if (goesOn) takeNextRay(state, interaction, vertex.result);
        // A sample that is parked at a hit follows its ray again.
        if (has.volumes && !goesOn) state.ray = departed;
        if (!mayScatter() || !goesOn || state.finished || !hasRaysLeft()) break;
    }
}

void park(Sample state) {
    storeRay(rows.rays, state.ray, 0u);
    storeSampleSum(rows.sum, SampleSum(state.radiance, state.stackSize));
    storeGathering(rows.gathering, Gathering(state.gathered, state.stage));
    storeOtherSums(state);
}

void unpark(inout Sample state) {
    loadOtherSums(state);
    SampleSum sum = loadSampleSum(rows.sum);
    Gathering gathering = loadGathering(rows.gathering);
    state.radiance = sum.radiance;
    state.stackSize = sum.parkedStackSize;
    state.gathered = gathering.gathered;
    state.stage = gathering.stage;
    state.ray = loadRay(rows.rays);
}

MegakernelProgress betweenSamples(uint pixelIndex, uint samplesDone) {
    return MegakernelProgress(pixelIndex, samplesDone, false, 0u, 0u);
}

void main() {
    slot = job.firstSlot + gl_GlobalInvocationID.x;
    if (slot >= job.endSlot) return;
    MegakernelProgress progress = betweenSamples(slot, 0u);
    if (!flagged(job.flags, kJobStarts)) progress = loadMegakernelProgress(rows.progress);
    if (progress.pixelIndex >= job.pixelCount) return;

    uvec2 pixel = pixelOfJob(progress.pixelIndex);
    vec4 color = colorOnFilm(pixel, progress.samplesDone);
    Sample state = generateSample(pixel, color.w);
    state.rays = progress.rays;
    traversalSteps = wants.views ? progress.traversalSteps : 0u;
    if (progress.parked) unpark(state);
    uint firstStage = state.stage;

    followSample(state);

    bool advanced = state.rays != progress.rays || state.stage != firstStage || state.finished;
    accumulateAovs(state);
    if (state.finished) {
        accumulateSample(state, color);
        progress = betweenSamples(progress.pixelIndex, progress.samplesDone + 1u);
    } else {
        park(state);
        progress.parked = true;
        progress.rays = state.rays;
        progress.traversalSteps = wants.views ? traversalSteps : 0u;
    }
    if (progress.samplesDone == job.samples) progress = betweenSamples(progress.pixelIndex + job.slotCount, 0u);
    storeMegakernelProgress(rows.progress, progress);
    if (progress.pixelIndex < job.pixelCount) {
        status.busyIteration = job.iteration;
        if (advanced) status.advancedIteration = job.iteration;
    }
    publishCounts();
}
