// What a ray shows that comes from the eye, perhaps through glass, and hits nothing: the background, and on it the grid
// and the floor's shadows. Those are a ratio of shadowed to unshadowed light (Heitz, Hill and McGuire 2018).

#define RW_BACKDROP_TAKES_LIGHT (wants.shadowFloor)
#define RW_SENDS_SHADOW_RAYS \
    (has.punctualLights || has.areaLights || has.environmentMap || wants.occlusion || RW_BACKDROP_TAKES_LIGHT)

RW_CONST uint kFloorSkyRays = 6u;
RW_CONST uint kFloorRays = kFloorSkyRays + 2u;  // And one each for the punctual and the area lights.
RW_CONST uint kFloorLights = 8u;                // Of the punctual ones, that a sample chooses among.

RW_CONST float kSkyShadowReach = 0.3f;  // From the objects' box, as a fraction of its diagonal.

struct Backdrop {
    // What needs no shadow ray.
    vec3 radiance;
    vec3 transparency;
    vec3 onFloor;  // The part of `radiance` that the floor's light samples decide.
    // As radiance or as transparency: what each unit of a shadow ray's weight adds, or 0 if none is needed; and what
    // would show with no shadow.
    vec3 shadowed;
    vec3 unshadowed;
    vec3 floorPoint;
    float floorDistance;  // 0 if the ray misses the floor.
};

RW_FN bool seesBackdrop(RW_IN(Ray) ray) {
    return (wants.transparency || wants.blurredSky || wants.shadowFloor || wants.grid) && ray.seesBackground;
}

RW_FN vec3 blurredSkyRadiance(vec3 direction) {
    mat3 basis = basisAround(direction);
    vec3 sum = vec3(0.0f);
    for (int tap = 0; tap < 7; ++tap)
        sum += sunlessSkyRadiance(normalize(basis * vec3(0.1f * unitCircle(float(tap) / 7.0f), 1.0f)), 0.12f);
    return sum / 7.0f;
}

// One of the floor's light samples. Its light is its weight, and its pdf means nothing.
RW_FN LightSample floorLight(vec3 point, uint index, float skyWeight, Sampler rng, uint rayId) {
    LightSample source = noLight();
    if (index < kFloorSkyRays) {
        vec2 u = get2D(rng, rayId, kDimOcclusion);
        float turn = float(int(index));
        vec3 local = sampleCosineHemisphere(vec2((u.x + turn) / float(kFloorSkyRays), fract(u.y + 0.382f * turn)));
        source.direction = vec3(local.x, local.z, local.y);
        vec3 radiance = mix(ambientLight(source.direction), sunlessSkyRadiance(source.direction, 0.4f), skyWeight);
        source.light = vec3(luminance(radiance) * (kPi / float(kFloorSkyRays)) + 1e-9f);
    } else if (index == kFloorSkyRays && has.punctualLights && world.punctualLightCount > 0u) {
        vec2 u = get2D(rng, rayId, kDimLightChoice);
        uint count = min(world.punctualLightCount, kFloorLights);
        uint light = cellOf(u.x, world.punctualLightCount);
        float sum = 0.0f;
        for (uint each = 0u; each < count; ++each) {
            LightSample candidate = samplePunctualLight(light, point, rng, rayId);
            float weight = luminance(abs(candidate.light)) * max(candidate.direction.y, 0.0f);
            sum += weight;
            if (fract(u.y + 0.618f * float(int(each))) * sum < weight) source = candidate;
            light = light + 1u == world.punctualLightCount ? 0u : light + 1u;
        }
        source.light = vec3(sum * float(int(world.punctualLightCount)) / float(int(count)));
    } else if (index > kFloorSkyRays && has.areaLights && world.areaLightCount > 0u) {
        source = sampleAreaLight(point, get2D(rng, rayId, kDimLightChoice), get2D(rng, rayId, kDimLightKind));
        source.light = vec3(luminance(source.light) * max(source.direction.y, 0.0f));
    }
    return source;
}

// The fraction of a light sample that a shadow ray decides. Most of the floor needs none: the ray passes far from
// everything, or the sky's faint shadow has been faded out, so that it ends inside a picture.
RW_FN float blockableFraction(vec3 origin, vec3 direction, uint index) {
    vec3 offset = (world.center - origin) / world.size;
    vec3 miss = offset - max(dot(offset, direction), 0.0f) * direction;
    vec2 beyond = max(abs(vec2(offset.x, offset.z)) - vec2(world.halfWidth, world.halfDepth) / world.size, 0.0f);
    float near = index < kFloorSkyRays ? square(saturate(1.0f - square(length(beyond) / kSkyShadowReach))) : 1.0f;
    return dot(miss, miss) < 0.2501f ? near : 0.0f;
}

// The fraction of a pixel that the lines cover. They are a power of ten apart, and fade away from the objects.
RW_FN float gridCoverage(vec3 point, vec3 direction, float width) {
    vec2 level = vec2(direction.x, direction.z) / direction.y;
    vec2 footprint = width * sqrt(1.0f + level * level) / world.gridStep;
    vec2 place = vec2(point.x, point.z) / world.gridStep;
    vec2 fine = max(1.0f - abs(fract(place + 0.5f) - 0.5f) / footprint, 0.0f) * max(0.4f - 1.5f * footprint, 0.0f);
    vec2 bold = max(1.0f - 10.0f * abs(fract(0.1f * place + 0.5f) - 0.5f) / footprint, 0.0f) *
                max(0.9f - 0.3f * footprint, 0.0f);
    vec2 both = max(fine, bold);
    return max(both.x, both.y) * saturate(2.5f - 2.0f * length(point - world.center) / world.size);
}

// `skyLight` is what the ray would show without all this. `skyWeight` is how far the sky itself lights the floor, and
// not the ambient light.
RW_FN Backdrop backdropOf(RW_IN(Ray) ray, vec3 skyLight, float skyWeight, Sampler rng) {
    Backdrop backdrop;
    // Light; or with transparency, the fraction of the background that shows.
    vec3 shown = wants.transparency ? ray.throughput
                 : wants.blurredSky ? ray.throughput * blurredSkyRadiance(ray.direction)
                                    : skyLight;
    vec3 lines = vec3(0.0f);
    backdrop.shadowed = vec3(0.0f);
    float height = ray.origin.y - world.floorHeight;
    bool meets = (wants.shadowFloor || wants.grid) && height > 0.0f && ray.direction.y < -1e-4f;
    backdrop.floorDistance = meets ? height / -ray.direction.y : 0.0f;
    backdrop.floorPoint = ray.origin + backdrop.floorDistance * ray.direction;
    backdrop.floorPoint.y = world.floorHeight;
    if (wants.grid && meets) {
        float width =
            frame.pixelWidth * (flagged(frame.flags, kFrameParallel) ? 1.0f : length(backdrop.floorPoint - frame.eye));
        float ink = !wants.transparency && luminance(shown) < 0.3f ? 0.8f : 0.1f;
        float coverage = gridCoverage(backdrop.floorPoint, ray.direction, width);
        lines = coverage * ink * ray.throughput;
        shown *= 1.0f - coverage;
    }
    backdrop.unshadowed = shown;
    if (wants.shadowFloor && meets) {
        vec2 weights = vec2(0.0f);  // Of the samples that are sure to arrive, and of the others.
        for (uint index = 0u; index < kFloorRays; ++index) {
            LightSample source = floorLight(backdrop.floorPoint, index, skyWeight, rng, ray.id);
            float blockable = blockableFraction(backdrop.floorPoint, source.direction, index);
            weights += source.light.x * vec2(1.0f - blockable, blockable);
        }
        if (weights.y > 0.0f) {
            backdrop.shadowed = shown / (weights.x + weights.y);
            shown = backdrop.shadowed * weights.x;
        }
    }
    backdrop.onFloor = wants.shadowFloor && meets && !wants.transparency ? shown : vec3(0.0f);
    backdrop.radiance = wants.transparency ? lines : shown + lines;
    backdrop.transparency = wants.transparency ? shown : vec3(0.0f);
    return backdrop;
}

RW_FN void addBackdropToSignals(RW_INOUT(Signals) signals, RW_IN(Backdrop) backdrop, RW_IN(Ray) ray) {
    addToSignals(signals, routeOf(ray.chain | kChainNoisy),
                 routeOf(ray.chain) != 0u ? backdrop.radiance : backdrop.onFloor);
}

RW_FN uint floorRayCount(RW_IN(Backdrop) backdrop) {
    return wants.shadowFloor && maxComponent(backdrop.shadowed) > 0.0f ? kFloorRays : 0u;
}

// With FrameFeatures::transparency, its light is transparency.
RW_FN ShadowRay floorShadowRay(RW_IN(Backdrop) backdrop, uint index, float skyWeight, Sampler rng, RW_IN(Ray) ray) {
    LightSample source = floorLight(backdrop.floorPoint, index, skyWeight, rng, ray.id);
    float weight = source.light.x * blockableFraction(backdrop.floorPoint, source.direction, index);
    ShadowRay shadow = shadowAlong(backdrop.floorPoint, source, backdrop.shadowed * weight);
    shadow.route = routeOf(ray.chain | kChainNoisy);
    shadow.ofBackdrop = true;
    return shadow;
}

// The floor counts as a surface where it may be in shadow. A transparent background is black, as its light is.
RW_FN Aovs aovsOfBackdrop(RW_IN(Backdrop) backdrop, RW_IN(Ray) ray) {
    Aovs aovs = aovsOfMiss();
    if (wants.transparency) aovs.albedo = vec4(0.0f);
    if (wants.shadowFloor && backdrop.floorDistance > 0.0f && (backdrop.shadowed.x > 0.0f || wants.points)) {
        aovs.albedo.w = 1.0f;
        aovs.normalDepth = vec4(0.0f, 1.0f, 0.0f, backdrop.floorDistance + distanceToNearPlane(ray.direction));
    }
    return aovs;
}

// 1 where an eye ray's hit may let the background through.
RW_FN float mayShowBackground(RW_IN(Shading) shading) {
    return (has.glass && shading.pbr.transmission > 0.0f) || (has.alpha && flagged(shading.flags, kBlended)) ? 1.0f
                                                                                                             : 0.0f;
}
