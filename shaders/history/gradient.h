// Temporal gradients (Schied, Peters and Dachsbacher 2018): how much an edit or a clip has changed the light.
//
// Two small probe frames are traced with the same camera and the same random numbers, one before the change and one
// after it. Their noise is the same, so what differs is the change. The result's x is its fraction of the light.

RW_READS(0, Texels, before);
RW_READS(1, Texels, after);
RW_WRITES(2, Floats, gradients);

RW_FN void runPass(ivec2 pixel) {
    vec3 change = vec3(0.0f);
    vec3 light = vec3(0.0f);
    RW_UNROLL for (int i = 0; i < 25; ++i) {
        ivec2 offset = ivec2(i % 5, i / 5) - 2;
        Texel first = loadTexel(before, within(pixel + offset, size));
        Texel second = loadTexel(after, within(pixel + offset, size));
        // Where another surface has come into view, the history is rejected anyway.
        bool isSame = abs(first.distance - second.distance) < 0.05f * first.distance;
        float weight = isSame ? float((3 - abs(offset.x)) * (3 - abs(offset.y))) : 0.0f;
        change += weight * (second.illumination - first.illumination);
        light += weight * max(abs(first.illumination), abs(second.illumination));
    }
    imageStore(gradients, pixel, vec4(maxComponent(abs(change)) / (maxComponent(light) + 1e-3f), vec3(0.0f)));
}
