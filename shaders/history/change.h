// How much history a pixel may keep while its light changes. The pass declares `gradients` and has a gradientSize.

// The history may lag behind by about this fraction of the light, and by as much again for each unit of `noise`.
RW_CONST float kToleratedLag = 0.012f;

// `noise` is the deviation of one sample, over the light.
RW_FN float framesAllowedAt(ivec2 pixel, float noise) {
    ivec2 probe = ivec2((vec2(pixel) + 0.5f) * vec2(pass.gradientSize) / vec2(size));
    float gradient = isSet(uint(pass.gradientSize.x)) ? imageLoad(gradients, within(probe, pass.gradientSize)).x : 0.0f;
    float lag = kToleratedLag * (1.0f + noise);
    return max(lag / (gradient + 1e-4f) - lag, 0.0f);
}
