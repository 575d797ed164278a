// Image lookups. They filter in the kernel, not in a sampler, so that every device and the CPU agree,
// and any number of images of any size need one descriptor.

// The four texels around a point of one mip level.
struct Footprint {
    uvec4 texels;
    vec4 weights;
};

// Wraps a coordinate into 0..1. Exactly 1 stays 1.
RW_FN float wrapCoordinate(float u, bool mirrored, bool clamped) {
    if (clamped) return saturate(u);
    if (mirrored) return 1.0f - abs(1.0f - 2.0f * fract(0.5f * u));
    return u == 1.0f ? u : fract(u);
}

// The two texels along one axis, and the second's weight.
RW_FN vec3 texelPair(float u, float count, bool repeats, uint flags) {
    float place = flagged(flags, kMapSpansCenters) ? u * (count - 1.0f) : u * count - 0.5f;
    if (flagged(flags, kMapNearest)) place = min(floor(place + 0.5f), count - 1.0f);
    float low = floor(place);
    float high = low + 1.0f;
    return vec3(low >= 0.0f ? min(low, count - 1.0f)
                : repeats   ? count - 1.0f
                            : 0.0f,
                high < count ? max(high, 0.0f)
                : repeats    ? 0.0f
                             : count - 1.0f,
                place - low);
}

RW_FN Footprint footprintAt(vec2 wrapped, uint flags, uint firstLevel, uint size, uint level) {
    int width = max(int((size & 0xffffu) >> level), 1);
    int height = max(int((size >> 16) >> level), 1);
    vec3 x = texelPair(wrapped.x, float(width), !flagged(flags, kMapMirrorU | kMapClampU), flags);
    vec3 y = texelPair(wrapped.y, float(height), !flagged(flags, kMapMirrorV | kMapClampV), flags);
    uint start = wordAt(firstLevel + level);
    uint top = start + uint(int(y.x) * width);
    uint bottom = start + uint(int(y.y) * width);
    uint left = uint(int(x.x));
    uint right = uint(int(x.y));
    Footprint footprint;
    footprint.texels =
        uvec4(texelAt(top + left), texelAt(top + right), texelAt(bottom + left), texelAt(bottom + right));
    footprint.weights = vec4((1.0f - x.z) * (1.0f - y.z), x.z * (1.0f - y.z), (1.0f - x.z) * y.z, x.z * y.z);
    return footprint;
}

// sRGB levels are blended as squares, which is close to blending their light and far cheaper.
RW_FN vec4 blendableTexel(uint texel, bool srgb) {
    vec4 value = bytesOf(texel);
    return srgb ? vec4(vec3(value) * vec3(value), value.w) : value;
}

RW_FN vec4 sampleLevel(RW_IN(MapRecord) map, vec2 wrapped, uint level) {
    Footprint at = footprintAt(wrapped, map.flags, map.firstLevel, map.size, level);
    bool srgb = flagged(map.flags, kMapSrgb);
    return at.weights.x * blendableTexel(at.texels.x, srgb) + at.weights.y * blendableTexel(at.texels.y, srgb) +
           at.weights.z * blendableTexel(at.texels.z, srgb) + at.weights.w * blendableTexel(at.texels.w, srgb);
}

// `width` is the footprint in the mesh's texture coordinates.
RW_FN vec4 sampleMap(RW_IN(MapRecord) map, vec2 uv, float width) {
    vec2 wrapped = vec2(
        wrapCoordinate(dot(map.uRow, vec3(uv, 1.0f)), flagged(map.flags, kMapMirrorU), flagged(map.flags, kMapClampU)),
        wrapCoordinate(dot(map.vRow, vec3(uv, 1.0f)), flagged(map.flags, kMapMirrorV), flagged(map.flags, kMapClampV)));
    float texels = width * map.texelDensity;
    float level = texels > 1.0f ? min(log2(texels), float(int(map.lastLevel))) : 0.0f;
    uint finer = uint(int(level));
    vec4 value = sampleLevel(map, wrapped, finer);
    if (fract(level) > 0.0f) value = mix(value, sampleLevel(map, wrapped, finer + 1u), fract(level));
    if (!flagged(map.flags, kMapSrgb)) return value;
    return vec4(fromSrgb(sqrt(value.x)), fromSrgb(sqrt(value.y)), fromSrgb(sqrt(value.z)), value.w);
}

// Three 9-bit mantissas and a 5-bit exponent; the largest value is 511.
RW_FN vec3 sharedExponentTexel(uint texel) {
    vec3 mantissas = vec3(float(int(texel & 511u)), float(int((texel >> 9) & 511u)), float(int((texel >> 18) & 511u)));
    return mantissas * uintBitsToFloat(((texel >> 27) + 96u) << 23);
}
