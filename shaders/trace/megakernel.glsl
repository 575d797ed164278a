// Follows a sample's rays in one invocation. Nothing is added to a sample until the loop budget is known to have
// held, so a sample can be parked after any ray or light and go on from there.

// Returns whether every light sample is done.
bool gatherLights(inout Sample state, Interaction interaction, Vertex vertex) {
    uint lights = interaction.found ? lightSampleCount() : 0u;
    if ((has.punctualLights || has.areaLights || has.environmentMap) && state.stage <= lights) {
        for (;;) {
            ShadowRay shadow = shadowRayAt(interaction.material, interaction.surface, interaction.shading, vertex,
                                           state.ray, state.stage - 1u, state.rng);
            vec3 tint = vec3(0.0);
            if (shadow.needed) tint = shadowTransmittance(shadow);
            bool sound = withinLoopBudget();
            if (sound && shadow.needed) {
                vec3 gain = addDirectLight(vertex.result.directWeight, state.gathered, tint * shadow.light);
                record(logOfShadow(state.ray, shadow, tint, gain));
                countRay(state, kRayShadow);
                state.light += gain;
            }
            state.stage += sound ? 1u : 0u;
            if (kOneLightSample || !sound || state.stage > lights || !hasRaysLeft()) break;
        }
    }
    return state.stage > lights;
}

// Goes on with the first ray, and stacks the rest in the order of the CPU's recursion.
void takeNextRay(inout Sample state, bool found, Scattering result) {
    bool first = found && result.hasFirst;
    bool second = found && result.hasSecond;
    count(kCountTotalInternal, found && result.totalInternal);
    if (has.indirectRays && found && result.fanCount > 0u) storeRay(state.stackSize++, result.fan, result.fanCount);
    if (first && second) storeRay(state.stackSize++, result.second, 0u);
    state.stage = 0u;
    if (first) {
        state.ray = result.first;
    } else if (second) {
        state.ray = result.second;
    } else if (waitingRaysPerHit() > 0u && state.stackSize > 0u) {
        popRay(state);
    } else {
        state.finished = true;
    }
}

void followSample(inout Sample state) {
    for (;;) {
        Interaction interaction = findInteraction(state.ray, state.rng);
        Vertex vertex;
        if (interaction.found) {
            vertex = vertexAt(interaction.material, interaction.surface, interaction.shading, state.ray,
                              interaction.distance, state.rng);
        }
        bool goesOn = withinLoopBudget();
        if (goesOn && state.stage == 0u) {
            countInteraction(state, interaction);
            vec3 gain = interaction.found ? vertex.result.emitted : missRadiance(state.ray);
            record(interaction.found ? logOfHit(state.ray, gain, interaction.distance, interaction.surface,
                                                interaction.shading.normal, vertex.result.iors)
                                     : logOfRay(state.ray, gain));
            state.light += gain;
            state.gathered = vertex.result.gathered;
            state.stage = 1u;
            state.finished = showsFirstHit();
        }
        goesOn = goesOn && !state.finished && gatherLights(state, interaction, vertex);
        if (goesOn) takeNextRay(state, interaction.found, vertex.result);
        if (!mayScatter() || !goesOn || state.finished || !hasRaysLeft()) break;
    }
}
