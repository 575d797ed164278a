// What a sample records of the surfaces at which its chains end; see film/chains.h. render/film.h says what each holds.

struct ChainEnds {
    bool hasVisible;
    bool hasReflected;
    vec4 visibleAlbedo;
    vec4 visibleNormalDepth;
    vec4 visiblePoint;
    float unshadowedTransparency;
    vec4 reflectedAlbedo;
    vec4 reflectedPoint;
};

// The sky is taken to lie this many times the scene's size away, where no flight shifts it by a pixel.
RW_CONST float kSkyDistance = 1e4f;

RW_FN vec4 pointRecord(vec3 position, vec3 normal, float gloss, uint kind) {
    return vec4((position - frame.eye) * mat3(frame.right, frame.up, frame.forward), packPoint(normal, gloss, kind));
}

// Without its colour, which dispersion draws anew for each sample.
RW_FN float chainWeight(RW_IN(Ray) ray) {
    return (abs(ray.throughput.x) + abs(ray.throughput.y) + abs(ray.throughput.z)) * (1.0f / 3.0f);
}

// `albedo` has the chain's weight, and in w whether this is a surface and not the sky.
RW_FN void endChain(RW_INOUT(ChainEnds) ends, RW_IN(Ray) ray, vec4 albedo, vec3 normal, float distance, float gloss) {
    vec3 position = ray.origin + distance * ray.direction;
    uint kind = ray.kind != kRayEye ? kPointInImage : albedo.w > 0.0f ? kPointDirect : kPointOfSky;
    vec4 point = wants.points ? pointRecord(position, normal, gloss, kind) : vec4(0.0f);
    if (flagged(ray.chain, kChainSpecular)) {
        ends.hasReflected = true;
        ends.reflectedAlbedo = albedo;
        ends.reflectedPoint = point;
        return;
    }
    float depth = ray.kind == kRayEye ? distance + distanceToNearPlane(ray.direction) : length(position - frame.eye);
    ends.hasVisible = true;
    ends.visibleAlbedo = albedo;
    ends.visibleNormalDepth = albedo.w * vec4(normal, depth);
    ends.visiblePoint = point;
    ends.unshadowedTransparency = 0.0f;
}

RW_FN void endWithNoReflection(RW_INOUT(ChainEnds) ends) {
    ends.hasReflected = true;
    ends.reflectedAlbedo = vec4(0.0f);
    ends.reflectedPoint = vec4(0.0f);
}

// The fraction of a surface's look that is an image of other things, and so moves with the eye.
RW_FN float glossOf(float alpha, float glossyAlbedo, float albedo) {
    return glossyAlbedo / max(albedo, 1e-6f) * saturate(1.0f - sqrt(alpha / kGlossyAlpha));
}

RW_FN void endChainAtHit(RW_INOUT(ChainEnds) ends, RW_IN(Ray) ray, RW_IN(Shading) shading, float distance,
                         RW_IN(Fork) fork, RW_IN(RoughLobes) lobes) {
    if (!followsChains() || !fork.ends) return;
    float weight = chainWeight(ray);
    // A filter for stills has one signal, and what glows is in it.
    vec3 albedo = wants.signals ? lobes.diffuse : lobes.diffuse + lobes.sharp + shading.emission;
    bool apart = wants.signals && fork.glossy != fork.diffuse;
    if (!apart) albedo += lobes.glossy;
    float gloss = apart ? 0.0f : glossOf(lobes.alpha, maxComponent(lobes.glossy), maxComponent(albedo));
    endChain(ends, ray, vec4(clamp(weight * albedo + strayWeight(ray.chain), 0.0f, 1.0f), 1.0f), shading.normal,
             distance, gloss);
    if (!fork.isReflected) return;
    endWithNoReflection(ends);
    if (!apart) return;
    ends.reflectedAlbedo = vec4(clamp(weight * lobes.glossy, 0.0f, 1.0f), 1.0f);
    ends.reflectedPoint =
        vec4(vec3(ends.visiblePoint), withGloss(ends.visiblePoint.w, glossOf(lobes.alpha, 1.0f, 1.0f)));
}

// For the filters, the floor is a surface whose albedo is the background. A transparent one is black, as its light is.
RW_FN void endChainAtMiss(RW_INOUT(ChainEnds) ends, RW_IN(Ray) ray, RW_IN(Backdrop) backdrop) {
    if (!describesSurface(ray.chain)) return;
    bool isBackdrop = seesBackdrop(ray);
    // History follows the whole floor, so that a shadow which moves onto a part of it finds some there.
    bool onFloor = isBackdrop && wants.shadowFloor && backdrop.floorDistance > 0.0f &&
                   (backdrop.shadowed.x > 0.0f || wants.points);
    // The sky is exact, and so in no signal.
    vec3 albedo = vec3(min((wants.signals ? 0.0f : chainWeight(ray)) + strayWeight(ray.chain), 1.0f));
    if (onFloor && wants.signals) albedo = backdrop.unshadowed / max(maxComponent(backdrop.unshadowed), 1.0f);
    if (isBackdrop && wants.transparency) albedo = vec3(0.0f);
    endChain(ends, ray, vec4(albedo, onFloor ? 1.0f : 0.0f), onFloor ? vec3(0.0f, 1.0f, 0.0f) : -ray.direction,
             onFloor ? backdrop.floorDistance : kSkyDistance * world.size, 0.0f);
    if (isBackdrop && wants.transparency && !flagged(ray.chain, kChainSpecular))
        ends.unshadowedTransparency = luminance(backdrop.unshadowed);
    if (flagged(ray.chain, kChainOwesReflected)) endWithNoReflection(ends);
}

// For an eye ray that ends so far away. How much a medium scatters changes with that distance, but with no surface's
// albedo or normal. Beams do not lie on what is behind them, so they get the short history of a gloss.
RW_FN void describeMedia(RW_INOUT(ChainEnds) ends, RW_IN(Ray) ray, float distance) {
    if (!filtersMedia()) return;
    ends.hasReflected = true;
    ends.reflectedAlbedo = vec4(1.0f);
    vec3 position = ray.origin + min(distance, 2.0f * world.size + distanceFromEye(world.center)) * ray.direction;
    ends.reflectedPoint = pointRecord(position, vec3(0.0f, 1.0f, 0.0f), 0.3f, kPointDirect);
}

// Where a hit shows an overlay, and sends no ray.
RW_FN void endChainAtOverlay(RW_INOUT(ChainEnds) ends, RW_IN(Ray) ray, RW_IN(Shading) shading, float distance,
                             vec3 light) {
    if (!describesSurface(ray.chain)) return;
    endChain(ends, ray, vec4(clamp(light, 0.0f, 1.0f), 1.0f), shading.normal, distance, 0.0f);
    if (!filtersMedia()) endWithNoReflection(ends);
}
