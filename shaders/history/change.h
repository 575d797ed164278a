// How much history a pixel may keep while its light changes. The pass declares `gradients` and has a gradientSize.

// The history may lag behind by about this fraction of the light.
RW_CONST float kToleratedLag = 0.05f;

RW_FN float framesAllowedAt(ivec2 pixel) {
    ivec2 probe = ivec2((vec2(pixel) + 0.5f) * vec2(pass.gradientSize) / vec2(size));
    float gradient = isSet(uint(pass.gradientSize.x)) ? imageLoad(gradients, within(probe, pass.gradientSize)).x : 0.0f;
    return max(kToleratedLag / (gradient + 1e-4f) - kToleratedLag, 0.0f);
}
