// The path integrator, by iteration. A step is added to the sample only if the loop budget held throughout,
// so a path can be parked at any bounce.

void followSample(inout Sample state) {
    for (;;) {
        Interaction interaction = findInteraction(state.ray, state.rng);
        PathStep step;
        step.shadow.needed = false;
        step.continues = false;
        if (interaction.found && !showsFirstHit()) {
            step = pathStepAt(interaction.material, interaction.surface, interaction.shading, state.ray, interaction.distance, state.rng);
        } else {
            step.emitted = pathMiss(state.ray);
        }
        bool castsShadow = has(kHasLights | kHasEmitters | kHasEnvironmentMap) && step.shadow.needed;
        vec3 tint = vec3(0.0);
        if (castsShadow) tint = shadowTransmittance(step.shadow);

        bool sound = withinLoopBudget();
        if (sound) {
            countInteraction(state, interaction);
            record(interaction.found ? logOfHit(state.ray, step.emitted, interaction.distance, interaction.surface,
                                            interaction.shading.normal, step.iors)
                                 : logOfRay(state.ray, step.emitted));
            state.light += step.emitted;
            if (castsShadow) {
                record(logOfShadow(state.ray, step.shadow, tint, tint * step.shadow.light));
                countRay(state, kRayShadow);
                state.light += tint * step.shadow.light;
            }
            state.ray = step.next;
            state.finished = !step.continues;
        }
        if (!sound || state.finished || !hasRaysLeft()) break;
    }
}
