// What every kind of light shares.

struct LightSample {
    vec3 direction;
    vec3 centerDirection;  // Not blurred by a soft light's size.
    float distance;
    vec3 light;   // What falls on a surface that faces it, divided by the probability of this sample.
    float pdf;    // Per solid angle; 0 where no scattered ray could find the same light.
    uint source;  // A punctual light's index, or kNone.
    float focus;  // The fraction of its light that is focused; see caustics/claims.h.
};

RW_FN LightSample noLight() {
    LightSample result;
    result.direction = vec3(0.0f, 1.0f, 0.0f);
    result.centerDirection = result.direction;
    result.distance = kFar;
    result.light = vec3(0.0f);
    result.pdf = 0.0f;
    result.source = kNone;
    result.focus = 0.0f;
    return result;
}

struct AliasSample {
    uint index;
    float pmf;
};

RW_FN AliasSample sampleAlias(RW_IN(AliasEntry) entry, uint index, float u) {
    AliasSample pick;
    pick.index = u < entry.threshold ? index : entry.alias;
    pick.pmf = u < entry.threshold ? entry.pmf : entry.aliasPmf;
    return pick;
}

RW_FN uint cellOf(float u, uint count) {
    return min(uint(int(u * float(int(count)))), count - 1u);
}
