// What rays that hit nothing show.

// u grows towards +z, with +x in the middle; v runs down from +y.
RW_FN vec2 skyCoordinates(vec3 direction) {
    return vec2(fract(azimuthTurns(direction.z, direction.x) + 0.5f + world.skyTurn),
                polarHalfTurns(direction.y, vec2(direction.x, direction.z)));
}

RW_FN vec3 skyDirection(vec2 uv) {
    vec2 across = sin(kPi * uv.y) * unitCircle(fract(uv.x - 0.5f - world.skyTurn));
    return vec3(across.x, cos(kPi * uv.y), across.y);
}

RW_FN float skylineHeight(vec3 direction) {
    float count = float(int(world.skylineCount));
    float place = fract(azimuthTurns(direction.x, -direction.z) + world.skyTurn) * count;
    uint low = min(uint(int(place)), world.skylineCount - 1u);
    uint high = low + 1u == world.skylineCount ? 0u : low + 1u;
    return mix(uintBitsToFloat(wordAt(world.firstSkylineHeight + low)),
               uintBitsToFloat(wordAt(world.firstSkylineHeight + high)), place - float(int(low)));
}

// `blur` is an angle in radians, over which an image is averaged.
RW_FN vec3 skyRadiance(vec3 direction, float blur) {
    if (has.environmentMap && world.environmentSize != 0u) {
        vec2 uv = skyCoordinates(direction);
        float texels = blur * float(int(world.environmentSize >> 16)) * (1.0f / kPi);
        float level = texels > 1.0f ? min(log2(texels), float(int(world.environmentLastLevel))) : 0.0f;
        return world.skyTop * sampleEnvironment(uv, level);
    }
    if (has.skyline && world.skylineCount != 0u) {
        return direction.y < skylineHeight(direction) ? world.skyGround : world.skyTop;
    }
    // A plain colour is a gradient between equal ones.
    float towardsPole =
        direction.y >= 0.0f ? 1.0f - square(square(1.0f - direction.y)) : saturate(-12.0f * direction.y);
    return world.skyHorizon + towardsPole * ((direction.y >= 0.0f ? world.skyTop : world.skyGround) - world.skyHorizon);
}

// For an integrator that has the environment map's sun as a light.
RW_FN vec3 sunlessSkyRadiance(vec3 direction, float blur) {
    vec3 radiance = skyRadiance(direction, blur);
    bool nearSun =
        has.environmentMap && world.sunCeiling > 0.0f && dot(direction, world.sunDirection) > kSunCosine - 2.0f * blur;
    return nearSun ? min(radiance, vec3(world.sunCeiling)) : radiance;
}

// The fraction of the sky's `radiance` in that direction which is focused light; see caustics/claims.h.
RW_FN float sunFraction(vec3 direction, vec3 radiance) {
    bool nearSun = has.focusing && has.environmentMap && world.sunCeiling > 0.0f &&
                   dot(direction, world.sunDirection) > kSunCosine;
    return nearSun ? 1.0f - world.sunCeiling / max(maxComponent(radiance), world.sunCeiling) : 0.0f;
}

RW_FN vec3 ambientLight(vec3 normal) {
    vec4 x = normal.x >= 0.0f ? world.ambientByAxis[0] : world.ambientByAxis[1];
    vec4 y = normal.y >= 0.0f ? world.ambientByAxis[2] : world.ambientByAxis[3];
    vec4 z = normal.z >= 0.0f ? world.ambientByAxis[4] : world.ambientByAxis[5];
    return vec3(z + normal.x * normal.x * (x - z) + normal.y * normal.y * (y - z));
}
