// Estimates how noisy each pixel's light is: from its samples if it has enough, and else from its neighbours.

RW_READS(0, Texels, source);
RW_WRITES(1, Texels, target);

RW_CONST float kEnoughSamples = 4.0f;
RW_CONST float kFirstCaution = 6.0f;  // So few samples seldom show how bright the rare ones are.

RW_FN void runPass(ivec2 pixel) {
    Texel own = loadTexel(source, pixel);
    if (own.distance > 0.0f) {
        float brightness = luminance(own.illumination);
        vec3 sums = vec3(brightness, brightness * brightness, square(own.deviation));
        float weights = 1.0f;
        RW_UNROLL for (int i = 0; i < 9; ++i) {
            if (i == 4) continue;
            ivec2 offset = neighborOffset(i);
            Texel other = loadTexel(source, within(pixel + offset, size));
            float weight = falloff(surfaceDistance(own, other, float(abs(offset.x) + abs(offset.y))));
            float light = luminance(other.illumination);
            sums += weight * vec3(light, light * light, square(other.deviation));
            weights += weight;
        }
        sums /= weights;
        // A few samples can agree by chance, so a pixel is taken to be at least as noisy as its surroundings.
        float variance = max(square(own.deviation), sums.z) / max(own.samples - 1.0f, 1.0f);
        float around = max(sums.y - sums.x * sums.x, square(brightness - sums.x));
        if (own.samples < kEnoughSamples) variance = max(variance, around * kFirstCaution / own.samples);
        own.deviation = min(sqrt(variance), kMaxHalf);
    }
    storeTexel(target, pixel, own);
}
