// The path integrator, by iteration. A step is added to the sample only if the loop budget held throughout,
// so a path can be parked at any bounce.

void followSample(inout Sample state) {
    for (;;) {
        Contact contact = findContact(state.ray, state.dice);
        PathStep step;
        step.shadow.needed = false;
        step.continues = false;
        if (contact.found && !showsFirstHit()) {
            step = pathStepAt(contact.material, contact.surface, contact.shading, state.ray, contact.distance, state.dice);
        } else {
            step.emitted = pathMiss(state.ray);
        }
        bool castsShadow = has(kHasLights | kHasEmitters | kHasSkyImage) && step.shadow.needed;
        vec3 tint = vec3(0.0);
        if (castsShadow) tint = shadowTint(step.shadow);

        bool sound = withinLoopBudget();
        if (sound) {
            noteContact(state, contact);
            record(contact.found ? logOfHit(state.ray, step.emitted, contact.distance, contact.surface,
                                            contact.shading.normal, step.iors)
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
