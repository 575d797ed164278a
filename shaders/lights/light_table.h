// Next-event estimation over all of the scene's light. The light table lists the punctual lights and then the area
// lights, each group with an alias table beside it; the environment map is a third group. With many lights, the second
// group is the light BVH, which takes the lamps from the first.

// `group` picks among the groups. See clusterImportances() for `side`.
RW_FN LightSample sampleLight(vec3 position, vec4 side, Sampler rng, uint rayId, float group) {
    vec2 choose = get2D(rng, rayId, kDimLightChoice);
    vec2 u = get2D(rng, rayId, kDimLight);
    vec3 pmfs = world.lightGroupPmfs;
    LightSample source = noLight();
    float pmf = 1.0f;
    AliasSample pick;
    pick.index = kNone;
    pick.pmf = 1.0f;
    if (has.punctualLights && group < pmfs.x) {
        uint cell = cellOf(choose.x, world.punctualLightCount);
        pick = sampleAlias(aliasAt(cell), cell, choose.y);
        pmf = pmfs.x;
    } else if ((has.areaLights || has.lightTree) && group < pmfs.x + pmfs.y) {
        if (usesLightTree()) {
            pick = sampleLightTree(position, side, choose);
        } else {
            pick.index = pickAreaLight(choose);
        }
        pmf = pmfs.y;
    }
    if (pick.pmf == 0.0f) {
        pmf = 1.0f;
    } else if (has.punctualLights && pick.index < world.punctualLightCount) {
        source = samplePunctualLight(pick.index, position, rng, rayId);
        pmf *= pick.pmf;
    } else if (has.areaLights && pick.index != kNone) {
        source = samplePickedAreaLight(pick.index, position, choose, u);
        if (usesLightTree()) {
            source.light *= aliasAt(pick.index).pmf / pick.pmf;
            source.pdf = nominalTreePdf(materialAt(lightAt(pick.index).shape.material).areaPdf, source.pdf, position);
        }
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
    if (!has.areaLights) return 0.0f;
    float pdf = areaLightPdf(material, surface, ray.origin, ray.direction, distance);
    return world.lightGroupPmfs.y * (usesLightTree() ? nominalTreePdf(material.areaPdf, pdf, ray.origin) : pdf);
}

RW_FN float lightPdfOfMiss(RW_IN(Ray) ray) {
    return has.environmentMap && world.lightGroupPmfs.z > 0.0f ? world.lightGroupPmfs.z * environmentPdf(ray.direction)
                                                               : 0.0f;
}
