// The Whitted integrator, by iteration. Nothing is added to a sample until the loop budget is known to have
// held, so a sample can be parked after any ray or light and go on from there.

// Returns whether every source is done.
bool gatherSources(inout Sample state, Interaction interaction, Bounce bounce) {
    uint sources = interaction.found ? whittedSourceCount() : 0u;
    if (has(kHasLights | kHasEmitters) && state.stage <= sources) {
        for (;;) {
            ShadowRay shadow = whittedShadow(interaction.material, interaction.surface, interaction.shading, bounce, state.ray,
                                          state.stage - 1u, state.rng);
            vec3 tint = vec3(0.0);
            if (shadow.needed) tint = shadowTransmittance(shadow);
            bool sound = withinLoopBudget();
            if (sound && shadow.needed) {
                vec3 lit = withSource(state.ownLight, tint * shadow.light);
                vec3 gain = bounce.throughput * (lit - state.ownLight);
                record(logOfShadow(state.ray, shadow, tint, gain));
                countRay(state, kRayShadow);
                state.light += gain;
                state.ownLight = lit;
            }
            state.stage += sound ? 1u : 0u;
            if (!sound || state.stage > sources || !hasRaysLeft()) break;
        }
    }
    return state.stage > sources;
}

// Goes on with the reflection, and stacks the rest in the order of the CPU's recursion.
void takeNextRay(inout Sample state, bool found, Bounce bounce) {
    bool reflects = found && bounce.reflects;
    bool refracts = found && bounce.refracts;
    count(kCountTotalInternal, found && bounce.totalInternal);
    if (has(kHasIndirectRays) && found && bounce.indirectCount > 0u) {
        storeRay(state.stackSize++, bounce.indirect, bounce.indirectCount);
    }
    if (reflects && refracts) storeRay(state.stackSize++, bounce.refraction, 0u);
    state.stage = 0u;
    if (reflects) {
        state.ray = bounce.reflection;
    } else if (refracts) {
        state.ray = bounce.refraction;
    } else if (has(kHasGlass | kHasAlpha | kHasIndirectRays) && state.stackSize > 0u) {
        popRay(state);
    } else {
        state.finished = true;
    }
}

void followSample(inout Sample state) {
    for (;;) {
        Interaction interaction = findInteraction(state.ray, state.rng);
        Bounce bounce;
        if (interaction.found) {
            bounce = bounceAt(interaction.material, interaction.surface, interaction.shading, state.ray, interaction.distance, state.rng);
        }
        bool goesOn = withinLoopBudget();
        if (goesOn && state.stage == 0u) {
            countInteraction(state, interaction);
            vec3 gain = interaction.found ? bounce.unshaded + bounce.throughput * bounce.ownLight : whittedMiss(state.ray);
            record(interaction.found ? logOfHit(state.ray, gain, interaction.distance, interaction.surface, interaction.shading.normal,
                                            bounce.boundary.iors)
                                 : logOfRay(state.ray, gain));
            state.light += gain;
            state.ownLight = bounce.ownLight;
            state.stage = 1u;
            state.finished = showsFirstHit();
        }
        goesOn = goesOn && !state.finished && gatherSources(state, interaction, bounce);
        if (goesOn) takeNextRay(state, interaction.found, bounce);
        if (!has(kHasMirrors | kHasGlass | kHasAlpha | kHasIndirectRays)) break;
        if (!goesOn || state.finished || !hasRaysLeft()) break;
    }
}
