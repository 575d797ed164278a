// A traced pixel's motion vector, and the clamp box of its 3 x 3 neighbourhood.

const float kFullConfidence = 16.0;  // In frames.

struct Motion {
    vec3 colorMin;  // LDR.
    vec3 colorMax;
    float confidence;  // In the history, from 0 to 1.
    vec2 vector;       // To where the nearest surface was before, in fractions of the picture's sides.
    float distance;    // Of that surface.
};

uvec4 packMotion(Motion motion) {
    return uvec4(packUnorm4x8(vec4(motion.colorMin, motion.confidence)), packUnorm4x8(vec4(motion.colorMax, 0.0)),
                 packHalf2x16(motion.vector), floatBitsToUint(motion.distance));
}

Motion unpackMotion(uvec4 words) {
    vec4 first = bytesOf(words.x);
    return Motion(first.rgb, bytesOf(words.y).rgb, first.a, unpackHalf2x16(words.z), uintBitsToFloat(words.w));
}
