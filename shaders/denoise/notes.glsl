// What the upscaler notes about a traced pixel and the eight around it.

const float kFullTrust = 16.0;  // In frames.

struct Notes {
    vec3 lowest;  // Of their levels.
    vec3 highest;
    float trust;     // In the history, from 0 to 1.
    vec2 motion;     // To where the nearest surface was before, in shares of the picture's sides.
    float distance;  // Of that surface.
};

uvec4 packNotes(Notes notes) {
    return uvec4(packUnorm4x8(vec4(notes.lowest, notes.trust)), packUnorm4x8(vec4(notes.highest, 0.0)),
                 packHalf2x16(notes.motion), floatBitsToUint(notes.distance));
}

Notes unpackNotes(uvec4 words) {
    vec4 first = bytesOf(words.x);
    return Notes(first.rgb, bytesOf(words.y).rgb, first.a, unpackHalf2x16(words.z), uintBitsToFloat(words.w));
}
