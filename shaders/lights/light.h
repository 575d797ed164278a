// Sampling the three sources of light: the scene's lights, area lights, and the environment map.

struct LightSample {
    vec3 direction;
    vec3 centerDirection;  // Not blurred by a soft light's size.
    float distance;
    vec3 light;   // What falls on a surface that faces it, divided by the probability of this sample.
    float pdf;    // Per solid angle; 0 where no scattered ray could find the same light.
    uint source;  // A light's index, or kNone.
};

RW_FN LightSample noLight() {
    LightSample result;
    result.direction = vec3(0.0f, 1.0f, 0.0f);
    result.centerDirection = result.direction;
    result.distance = kFar;
    result.light = vec3(0.0f);
    result.pdf = 0.0f;
    result.source = kNone;
    return result;
}

RW_FN LightSample sampleLight(uint index, vec3 position, Sampler rng, uint rayId) {
    RW_REF(LightRecord) light = lightAt(index);
    bool directional = flagged(light.flags, kLightDirectional);
    vec3 towards = directional ? -light.direction : light.position - position;
    float distance = max(length(towards), 1e-18f);
    LightSample result;
    result.centerDirection = towards / distance;
    result.direction = result.centerDirection;
    result.distance = directional ? kFar : distance;
    result.pdf = 0.0f;
    result.source = index;

    float divisor = light.attenuation.x + (light.attenuation.y + light.attenuation.z * distance) * distance;
    float cone = square(saturate((-dot(result.direction, light.direction) - light.spotEdge) * light.spotScale));
    float reach = saturate(1.0f - square(square(min(distance * light.inverseRange, 1.0f))));
    result.light = light.power * (cone * reach / (divisor > 0.0f ? divisor : 1.0f));

    if (has(kHasSoftLights) && light.radius > 0.0f) {
        vec3 shift;
        if (flagged(light.flags, kLightCentered)) {
            vec4 u = getCube(rng, rayId, kDimLight + 2u * index);
            shift = unitOr(vec3(u), vec3(0.0f)) * (u.w - 0.05f);
        } else {
            shift = basisAround(result.direction) * vec3(sampleDisc(get2D(rng, rayId, kDimLight + 2u * index)), 0.0f);
        }
        result.direction = unitOr(towards + light.radius * shift, result.direction);
    }
    return result;
}

struct AliasSample {
    uint index;
    float pmf;
};

RW_FN AliasSample sampleAlias(RW_IN(AliasEntry) entry, uint index, float u) {
    AliasSample pick;
    pick.index = u < entry.threshold ? index : entry.other;
    pick.pmf = u < entry.threshold ? entry.pmf : entry.aliasPmf;
    return pick;
}

RW_FN uint cellOf(float u, uint count) {
    return min(uint(int(u * float(int(count)))), count - 1u);
}

// 1 - cos of the half angle under which a sphere appears; 0 from inside.
RW_FN float sphereCap(vec4 sphere, vec3 position) {
    vec3 offset = vec3(sphere) - position;
    float sineSquared = sphere.w * sphere.w / dot(offset, offset);
    return sineSquared < 0.999f ? sineSquared / (1.0f + sqrt(1.0f - sineSquared)) : 0.0f;
}

// The pdf per solid angle with which sampleEmitter() finds a point. Seen from outside, a sphere is sampled
// over its outline; everything else is sampled by area.
RW_FN float emitterPdf(RW_IN(MaterialRecord) material, vec4 sphere, vec3 from, float distance, float cosine) {
    float cap = sphere.w > 0.0f ? sphereCap(sphere, from) : 0.0f;
    return material.emitterPdf *
           (cap > 0.0f ? 2.0f * sphere.w * sphere.w / cap : distance * distance / max(abs(cosine), 1e-8f));
}

RW_FN vec3 emittedLight(RW_IN(MaterialRecord) material, vec2 uv) {
    // The packer puts a glowing material's emission map first.
    if (!has(kHasMaps) || material.mapCount == 0u) return material.emission;
    RW_REF(MapRecord) map = mapAt(material.firstMap);
    return (map.flags & kMapRoleMask) == kMapEmission ? material.emission * vec3(sampleMap(map, uv, 0.0f))
                                                      : material.emission;
}

RW_FN LightSample sampleEmitter(vec3 position, vec2 choose, vec2 u) {
    uint cell = cellOf(choose.x, world.emitterCount);
    RW_REF(Emitter) emitter = emitterAt(sampleAlias(aliasAt(world.lightCount + cell), cell, choose.y).index);
    RW_REF(MaterialRecord) material = materialAt(emitter.material);
    uint kind = emitter.tag & kKindMask;
    vec2 around = unitCircle(u.y);
    vec2 barycentrics = sqrt(u.x) * vec2(1.0f - u.y, u.y);
    vec3 point = blend(emitter.a, emitter.b, emitter.c, barycentrics);
    vec3 normal = cross(emitter.b - emitter.a, emitter.c - emitter.a);
    vec2 uv = emitter.uvA + barycentrics.x * (emitter.uvB - emitter.uvA) + barycentrics.y * (emitter.uvC - emitter.uvA);
    vec4 sphere = vec4(0.0f);
    if (has(kHasDiscs) && kind == kDisc) {
        vec2 place = sqrt(mix(square(emitter.hole), 1.0f, u.x)) * around;
        point = emitter.a + place.x * emitter.b + place.y * emitter.c;
        normal = cross(emitter.b, emitter.c);
        uv = 0.5f + vec2(0.5f, -0.5f) * place;
    }
    if (has(kHasSpheres) && kind == kSphere) {
        sphere = vec4(emitter.a, abs(emitter.b.x));
        float cap = sphereCap(sphere, position);
        float drop = u.x * (cap > 0.0f ? cap : 2.0f);
        normal = basisAround(unitOr(emitter.a - position, vec3(0.0f, 0.0f, 1.0f))) *
                 vec3(sqrt(max(drop * (2.0f - drop), 0.0f)) * around, 1.0f - drop);
        point = emitter.a + sphere.w * normal;
        if (cap > 0.0f) {
            float along = dot(emitter.a - position, normal);
            vec3 miss = emitter.a - position - along * normal;
            point = position + (along - sqrt(max(square(sphere.w) - dot(miss, miss), 0.0f))) * normal;
        }
    }
    LightSample result = noLight();
    float distance = length(point - position);
    if (distance <= 0.0f) return result;
    result.direction = (point - position) / distance;
    result.centerDirection = result.direction;
    float cosine = -dot(result.direction, unitOfAnySize(normal));
    // Stops short, so that the emitter does not shadow itself.
    result.distance = distance * 0.999f - 4.0f * kRounding * maxComponent(abs(point)) / max(abs(cosine), 0.01f);
    result.pdf = emitterPdf(material, sphere, position, distance, cosine);
    bool hidden = flagged(emitter.tag, kSingleSided) && cosine < 0.0f;
    if (!hidden && result.pdf > 0.0f) result.light = emittedLight(material, uv) / result.pdf;
    return result;
}

RW_FN float environmentCellPdf(float pmf, float polarSine) {
    float cells = float(int(world.environmentCells.x * world.environmentCells.y));
    return pmf * cells / (kTwoPi * kPi * max(polarSine, 1e-6f));
}

// The pdf per solid angle with which sampleEnvironment() picks a direction.
RW_FN float environmentPdf(vec3 direction) {
    vec2 uv = skyCoordinates(direction);
    uint cell =
        cellOf(uv.y, world.environmentCells.y) * world.environmentCells.x + cellOf(uv.x, world.environmentCells.x);
    return environmentCellPdf(environmentAliasAt(cell).pmf, length(vec2(direction.x, direction.z)));
}

RW_FN LightSample sampleEnvironment(vec2 choose, vec2 u) {
    uint cell = cellOf(choose.x, world.environmentCells.x * world.environmentCells.y);
    AliasSample pick = sampleAlias(environmentAliasAt(cell), cell, choose.y);
    vec2 cells = vec2(world.environmentCells);
    float row = floor((float(int(pick.index)) + 0.5f) / cells.x);
    vec2 uv = (vec2(float(int(pick.index)) - row * cells.x, row) + u) / cells;
    LightSample result = noLight();
    result.direction = skyDirection(uv);
    result.centerDirection = result.direction;
    result.pdf = environmentCellPdf(pick.pmf, sin(kPi * uv.y));
    if (result.pdf > 0.0f) result.light = world.skyTop * environmentLevel(uv, 0u) / result.pdf;
    return result;
}

RW_FN ShadowRay shadowTowards(RW_IN(Surface) surface, RW_IN(LightSample) source, vec3 light) {
    ShadowRay shadow;
    shadow.needed = maxComponent(abs(light)) > 0.0f;
    shadow.origin = offsetRayOrigin(surface, source.direction);
    shadow.direction = source.direction;
    // A light set into a wall or a ceiling still shines.
    shadow.distance = source.distance * 0.99999f - 2.0f * surface.errorBound;
    shadow.light = light;
    shadow.source = source.source;
    return shadow;
}
