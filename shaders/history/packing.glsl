// A device holds a Texel or a Bounds in 16 bytes, so that a tap is one fetch.

uvec4 packTexel(Texel texel) {
    vec4 bounded = clamp(vec4(texel.illumination, texel.deviation), -kMaxHalf, kMaxHalf);
    uvec3 normal = uvec3(ivec3(clamp(texel.normal, -1.0, 1.0) * 31.0 + 31.5));
    uint slope = uint(int(sqrt(saturate(texel.slope)) * 63.0 + 0.5));
    uint samples = uint(int(clamp(log2(max(texel.samples, 1.0)) * 24.0 + 0.5, 0.0, 255.0)));
    return uvec4(packHalf2x16(bounded.xy), packHalf2x16(bounded.zw), floatBitsToUint(texel.distance),
                 normal.x | (normal.y << 6) | (normal.z << 12) | (slope << 18) | (samples << 24));
}

Texel unpackTexel(uvec4 words) {
    vec4 illumination = vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y));
    vec4 sixes = vec4(ivec4((uvec4(words.w) >> uvec4(0u, 6u, 12u, 18u)) & 63u));
    return Texel(illumination.rgb, illumination.w, sixes.xyz * (1.0 / 31.0) - 1.0, uintBitsToFloat(words.z),
                 square(sixes.w * (1.0 / 63.0)), exp2(float(int(words.w >> 24)) * (1.0 / 24.0)));
}

uvec4 packBounds(Bounds bounds) {
    return uvec4(packUnorm4x8(vec4(bounds.colorMin, bounds.confidence)),
                 packUnorm4x8(vec4(bounds.colorMax, bounds.stillness)), packHalf2x16(bounds.motion),
                 floatBitsToUint(bounds.distance));
}

Bounds unpackBounds(uvec4 words) {
    vec4 first = bytesOf(words.x);
    vec4 second = bytesOf(words.y);
    return Bounds(first.rgb, first.a, second.rgb, second.a, unpackHalf2x16(words.z), uintBitsToFloat(words.w));
}

#define loadTexel(image, pixel) unpackTexel(imageLoad(image, pixel))
#define storeTexel(image, pixel, texel) imageStore(image, pixel, packTexel(texel))
#define loadBounds(image, pixel) unpackBounds(imageLoad(image, pixel))
#define storeBounds(image, pixel, bounds) imageStore(image, pixel, packBounds(bounds))
