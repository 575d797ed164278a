// What one hit does in the path integrator: next-event estimation, combined with sampling the BSDF by the
// power heuristic (Veach 1997). The back ends follow the path, each in its own way.

RW_CONST uint kRouletteDepth = 3u;

struct PathStep {
    vec3 emitted;  // On its way to the eye, as is the shadow's light.
    ShadowRay shadow;
    vec2 iors;
    bool continues;
    Ray next;
};

RW_FN float powerHeuristic(float pdf, float otherPdf) {
    return pdf == 0.0f ? 1.0f : 1.0f / (1.0f + square(min(otherPdf / pdf, 1e15f)));
}

// `bounces` counts the surfaces between the light and the eye.
RW_FN vec3 clampFirefly(vec3 light, uint bounces) {
    float peak = maxComponent(light);
    return frame.fireflyClamp > 0.0f && bounces > 1u && peak > frame.fireflyClamp ? light * (frame.fireflyClamp / peak)
                                                                                  : light;
}

RW_FN vec3 pathMiss(RW_IN(Ray) ray) {
    float misWeight = 1.0f;
    if (has(kHasEnvironmentMap) && world.lightShares.z > 0.0f && ray.pdf > 0.0f) {
        misWeight = powerHeuristic(ray.pdf, world.lightShares.z * environmentPdf(ray.direction));
    }
    // Ambient light comes from all around, and is seen only by what it lights.
    vec3 ambient = vec3(world.ambientByAxis[0]) * (ray.pdf > 0.0f ? world.pathAmbient : 0.0f);
    return clampFirefly(ray.throughput * max(skyRadiance(ray.direction, 0.0f) * misWeight, ambient), ray.depth - 1u);
}

// Whether a path goes through a partly covered surface. `layer` counts those it has gone through.
RW_FN bool failsAlphaTest(float alpha, Sampler rng, uint rayId, uint layer) {
    if (!has(kHasAlpha) || alpha >= 1.0f) return false;
    return alpha <= 0.0f || (wants(kWantsPaths) && get2D(rng, rayId + layer, kDimCoverage).x >= alpha);
}

RW_FN LightSample sampleAnySource(vec3 position, Sampler rng, uint rayId, float kind) {
    vec2 choose = get2D(rng, rayId, kDimLightChoice);
    vec2 u = get2D(rng, rayId, kDimLight);
    vec3 shares = world.lightShares;
    LightSample source = noLight();
    float pmf = 1.0f;
    if (has(kHasLights) && kind < shares.x) {
        uint cell = cellOf(choose.x, world.lightCount);
        AliasSample pick = sampleAlias(aliasAt(cell), cell, choose.y);
        source = sampleLight(pick.index, position, rng, rayId);
        pmf = shares.x * pick.pmf;
    } else if (has(kHasEmitters) && kind < shares.x + shares.y) {
        source = sampleEmitter(position, choose, u);
        pmf = shares.y;
    } else if (has(kHasEnvironmentMap) && shares.z > 0.0f) {
        source = sampleEnvironment(choose, u);
        pmf = shares.z;
    }
    source.light /= pmf;
    source.pdf *= pmf;
    return source;
}

RW_FN PathStep pathStepAt(RW_IN(MaterialRecord) material, RW_IN(Surface) surface, RW_IN(Shading) shading,
                          RW_IN(Ray) ray, float distance, Sampler rng) {
    PathStep result;
    vec3 throughput = ray.throughput * transmittance(topMedium(ray.media), distance);
    float fog = ray.depth == 1u ? fogAmount(surface.position) : 0.0f;
    result.emitted = throughput * fog * world.fogColor;
    throughput *= 1.0f - fog;

    float misWeight = 1.0f;
    if (has(kHasEmitters) && surface.sampledAsEmitter && ray.pdf > 0.0f) {
        float cosine = dot(ray.direction, surface.geometricNormal);
        misWeight = powerHeuristic(
            ray.pdf, world.lightShares.y * emitterPdf(material, surface.sphere, ray.origin, distance, cosine));
    }
    vec3 emitted = flagged(material.flags, kUnlit) ? shading.color : shading.emission * misWeight;
    // A flat colour takes no light but the ambient, and would be black.
    if (!isPbr(material.flags) && material.diffuseWeight == 0.0f) {
        emitted += shading.color * material.ambientWeight * ambientLight(shading.normal);
    }
    result.emitted += clampFirefly(throughput * emitted, ray.depth - 1u);

    Boundary boundary = boundaryAt(material, shading, ray.media);
    Bsdf bsdf = makeBsdf(material, shading, ray.direction, boundary.iors);
    result.iors = boundary.iors;
    bool last = ray.depth >= frame.depth;
    vec2 roulette = get2D(rng, ray.id, kDimLightKind);

    LightSample source = sampleAnySource(surface.position, rng, ray.id, roulette.x);
    vec3 wi = source.direction * bsdf.basis;
    vec4 response = evaluateBsdf(bsdf, wi);
    // Light may not cross the geometric surface where the shading normal says that it does not.
    bool agrees = wi.z * dot(source.direction, shading.faceNormal) > 0.0f;
    float lightMisWeight = !agrees ? 0.0f : last ? 1.0f : powerHeuristic(source.pdf, response.w);
    vec3 lit = throughput * vec3(response) * source.light * lightMisWeight;
    result.shadow = shadowTowards(surface, source, clampFirefly(lit, ray.depth));

    BsdfSample scattered = sampleBsdf(bsdf, get2D(rng, ray.id, kDimLobe), get2D(rng, ray.id, kDimDirection));
    vec3 direction = unitOr(bsdf.basis * scattered.wi, shading.faceNormal);
    float height = dot(direction, shading.faceNormal);
    bool strays = scattered.wi.z * height <= 0.0f;
    // A mirror on a coarse mesh would lose these rays, and show dark rims.
    if (strays && scattered.pdf == 0.0f) direction -= 2.0f * height * shading.faceNormal;
    throughput *= strays && scattered.pdf > 0.0f ? vec3(0.0f) : scattered.weight;
    // Clear glass and mirrors lose nothing, so roulette would only add noise to them.
    float survival = ray.depth >= kRouletteDepth ? min(maxComponent(throughput) * 2.0f, 1.0f) : 1.0f;

    result.next = childRay(ray, surface, distance, scattered.kind, direction);
    result.next.id = childId(ray.id, 0u);  // The same for every lobe, so that a pixel's samples stay stratified.
    result.next.throughput = throughput / max(survival, 1e-20f);
    result.next.pdf = scattered.pdf;
    result.next.coneSpread += 0.1f * scattered.blur;
    if (scattered.kind == kRayRefraction) result.next.media = boundary.mediaBeyond;
    result.continues = !last && maxComponent(throughput) > 0.0f && roulette.y < survival;
    return result;
}
