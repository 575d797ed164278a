#version 450
#include "overlay/picture.glsl"

layout(binding = 0) readonly buffer Texels {
    uint texels[];
};
layout(location = 0) out vec4 color;

// Premultiplied by its alpha.
vec4 texelAt(ivec2 texel) {
    texel = clamp(texel, ivec2(0), painted.size - 1);
    vec4 levels = unpackUnorm4x8(texels[painted.firstTexel + uint(texel.y * painted.size.x + texel.x)]);
    return vec4(levels.rgb * levels.a, levels.a);
}

void main() {
    vec2 extent = painted.corners.zw - painted.corners.xy;
    vec2 inside = gl_FragCoord.xy - painted.corners.xy;
    vec2 place = inside / extent * vec2(painted.size) - 0.5;
    ivec2 first = ivec2(floor(place));
    vec2 weight = place - vec2(first);
    vec4 own = mix(mix(texelAt(first), texelAt(first + ivec2(1, 0)), weight.x),
                   mix(texelAt(first + ivec2(0, 1)), texelAt(first + ivec2(1, 1)), weight.x), weight.y);
    ivec2 cell = ivec2(inside / 10.0);
    float checker = ((cell.x + cell.y) & 1) == 0 ? 0.9 : 0.78;
    float beyondRim = length(max(abs(inside - 0.5 * extent) - 0.5 * extent + painted.rounding, 0.0)) - painted.rounding;
    color = vec4(own.rgb + checker * (1.0 - own.a), painted.rounding > 0.0 ? clamp(0.5 - beyondRim, 0.0, 1.0) : 1.0);
}
