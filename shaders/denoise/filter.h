// What the filter for stills and the one for motion share.

RW_CONST float kAlbedoFloor = 0.02f;  // Black surfaces still shine, and that light must not be divided by 0.

// Close to exp(-distance), at less cost.
RW_FN float falloff(float distance) {
    return square(square(square(max(1.0f - 0.125f * distance, 0.0f))));
}
