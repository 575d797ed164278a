// Temporal accumulation: blends each texel with the history of the same surface.

RW_READS(0, Texels, texels);
RW_READS(1, Floats, tracks);
RW_READS(2, Texels, before);
RW_READS(3, Floats, gradients);
RW_WRITES(4, Texels, gathered);

#include "history/change.h"

// The weights of three taps at -1, 0 and 1, for a place between -0.5 and 0.5.
RW_FN vec3 linearWeights(float place) {
    return vec3(max(-place, 0.0f), 1.0f - abs(place), max(place, 0.0f));
}

RW_FN vec3 quadraticWeights(float place) {
    return vec3(0.5f * place * (place - 1.0f), 1.0f - place * place, 0.5f * place * (place + 1.0f));
}

// Blends those of the nine nearest earlier pixels that showed this surface. Where all did, the blend is quadratic,
// because a linear one blurs shadows a little more with each frame.
RW_FN Texel historyOf(Texel own, vec4 track) {
    vec2 middle = floor(vec2(track));
    vec2 place = vec2(track) - middle - 0.5f;
    vec3 linearAcross = linearWeights(place.x);
    vec3 linearDown = linearWeights(place.y);
    vec3 quadraticAcross = quadraticWeights(place.x);
    vec3 quadraticDown = quadraticWeights(place.y);
    vec4 sum = vec4(0.0f);
    vec3 sharp = vec3(0.0f);
    float samples = 0.0f;
    float weights = 0.0f;
    float leastConfidence = 1.0f;
    RW_UNROLL for (int i = 0; i < 9; ++i) {
        Texel old = loadTexel(before, within(ivec2(middle) + neighborOffset(i), pass.sizeBefore));
        float allowed = track.z * (2.0f * min(max(old.slope, own.slope), 0.2f) + 0.01f);
        // On a moulding thinner than a pixel, the face beside it is better than nothing.
        vec3 turn = old.normal - own.normal;
        float confidence = abs(old.distance - track.z) >= allowed ? 0.0f : dot(turn, turn) < 0.5f ? 1.0f : 0.01f;
        // Jitter shows an outline's two sides in turn, so a tap beyond the nearest four may be the only one that fits.
        float weight = confidence * (linearAcross[i % 3] * linearDown[i / 3] + 0.005f);
        sum += weight * vec4(old.illumination, square(old.deviation));
        sharp += quadraticAcross[i % 3] * quadraticDown[i / 3] * old.illumination;
        samples += weight * old.samples;
        weights += weight;
        leastConfidence = min(leastConfidence, confidence);
    }
    sum /= max(weights, 1e-9f);
    // The bound keeps a firefly's neighbours from ringing.
    vec3 reach = 0.25f * abs(vec3(sum));
    vec3 sharpening = leastConfidence == 1.0f ? clamp(sharp - vec3(sum), -reach, reach) : vec3(0.0f);
    own.illumination = pass.gainChange * (vec3(sum) + sharpening);
    own.deviation = pass.gainChange * sqrt(sum.w);
    own.samples = samples / max(weights, 0.01f);
    return own;
}

RW_FN void runPass(ivec2 pixel) {
    Texel texel = loadTexel(texels, pixel);
    vec4 track = imageLoad(tracks, pixel);
    if (texel.distance > 0.0f && track.w > 0.0f) {
        Texel old = historyOf(texel, track);
        float noise = min(old.deviation / max(luminance(old.illumination), 1e-4f), 3.0f);
        float frames = min(track.w, framesAllowedAt(pixel, noise));
        // A coarser film's light is blurred at this one's scale.
        float sharpness = min(float(pass.sizeBefore.x) / float(size.x), 1.0f);
        float history = min(min(old.samples * sharpness, pass.maxSamples), frames * texel.samples);
        float fraction = history / (history + texel.samples);
        float gap = luminance(old.illumination - texel.illumination);
        float variance =
            mix(square(texel.deviation), square(old.deviation), fraction) + gap * gap * fraction * (1.0f - fraction);
        texel.illumination = mix(texel.illumination, old.illumination, fraction);
        texel.deviation = min(sqrt(variance), kMaxHalf);
        texel.samples += history;
    }
    storeTexel(gathered, pixel, texel);
}
