// Random numbers as pure functions of the pixel, the sample, the ray's place in its tree and their dimension.
// Over a pixel's samples, each dimension gets its own shuffled, Owen-scrambled Sobol sequence (Burley 2020).

RW_CONST uint kDimPixel = 1u;
RW_CONST uint kDimLens = 2u;
RW_CONST uint kDimJitter = 3u;  // It takes dimension 4 too.
RW_CONST uint kDimPebbles = 5u;
RW_CONST uint kDimDirection = 6u;
RW_CONST uint kDimLobe = 7u;
RW_CONST uint kDimLightKind = 8u;
RW_CONST uint kDimLightChoice = 9u;
RW_CONST uint kDimCoverage = 10u;
RW_CONST uint kDimWavelength = 11u;
RW_CONST uint kDimOcclusion = 12u;  // It takes dimension 13 too.
RW_CONST uint kDimLight = 16u;      // Plus twice the light's index, and one more.
// Beyond those of any light.
RW_CONST uint kDimScattering = 1u << 30;
RW_CONST uint kDimDistance = kDimScattering + 1u;
RW_CONST uint kDimPhase = kDimScattering + 2u;
RW_CONST uint kDimStretch = kDimScattering + 3u;
RW_CONST uint kDimPhotons = kDimScattering + 4u;  // It takes the next too.

struct Sampler {
    uint pixelSeed;
    uint reversedSample;  // Of the sequence, which pixels may share.
    uint sampleIndex;     // Of the pixel.
};

RW_FN uint mixBits(uint x) {
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

RW_FN Sampler samplerFor(uint seed, uvec2 pixel, uint sampleIndex) {
    Sampler rng;
    rng.pixelSeed = mixBits(mixBits(pixel.x | (pixel.y << 16)) + seed * 0x9e3779b9u);
    rng.reversedSample = reverseBits(sampleIndex);
    rng.sampleIndex = sampleIndex;
    return rng;
}

RW_FN uint childId(uint parent, uint branch) {
    return mixBits(parent * 0x9e3779b9u + branch + 1u);
}

// Each bit is flipped by a hash of those below it: an Owen scramble of the reversed number.
RW_FN uint scrambleUpward(uint x, uint seed) {
    x ^= x * 0x3d20adeau;
    x += seed;
    x *= (seed >> 16) | 1u;
    x ^= x * 0x05526c56u;
    return x ^ (x * 0x53a22864u);
}

// Sobol's second dimension, with its bits reversed: Pascal's triangle modulo 2.
RW_FN uint reversedSobolSecond(uint index) {
    index ^= (index >> 1) & 0x55555555u;
    index ^= (index >> 2) & 0x33333333u;
    index ^= (index >> 4) & 0x0f0f0f0fu;
    index ^= (index >> 8) & 0x00ff00ffu;
    return index ^ (index >> 16);
}

RW_FN float fractionOf(uint bits) {
    return float(int(bits >> 8)) * (1.0f / 16777216.0f);
}

RW_FN vec2 get2D(Sampler rng, uint rayId, uint dimension) {
    uint seed = mixBits(rng.pixelSeed ^ (rayId + dimension * 0x9e3779b9u));
    uint index = reverseBits(scrambleUpward(rng.reversedSample, seed));
    uint second = mixBits(seed);
    return vec2(fractionOf(reverseBits(scrambleUpward(index, second))),
                fractionOf(reverseBits(scrambleUpward(reversedSobolSecond(index), mixBits(second)))));
}

// Roberts' R2 sequence, from -0.5 to 0.5: any run of its points covers a pixel evenly.
RW_FN vec2 jitterAfter(vec2 first, uint steps) {
    return fract(first + 0.5f + float(int(steps)) * vec2(0.75487767f, 0.56984029f)) - 0.5f;
}

RW_FN vec2 sampleDisc(vec2 u) {
    return sqrt(u.x) * unitCircle(u.y);
}

// Around +z, with pdf cos / pi.
RW_FN vec3 sampleCosineHemisphere(vec2 u) {
    return vec3(sampleDisc(u), sqrt(1.0f - u.x));
}

// xyz: a point of the cube from -1 to 1. w: one more number from 0 to 1. Uses `dimension` and the next.
RW_FN vec4 getCube(Sampler rng, uint rayId, uint dimension) {
    vec2 rest = get2D(rng, rayId, dimension + 1u);
    return vec4(2.0f * vec3(get2D(rng, rayId, dimension), rest.x) - 1.0f, rest.y);
}
