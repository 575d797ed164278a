// Puts a filtered signal in the place of the noisy one in a picture, and less of it as the film's samples grow.

RW_READS(0, Floats, colors);
RW_READS(1, Floats, lights);
RW_READS(2, Floats, albedos);
RW_READS(3, Texels, filtered);
RW_READS(4, Floats, source);
RW_WRITES(5, Floats, target);

RW_FN void runPass(ivec2 pixel) {
    Texel texel = loadTexel(filtered, pixel);
    vec3 light = texel.illumination / demodulation(pass.signal, imageLoad(albedos, pixel));
    float strength =
        texel.distance > 0.0f ? saturate(1.0f - square(imageLoad(colors, pixel).w / pass.finalSamples)) : 0.0f;
    vec4 picture = imageLoad(source, pixel);
    imageStore(target, pixel, picture + vec4(strength * (light - vec3(imageLoad(lights, pixel))), 0.0f));
}
