// Image lookups by the device's samplers. gpu/scene/hardware_textures.h binds the images, and puts each map's numbers
// in its firstLevel. PLACES_TEXELS is 0 if no map needs sampleLevel().

#extension GL_EXT_nonuniform_qualifier : require

#if SHARED_SAMPLERS
layout(binding = kBindImages) uniform texture2D images[IMAGE_COUNT];
layout(binding = kBindSamplers) uniform sampler samplers[kSamplerCount];
#define IMAGE(number)                                                                       \
    nonuniformEXT(sampler2D(images[nonuniformEXT((number) & ((1u << kSamplerShift) - 1u))], \
                            samplers[nonuniformEXT((number) >> kSamplerShift)]))
#define FIRST_IMAGE sampler2D(images[0], samplers[0])
#else
layout(binding = kBindImages) uniform sampler2D images[IMAGE_COUNT];
#define IMAGE(number) images[nonuniformEXT(number)]
#define FIRST_IMAGE images[0]
#endif

vec4 sampleImage(MapRecord map, vec2 uv, float level) {
    vec4 value = textureLod(IMAGE(map.firstLevel), uv, level);
    return has.normalMaps && flagged(map.flags, kMapNormals) ? levelsOfNormal(value) : value;
}

// The shader chooses the place: no sampler spans texel centres, and some round before they pick the nearest texel.
vec4 sampleLevel(MapRecord map, vec2 wrapped, uint level) {
    vec2 count = vec2(mipSize(map.size, level));
    vec2 place = vec2(texelPlace(wrapped.x, count.x, map.flags), texelPlace(wrapped.y, count.y, map.flags));
    return sampleImage(map, (place + 0.5) / count, float(level));
}

// The format's exponent has a bias of 24, and that of sharedExponentTexel() 31.
vec3 sampleEnvironment(vec2 uv, float level) {
    return textureLod(FIRST_IMAGE, uv, level).rgb * (1.0 / 128.0);
}
