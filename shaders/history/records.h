// What the passes of the window's history share. They compile as GLSL, by history/pass.comp, and as C++, by
// render/history/host_passes.cpp. render/history/frame_history.h says in which order they run.
//
// A pass's file declares its images with RW_READS(binding, format, name) and RW_WRITES(), and defines runPass(pixel).
// It finds its record of this file in `pass`, and the extent of its pixels in `size`.

// Reprojection::flags.
RW_CONST uint kParallelViews = 1u;
RW_CONST uint kHasPointsBefore = 2u;

// What finds a pixel's surface in an earlier film. A camera's space has x to the right, y up and z forward.
struct Reprojection {
    // The rows of the matrix into the earlier camera's space.
    vec4 rowX;
    vec4 rowY;
    vec4 rowZ;
    // Where each film's corner lies on its screen window, and a pixel's step, both without the jitter.
    vec4 window;
    vec4 windowBefore;
    ivec2 sizeBefore;  // 0 if there is no earlier film.
    uint flags;
    float motionScale;  // On Film::motion; 0 if the film has none.
    vec2 jitterChange;  // In the earlier film's pixels: its jitter less this film's.
};

struct DemodulateConstants {
    float gain;  // The exposure, which brings the light into the range of 16-bit floats.
    uint isTransparency;
};

struct GatherConstants {
    ivec2 sizeBefore;
    ivec2 gradientSize;  // 0 if the scene has not changed.
    float gainChange;
    float maxSamples;  // Of the history.
};

struct WaveletConstants {
    int step;
};

struct ComposeConstants {
    DemodulateConstants signal;
    float finalSamples;  // With this many, the film is shown as it is.
};

struct BoundsConstants {
    ivec2 sizeBefore;
    ivec2 gradientSize;
    uint hasDepthBefore;
    uint sceneChanged;
};

struct UpscaleConstants {
    ivec2 tracedSize;
    ivec2 sizeBefore;
    vec2 jitter;
    float reach;      // Of a ray, in traced pixels.
    float ownWeight;  // Of a ray through a pixel's middle.
    float maxWeight;  // Of the history.
    uint isSrgb;
};

// What the filter knows of a pixel's signal.
struct Texel {
    vec3 illumination;  // Exposed, and demodulated by the albedo, so that textures stay sharp.
    float deviation;    // Of the luminance: of one sample in the history, and of `illumination` after that.
    vec3 normal;
    float distance;  // From the eye; 0 where there is nothing to filter.
    float slope;     // The distance's relative change from one pixel to the next.
    float samples;
};

// What the upscaler knows of a traced pixel.
struct Bounds {
    vec3 colorMin;     // Of its 3 x 3 neighbourhood, in display levels from 0 to 1.
    float confidence;  // In the history, from 0 to 1.
    vec3 colorMax;
    float stillness;  // At 1, nothing can have changed, so the history need not lie within the colours.
    vec2 motion;      // To where the nearest surface was before, in fractions of the picture's sides.
    float distance;   // Of that surface.
};

RW_CONST float kMaxHalf = 60000.0f;
// The frames of history that Bounds::confidence stands for at 1.
RW_CONST float kFullConfidence = 32.0f;
// Light is not divided by less: a black surface may still be given some, by a branch that no chain describes.
RW_CONST float kMinAlbedo = 0.01f;

// Comparing with HIDDEN_ZERO keeps old lavapipe from compiling a shader for each value.
RW_FN bool isSet(uint flag) {
    return flag != HIDDEN_ZERO;
}

RW_FN ivec2 within(ivec2 pixel, ivec2 extent) {
    return clamp(pixel, ivec2(0), max(extent - 1, 0));
}

RW_FN bool isWithin(ivec2 pixel, ivec2 extent) {
    return pixel.x >= 0 && pixel.y >= 0 && pixel.x < extent.x && pixel.y < extent.y;
}

// Neighbour 0 to 8 of a pixel, which is itself number 4.
RW_FN ivec2 neighborOffset(int index) {
    return ivec2(index % 3, index / 3) - 1;
}

// What the light of a signal is multiplied by to give its illumination.
RW_FN vec3 demodulation(RW_IN(DemodulateConstants) signal, vec4 albedo) {
    return signal.gain / max(isSet(signal.isTransparency) ? vec3(albedo.y) : vec3(albedo), kMinAlbedo);
}

// 0 for one plane, and above 1 for surfaces whose light has little in common.
RW_FN float surfaceDistance(RW_IN(Texel) own, RW_IN(Texel) other, float pixelsApart) {
    vec3 turn = own.normal - other.normal;
    float allowed = own.distance * (own.slope * pixelsApart + 0.02f);
    // A pixel with few samples has more to gain from a poor match than to lose.
    float strictness = min(2.0f + 0.5f * own.samples, 6.0f);
    return other.distance > 0.0f ? strictness * dot(turn, turn) + abs(own.distance - other.distance) / allowed : 1e6f;
}
