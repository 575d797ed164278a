// Makes a picture at rest the upscaler's history.

RW_READS(0, Levels, picture);
RW_WRITES(1, Halves, now);

RW_FN void runPass(ivec2 pixel) {
    vec3 levels = vec3(imageLoad(picture, pixel));
    imageStore(now, pixel, vec4(isSet(pass.isSrgb) ? levels * levels : levels, pass.ownWeight));
}
