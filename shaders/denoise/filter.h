// What the filter for stills and the one for motion share.

RW_CONST float kAlbedoFloor = 0.02f;  // Black surfaces still shine, and that light must not be divided by 0.

// Close to exp(-distance), at less cost.
RW_FN RW_PRECISE float falloff(float distance) {
    return exactSquare(exactSquare(exactSquare(max(1.0f - 0.125f * distance, 0.0f))));
}

RW_CONST int kStillLevels = 4;

struct StillSurface {
    vec3 normal;  // Shorter where the pixel's samples disagree, and 0 for the sky.
    float depth;
    float slope;  // The depth's change from one pixel to the next.
    bool filtered;
};
