// Point, spot, directional and ball lights, which no ray can hit.
// Of the record's shape, a is the position, b the direction, and c the three terms of attenuation.

RW_FN LightSample samplePunctualLight(uint index, vec3 position, Sampler rng, uint rayId) {
    RW_REF(LightRecord) light = lightAt(index);
    bool directional = flagged(light.flags, kLightDirectional);
    vec3 towards = directional ? -light.shape.b : light.shape.a - position;
    float distance = max(length(towards), 1e-18f);
    LightSample result;
    result.centerDirection = towards / distance;
    result.direction = result.centerDirection;
    result.distance = directional ? kFar : distance;
    result.pdf = 0.0f;
    result.source = index;
    result.focus = 1.0f;

    float divisor = light.shape.c.x + (light.shape.c.y + light.shape.c.z * distance) * distance;
    float cone = square(saturate((-dot(result.direction, light.shape.b) - light.spotEdge) * light.spotScale));
    float reach = saturate(1.0f - square(square(min(distance * light.inverseRange, 1.0f))));
    result.light = light.intensity * (cone * reach / (divisor > 0.0f ? divisor : 1.0f));

    if (has.softLights && light.radius > 0.0f) {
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
