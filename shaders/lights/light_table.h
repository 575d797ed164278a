// Next-event estimation over all of the scene's light. The light table lists the punctual lights and then the area
// lights, each group with an alias table beside it; the environment map is a third group.

// `group` picks among the groups.
RW_FN LightSample sampleLight(vec3 position, Sampler rng, uint rayId, float group) {
    vec2 choose = get2D(rng, rayId, kDimLightChoice);
    vec2 u = get2D(rng, rayId, kDimLight);
    vec3 pmfs = world.lightGroupPmfs;
    LightSample source = noLight();
    float pmf = 1.0f;
    if (has.punctualLights && group < pmfs.x) {
        uint cell = cellOf(choose.x, world.punctualLightCount);
        AliasSample pick = sampleAlias(aliasAt(cell), cell, choose.y);
        source = samplePunctualLight(pick.index, position, rng, rayId);
        pmf = pmfs.x * pick.pmf;
    } else if (has.areaLights && group < pmfs.x + pmfs.y) {
        source = sampleAreaLight(position, choose, u);
        pmf = pmfs.y;
    } else if (has.environmentMap && pmfs.z > 0.0f) {
        source = sampleEnvironment(choose, u);
        pmf = pmfs.z;
    }
    source.light /= pmf;
    source.pdf *= pmf;
    return source;
}

// The pdf per solid angle with which sampleLight() finds what a ray has hit.
RW_FN float lightPdfOfHit(RW_IN(MaterialRecord) material, RW_IN(Surface) surface, RW_IN(Ray) ray, float distance) {
    return has.areaLights
               ? world.lightGroupPmfs.y * areaLightPdf(material, surface, ray.origin, ray.direction, distance)
               : 0.0f;
}

RW_FN float lightPdfOfMiss(RW_IN(Ray) ray) {
    return has.environmentMap && world.lightGroupPmfs.z > 0.0f ? world.lightGroupPmfs.z * environmentPdf(ray.direction)
                                                               : 0.0f;
}
