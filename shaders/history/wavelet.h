// One level of the edge-avoiding a-trous transform (Dammertz et al. 2010).

RW_READS(0, Texels, source);
RW_WRITES(1, Texels, target);

RW_CONST float kWaveletTolerance = 5.0f;  // Of the variance.

RW_FN void runPass(ivec2 pixel) {
    Texel own = loadTexel(source, pixel);
    if (own.distance > 0.0f) {
        vec4 sum = vec4(own.illumination, square(own.deviation));
        float weights = 1.0f;
        RW_UNROLL for (int i = 0; i < 9; ++i) {
            if (i == 4) continue;
            ivec2 offset = neighborOffset(i);
            ivec2 tap = pixel + offset * pass.step;
            Texel other = loadTexel(source, within(tap, size));
            int steps = abs(offset.x) + abs(offset.y);
            vec3 change = other.illumination - own.illumination;
            // The same both ways, so a firefly's light is spread out and not lost.
            float noise = kWaveletTolerance * (square(own.deviation) + square(other.deviation)) + 1e-12f;
            float distance = luminance(change * change) / noise + surfaceDistance(own, other, float(steps * pass.step));
            float weight = isWithin(tap, size) ? (steps == 1 ? 0.7f : 0.5f) * falloff(distance) : 0.0f;
            sum += weight * vec4(other.illumination, weight * square(other.deviation));
            weights += weight;
        }
        own.illumination = vec3(sum) / weights;
        own.deviation = sqrt(sum.w) / weights;
    }
    storeTexel(target, pixel, own);
}
