// Image lookups. Those here filter in the kernel, so that any number of images of any size need one descriptor, and the
// CPU can run them. Where the host defines IMAGE_COUNT, images.glsl hands the filtering to the device's samplers.

// Wraps a coordinate into 0..1. Exactly 1 stays 1.
RW_FN float wrapCoordinate(float u, bool mirrored, bool clamped) {
    if (clamped) return saturate(u);
    if (mirrored) return 1.0f - abs(1.0f - 2.0f * fract(0.5f * u));
    return u == 1.0f ? u : fract(u);
}

RW_FN ivec2 mipSize(uint size, uint level) {
    return ivec2(max(int((size & 0xffffu) >> level), 1), max(int((size >> 16) >> level), 1));
}

// Along one axis. Whole numbers are texels' centres.
RW_FN float texelPlace(float u, float count, uint flags) {
    float place = flagged(flags, kMapSpansCenters) ? u * (count - 1.0f) : u * count - 0.5f;
    return flagged(flags, kMapNearest) ? min(floor(place + 0.5f), count - 1.0f) : place;
}

// As a map of bytes would hold it, with 128 for 0.
RW_FN vec4 levelsOfNormal(vec4 normal) {
    return normal * (127.0f / 255.0f) + 128.0f / 255.0f;
}

RW_FN bool holdsHalves(uint flags) {
    return has.halfMaps && flagged(flags, kMapHalves);
}

#ifdef IMAGE_COUNT
#include "materials/images.glsl"
#else

// The four texels around a point of one mip level.
struct Footprint {
    uint start;    // Of the level, among the table's words.
    uvec4 places;  // Counted in texels from there.
    vec4 weights;
};

// The two texels along one axis, and the second's weight.
RW_FN vec3 texelPair(float u, float count, bool repeats, uint flags) {
    float place = texelPlace(u, count, flags);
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
    int width = mipSize(size, level).x;
    int height = mipSize(size, level).y;
    vec3 x = texelPair(wrapped.x, float(width), !flagged(flags, kMapMirrorU | kMapClampU), flags);
    vec3 y = texelPair(wrapped.y, float(height), !flagged(flags, kMapMirrorV | kMapClampV), flags);
    uint top = uint(int(y.x) * width);
    uint bottom = uint(int(y.y) * width);
    uint left = uint(int(x.x));
    uint right = uint(int(x.y));
    Footprint footprint;
    footprint.start = wordAt(firstLevel + level);
    footprint.places = uvec4(top + left, top + right, bottom + left, bottom + right);
    footprint.weights = vec4((1.0f - x.z) * (1.0f - y.z), x.z * (1.0f - y.z), (1.0f - x.z) * y.z, x.z * y.z);
    return footprint;
}

RW_FN uvec4 texelsAt(uvec4 words) {
    return uvec4(texelAt(words.x), texelAt(words.y), texelAt(words.z), texelAt(words.w));
}

// Word 0 has red and green, and word 1 blue and alpha.
RW_FN vec2 blendHalves(RW_IN(Footprint) at, uint word) {
    uvec4 texels = texelsAt(at.start + word + 2u * at.places);
    return at.weights.x * unpackHalf2x16(texels.x) + at.weights.y * unpackHalf2x16(texels.y) +
           at.weights.z * unpackHalf2x16(texels.z) + at.weights.w * unpackHalf2x16(texels.w);
}

// sRGB levels are blended as squares, which is close to blending their light and far cheaper.
RW_FN vec4 blendableTexel(uint texel, bool srgb) {
    vec4 value = bytesOf(texel);
    return srgb ? vec4(vec3(value) * vec3(value), value.w) : value;
}

RW_FN vec4 sampleLevel(RW_IN(MapRecord) map, vec2 wrapped, uint level) {
    Footprint at = footprintAt(wrapped, map.flags, map.firstLevel, map.size, level);
    if (holdsHalves(map.flags)) {
        vec4 value = vec4(blendHalves(at, 0u), blendHalves(at, 1u));
        return flagged(map.flags, kMapNormals) ? levelsOfNormal(value) : value;
    }
    uvec4 texels = texelsAt(at.start + at.places);
    bool srgb = flagged(map.flags, kMapSrgb);
    return at.weights.x * blendableTexel(texels.x, srgb) + at.weights.y * blendableTexel(texels.y, srgb) +
           at.weights.z * blendableTexel(texels.z, srgb) + at.weights.w * blendableTexel(texels.w, srgb);
}

// Three 9-bit mantissas and a 5-bit exponent; the largest value is 511.
RW_FN vec3 sharedExponentTexel(uint texel) {
    vec3 mantissas = vec3(float(int(texel & 511u)), float(int((texel >> 9) & 511u)), float(int((texel >> 18) & 511u)));
    return mantissas * uintBitsToFloat(((texel >> 27) + 96u) << 23);
}

RW_FN vec3 environmentLevel(vec2 uv, uint level) {
    Footprint at = footprintAt(uv, kMapClampV, world.environmentFirstLevel, world.environmentSize, level);
    uvec4 texels = texelsAt(at.start + at.places);
    return at.weights.x * sharedExponentTexel(texels.x) + at.weights.y * sharedExponentTexel(texels.y) +
           at.weights.z * sharedExponentTexel(texels.z) + at.weights.w * sharedExponentTexel(texels.w);
}

RW_FN vec3 sampleEnvironment(vec2 uv, float level) {
    uint finer = uint(int(level));
    vec3 light = environmentLevel(uv, finer);
    if (fract(level) > 0.0f) light = mix(light, environmentLevel(uv, finer + 1u), fract(level));
    return light;
}

#endif

RW_FN vec4 blendLevels(RW_IN(MapRecord) map, vec2 uv, float level) {
#ifdef IMAGE_COUNT
    if (PLACES_TEXELS == 0 || !flagged(map.flags, kMapNearest | kMapSpansCenters)) return sampleImage(map, uv, level);
#endif
    vec2 wrapped = vec2(wrapCoordinate(uv.x, flagged(map.flags, kMapMirrorU), flagged(map.flags, kMapClampU)),
                        wrapCoordinate(uv.y, flagged(map.flags, kMapMirrorV), flagged(map.flags, kMapClampV)));
    uint finer = uint(int(level));
    vec4 value = sampleLevel(map, wrapped, finer);
    if (fract(level) > 0.0f) value = mix(value, sampleLevel(map, wrapped, finer + 1u), fract(level));
    return value;
}

// `width` is the footprint in the mesh's texture coordinates.
RW_FN vec4 sampleMap(RW_IN(MapRecord) map, vec2 uv, float width) {
    float texels = width * map.texelDensity;
    float level = texels > 1.0f ? min(log2(texels), float(int(map.lastLevel))) : 0.0f;
    vec4 value = blendLevels(map, vec2(dot(map.uRow, vec3(uv, 1.0f)), dot(map.vRow, vec3(uv, 1.0f))), level);
    if (holdsHalves(map.flags))
        value = vec4(vec3(value) * uintBitsToFloat((map.flags >> kMapScaleShift) << 23), value.w);
    if (!flagged(map.flags, kMapSrgb)) return value;
    return vec4(fromSrgb(sqrt(value.x)), fromSrgb(sqrt(value.y)), fromSrgb(sqrt(value.z)), value.w);
}
