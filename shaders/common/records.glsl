// Reads the records of common/layout.h from their rows. The compiler drops the rows that a caller does not use.

#define asFloat uintBitsToFloat

uint wordAt(uint index) {
    return wordRow(index).x;
}

uint texelAt(uint index) {
    return texelRow(index).x;
}

Primitive primitiveAt(uint index) {
    uvec4 a = primitiveRow(3u * index);
    uvec4 b = primitiveRow(3u * index + 1u);
    uvec4 c = primitiveRow(3u * index + 2u);
    return Primitive(asFloat(a.xyz), a.w, asFloat(b.xyz), b.w, asFloat(c.xyz), c.w);
}

Affine affineAt(uint row) {
    return Affine(asFloat(instanceRow(row)), asFloat(instanceRow(row + 1u)), asFloat(instanceRow(row + 2u)));
}

Instance instanceAt(uint index) {
    uvec4 rest = instanceRow(7u * index + 6u);
    return Instance(affineAt(7u * index), affineAt(7u * index + 3u), rest.x, rest.y, rest.z, rest.w);
}

MaterialRecord materialAt(uint index) {
    uint row = 12u * index;
    uvec4 color = materialRow(row);
    vec4 emission = asFloat(materialRow(row + 1u));
    uvec4 weights = materialRow(row + 2u);
    vec4 highlight = asFloat(materialRow(row + 3u));
    vec4 mirror = asFloat(materialRow(row + 4u));
    vec4 transmit = asFloat(materialRow(row + 5u));
    uvec4 cover = materialRow(row + 6u);
    vec4 pbr = asFloat(materialRow(row + 7u));
    vec4 f0 = asFloat(materialRow(row + 8u));
    vec4 patternColor = asFloat(materialRow(row + 9u));
    uvec4 patternScale = materialRow(row + 10u);
    vec4 patternOffset = asFloat(materialRow(row + 11u));
    return MaterialRecord(asFloat(color.xyz), color.w, emission.xyz, emission.w, asFloat(weights.x), asFloat(weights.y),
                          weights.z, weights.w, highlight.xyz, highlight.w, mirror.xyz, mirror.w, transmit.xyz,
                          transmit.w, asFloat(cover.x), asFloat(cover.y), asFloat(cover.z), cover.w, pbr.x, pbr.y, pbr.z,
                          pbr.w, f0.xyz, f0.w, patternColor.xyz, patternColor.w,
                          asFloat(patternScale.xyz), patternScale.w, patternOffset.xyz, patternOffset.w);
}

MapRecord mapAt(uint index) {
    uvec4 image = mapRow(3u * index);
    vec4 u = asFloat(mapRow(3u * index + 1u));
    vec4 v = asFloat(mapRow(3u * index + 2u));
    return MapRecord(image.x, image.y, image.z, image.w, u.xyz, u.w, v.xyz, v.w);
}

Medium mediumAt(uint index) {
    vec4 row = asFloat(mediumRow(index));
    return Medium(row.xyz, row.w);
}

LightRecord lightAt(uint index) {
    uvec4 position = lightRow(5u * index);
    vec4 power = asFloat(lightRow(5u * index + 1u));
    vec4 direction = asFloat(lightRow(5u * index + 2u));
    vec4 attenuation = asFloat(lightRow(5u * index + 3u));
    vec4 spot = asFloat(lightRow(5u * index + 4u));
    return LightRecord(asFloat(position.xyz), position.w, power.xyz, power.w, direction.xyz, direction.w,
                       attenuation.xyz, attenuation.w, spot.xyz, spot.w);
}

WaveRecord waveAt(uint index) {
    vec4 center = asFloat(waveRow(2u * index));
    vec4 shape = asFloat(waveRow(2u * index + 1u));
    return WaveRecord(center.xyz, center.w, shape.x, shape.y, shape.z, shape.w);
}

Emitter emitterAt(uint index) {
    uvec4 a = emitterRow(5u * index);
    uvec4 b = emitterRow(5u * index + 1u);
    vec4 c = asFloat(emitterRow(5u * index + 2u));
    vec4 uvAb = asFloat(emitterRow(5u * index + 3u));
    vec4 uvC = asFloat(emitterRow(5u * index + 4u));
    return Emitter(asFloat(a.xyz), a.w, asFloat(b.xyz), b.w, c.xyz, c.w, uvAb.xy, uvAb.zw, uvC.xy, uvC.zw);
}

AliasEntry aliasOf(uvec4 row) {
    return AliasEntry(asFloat(row.x), row.y, asFloat(row.z), asFloat(row.w));
}

AliasEntry aliasAt(uint index) {
    return aliasOf(aliasRow(index));
}

AliasEntry environmentAliasAt(uint index) {
    return aliasOf(environmentAliasRow(index));
}
