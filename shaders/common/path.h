// What one hit does in the path integrator: next-event estimation, combined with sampling the BSDF by the
// power heuristic (Veach 1997). The back ends follow the path, each in its own way.

RW_CONST uint kRouletteDepth = 3u;

struct PathStep {
    vec3 emitted;  // On its way to the eye, as is the shadow's light.
    Shadow shadow;
    vec2 iors;
    bool continues;
    Ray next;
};

RW_FN float powerHeuristic(float density, float otherDensity) {
    return density == 0.0f ? 1.0f : 1.0f / (1.0f + square(min(otherDensity / density, 1e15f)));
}

// `bounces` counts the surfaces between the light and the eye.
RW_FN vec3 withoutFireflies(vec3 light, uint bounces) {
    float peak = largest(light);
    return shot.fireflyClamp > 0.0f && bounces > 1u && peak > shot.fireflyClamp ? light * (shot.fireflyClamp / peak)
                                                                                : light;
}

RW_FN vec3 pathMiss(RW_IN(Ray) ray) {
    float share = 1.0f;
    if (has(kHasSkyImage) && world.lightShares.z > 0.0f && ray.density > 0.0f) {
        share = powerHeuristic(ray.density, world.lightShares.z * skyDensity(ray.direction));
    }
    // Ambient light comes from all around, and is seen only by what it lights.
    vec3 ambient = vec3(world.ambientByAxis[0]) * (ray.density > 0.0f ? world.pathAmbient : 0.0f);
    return withoutFireflies(ray.weight * max(skyLight(ray.direction, 0.0f) * share, ambient), ray.depth - 1u);
}

// Whether a path goes through a partly covered surface. `layer` counts those it has gone through.
RW_FN bool slipsThrough(float alpha, Dice dice, uint rayId, uint layer) {
    if (!has(kHasAlpha) || alpha >= 1.0f) return false;
    return alpha <= 0.0f || (wants(kWantsPaths) && roll(dice, rayId + layer, kForCoverage).x >= alpha);
}

RW_FN LightSample sampleAnySource(vec3 position, Dice dice, uint rayId, float kind) {
    vec2 choose = roll(dice, rayId, kForLightChoice);
    vec2 u = roll(dice, rayId, kForLight);
    vec3 shares = world.lightShares;
    LightSample source = noLight();
    float chance = 1.0f;
    if (has(kHasLights) && kind < shares.x) {
        uint cell = cellOf(choose.x, world.lightCount);
        Pick pick = pickFrom(choiceAt(cell), cell, choose.y);
        source = sampleLight(pick.index, position, dice, rayId);
        chance = shares.x * pick.probability;
    } else if (has(kHasEmitters) && kind < shares.x + shares.y) {
        source = sampleEmitter(position, choose, u);
        chance = shares.y;
    } else if (has(kHasSkyImage) && shares.z > 0.0f) {
        source = sampleSky(choose, u);
        chance = shares.z;
    }
    source.light /= chance;
    source.density *= chance;
    return source;
}

RW_FN PathStep pathStepAt(RW_IN(MaterialRecord) material, RW_IN(Surface) surface, RW_IN(Shading) shading,
                          RW_IN(Ray) ray, float distance, Dice dice) {
    PathStep result;
    vec3 weight = ray.weight * transmittance(topMedium(ray.media), distance);
    float fog = ray.depth == 1u ? fogAmount(surface.position) : 0.0f;
    result.emitted = weight * fog * world.fogColor;
    weight *= 1.0f - fog;

    float share = 1.0f;
    if (has(kHasEmitters) && surface.sampledAsEmitter && ray.density > 0.0f) {
        float cosine = dot(ray.direction, surface.trueNormal);
        share = powerHeuristic(
            ray.density, world.lightShares.y * emitterDensity(material, surface.sphere, ray.origin, distance, cosine));
    }
    vec3 emitted = flagged(material.flags, kUnlit) ? shading.color : shading.emission * share;
    // A flat colour takes no light but the ambient, and would be black.
    if (!isPbr(material.flags) && material.diffuseWeight == 0.0f) {
        emitted += shading.color * material.ambientWeight * ambientLight(shading.normal);
    }
    result.emitted += withoutFireflies(weight * emitted, ray.depth - 1u);

    Boundary boundary = boundaryAt(material, shading, ray.media);
    Bsdf bsdf = makeBsdf(material, shading, ray.direction, boundary.iors);
    result.iors = boundary.iors;
    bool last = ray.depth >= shot.depth;
    vec2 fate = roll(dice, ray.id, kForLightKind);

    LightSample source = sampleAnySource(surface.position, dice, ray.id, fate.x);
    vec3 inward = source.direction * bsdf.basis;
    vec4 response = evaluateBsdf(bsdf, inward);
    // Light may not cross the true surface where the shading normal says that it does not.
    bool agrees = inward.z * dot(source.direction, shading.faceNormal) > 0.0f;
    float sourceShare = !agrees ? 0.0f : last ? 1.0f : powerHeuristic(source.density, response.w);
    vec3 lit = weight * vec3(response) * source.light * sourceShare;
    result.shadow = shadowTowards(surface, source, withoutFireflies(lit, ray.depth));

    BsdfSample scattered = sampleBsdf(bsdf, roll(dice, ray.id, kForLobe), roll(dice, ray.id, kForDirection));
    vec3 direction = unitOr(bsdf.basis * scattered.inward, shading.faceNormal);
    float height = dot(direction, shading.faceNormal);
    bool strays = scattered.inward.z * height <= 0.0f;
    // A mirror on a coarse mesh would lose these rays, and show dark rims.
    if (strays && scattered.density == 0.0f) direction -= 2.0f * height * shading.faceNormal;
    weight *= strays && scattered.density > 0.0f ? vec3(0.0f) : scattered.weight;
    // Clear glass and mirrors lose nothing, so roulette would only add noise to them.
    float survival = ray.depth >= kRouletteDepth ? min(largest(weight) * 2.0f, 1.0f) : 1.0f;

    result.next = childRay(ray, surface, distance, scattered.kind, direction);
    result.next.id = childId(ray.id, 0u);  // The same for every lobe, so that a pixel's samples stay stratified.
    result.next.weight = weight / max(survival, 1e-20f);
    result.next.density = scattered.density;
    result.next.coneSpread += 0.1f * scattered.blur;
    if (scattered.kind == kRayRefraction) result.next.media = boundary.mediaBeyond;
    result.continues = !last && largest(weight) > 0.0f && fate.y < survival;
    return result;
}
