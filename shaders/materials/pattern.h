// Solid textures: functions of the position in the world.

// A triangle wave that runs out from the wave's centre.
RW_FN vec3 ripple(RW_IN(WaveRecord) wave, vec3 position) {
    vec3 inward = wave.center - position;
    float distance = length(inward);
    float halfWaves = distance * wave.halfWavesPerUnit + wave.phase;
    float profile = abs(2.0f * fract(0.5f * halfWaves - 0.25f) - 1.0f) - 0.5f;
    float height = wave.amplitude * exp2(clamp(wave.logDamping * halfWaves, -100.0f, 40.0f)) * profile;
    return distance > 0.0f ? inward * (height / distance) : vec3(0.0f);
}

// The waves' sum at a point, or one wave's if `only` names it.
RW_FN vec3 ripples(vec3 position, uint only) {
    vec3 sum = vec3(0.0f);
    if (!has.waves || world.waveCount == 0u) return sum;
    uint wave = only == kNone ? 0u : only;
    uint end = only == kNone ? world.waveCount : only + 1u;
    for (;;) {
        sum += ripple(waveAt(wave), position);
        if (++wave >= end) break;
    }
    return sum;
}

// From 0 to 1.
RW_FN float noiseOf(vec3 rippleSum) {
    vec3 unit = dot(rippleSum, rippleSum) < 1e-6f ? vec3(1.0f, 0.0f, 0.0f) : normalize(rippleSum);
    return (unit.x + unit.y + unit.z) * 0.28867513f + 0.5f;
}

// What a pattern needs of the waves.
struct WaveValues {
    vec3 sum;         // At the point itself.
    vec3 turbulence;  // Six octaves of noise, at 1, 1.5 and 2.25 times the point.
};

// One loop serves every pattern, so that the waves' code stands in the shader once.
RW_FN WaveValues waveValues(vec3 position, uint only, uint lookups) {
    WaveValues values;
    values.sum = vec3(0.0f);
    values.turbulence = vec3(1.5f);
    if (!has.waves || world.waveCount == 0u || lookups == 0u) return values;
    values.turbulence = vec3(0.0f);
    vec3 channel = vec3(1.0f, 0.0f, 0.0f);
    float octave = 1.0f;
    for (;;) {
        values.sum = ripples(position * octave, only);
        values.turbulence += channel * (noiseOf(values.sum) / octave);
        octave *= 2.0f;
        if (octave == 64.0f) {
            octave = 1.0f;
            position *= 1.5f;
            channel = vec3(0.0f, channel.x, channel.y);
        }
        if (--lookups == 0u) break;
    }
    return values;
}

RW_FN WaveValues wavesFor(RW_IN(MaterialRecord) material, vec3 position) {
    uint kind = material.pattern;
    uint lookups = kind == kPatternMottled || kind == kPatternRipples ? 1u
                   : kind == kPatternMarble || kind == kPatternWood   ? 6u
                   : kind == kPatternPebbles                          ? 18u
                                                                      : 0u;
    uint only = kind == kPatternRipples && material.patternDetail >= 0.0f ? uint(int(material.patternDetail)) : kNone;
    return waveValues(kind == kPatternPebbles ? position * material.patternScale.x : position, only, lookups);
}

RW_FN vec3 patternBump(RW_IN(MaterialRecord) material, RW_IN(WaveValues) waves, Sampler rng, uint rayId) {
    if (material.pattern == kPatternRipples) return waves.sum;
    if (material.pattern != kPatternPebbles) return vec3(0.0f);
    uint bits = mixBits(rng.pixelSeed ^ mixBits(rng.reversedSample + rayId + kDimPebbles));
    vec3 signs =
        vec3(flagged(bits, 1u) ? 1.0f : -1.0f, flagged(bits, 2u) ? 1.0f : -1.0f, flagged(bits, 4u) ? 1.0f : -1.0f);
    return material.patternScale.z * signs * min(waves.turbulence, vec3(0.7f));
}

// Stripes begin at each whole number, and are `duty` wide. This is the fraction of a box of that `width` about `place`
// which they cover, by the difference of their integral (Apodaca and Gritz 2000).
RW_FN float stripeCoverage(float place, float duty, float width) {
    float middle = fract(place);
    vec2 ends = middle + vec2(-0.5f, 0.5f) * width;
    vec2 integral = floor(ends) * duty + min(fract(ends), duty);
    // The difference would be rounded where the answer is exact.
    bool isUniform = width < 1e-4f || (ends.x >= 0.0f && ends.y <= duty) || (ends.x > duty && ends.y < 1.0f);
    return isUniform ? (middle <= duty ? 1.0f : 0.0f) : saturate((integral.y - integral.x) / width);
}

// From 1 in an even cell to -1 in an odd one.
RW_FN float checkerSign(float cells, float width) {
    if (width < 2e-4f) return 1.0f - 4.0f * fract(0.5f * floor(cells));
    return 2.0f * stripeCoverage(0.5f * cells, 0.5f, 0.5f * width) - 1.0f;
}

RW_FN float mortarCoverage(vec3 bricks, vec3 width) {
    float stagger = fract(0.5f * bricks.y) > 0.5f ? 0.5f : 0.0f;
    return 1.0f - (1.0f - stripeCoverage(bricks.y, 1.0f / 6.0f, width.y)) *
                      (1.0f - stripeCoverage(bricks.x + stagger, 1.0f / 16.0f, width.x)) *
                      (1.0f - stripeCoverage(bricks.z + 0.5f - stagger, 1.0f / 8.0f, width.z));
}

// Of a box along one axis, by the bands that lie within `reach` of the cells' borders.
RW_FN float borderCoverage(float cells, float reach, float width) {
    if (reach >= 0.5f || width < 1e-4f) return abs(fract(cells + 0.5f) - 0.5f) <= reach ? 1.0f : 0.0f;
    return stripeCoverage(cells + reach, 2.0f * reach, width);
}

RW_FN float hueChannel(float turns) {
    float sixths = 6.0f * fract(turns);
    return saturate(min(sixths, 4.0f - sixths));
}

// Wood's grain, marble's veins and granite's speckle, each made of four octaves of noise. An octave that is finer than
// the footprint `width` fades to its mean. The numbers were chosen by eye.
RW_FN float noisePatternFraction(uint kind, vec3 cells, float width) {
    bool isGrain = kind == kPatternGrain;
    vec3 place = isGrain ? cells * vec3(0.25f, 1.0f, 1.0f) : cells;  // Fibres run along x.
    float sum = 0.0f;
    float finest = 0.0f;
    float frequency = 1.0f;
    float amplitude = 1.0f;
    for (;;) {
        finest = (valueNoise(place) - 0.5f) * saturate(2.0f - 2.0f * width * frequency);
        sum += amplitude * finest;
        if (amplitude < 0.2f) break;
        // Wood's last octave is its pores: long, thin streaks.
        bool pores = isGrain && amplitude < 0.3f;
        place = place * (pores ? vec3(1.5f, 14.0f, 14.0f) : vec3(2.3f)) + 17.0f;
        frequency *= pores ? 14.0f : 2.3f;
        amplitude *= 0.5f;
    }
    if (kind == kPatternSpeckle) return smoothstep(0.0f, 0.25f, sum);
    if (isGrain) {
        // The trunk leans a little, so that a flat board cuts its rings in arches.
        float radius = length(vec2(cells.y + 0.09f * cells.x + 1.3f, cells.z + 0.4f));
        float year = fract(7.0f * radius + 1.5f * (sum - 0.125f * finest));
        float lateWood = smoothstep(0.2f, 0.85f, year) * (1.0f - smoothstep(0.85f, 1.0f, year));
        return 0.7f * mix(0.4f, lateWood, saturate(1.5f - 14.0f * width)) + 0.15f + 0.55f * finest;
    }
    float fromVein = abs(fract(0.45f * cells.x + 0.3f * cells.y + 0.2f * cells.z + 1.1f * sum) - 0.5f);
    float blur = 0.025f + width;
    return (0.02f / blur) * (1.0f - smoothstep(0.0f, blur, fromVein)) + 0.3f * square(square(1.0f - 2.0f * fromVein));
}

// Patterns with hard edges are averaged over the box `footprint`, so that they do not crawl in the distance.
RW_FN vec3 patternedColor(RW_IN(MaterialRecord) material, RW_IN(WaveValues) waves, vec3 position, vec3 footprint,
                          vec3 normal) {
    uint kind = material.pattern;
    vec3 cells = (position + material.patternOffset) * material.patternScale;
    float height = (position.y - material.patternOffset.x) * material.patternOffset.y;
    float fraction = 0.0f;
    vec3 width = min(footprint * abs(material.patternScale), 1e3f);
    if (kind == kPatternChecker)
        fraction =
            0.5f - 0.5f * checkerSign(cells.x, width.x) * checkerSign(cells.y, width.y) * checkerSign(cells.z, width.z);
    if (kind == kPatternEdges) {
        vec3 reach = 0.5f * material.patternDetail * material.patternScale;
        fraction = borderCoverage(cells.x, reach.x, width.x) * borderCoverage(cells.z, reach.z, width.z);
    }
    if (kind == kPatternBrick) fraction = mortarCoverage(cells, width);
    if (kind == kPatternMarble || kind == kPatternWood) {
        float across = kind == kPatternWood ? length(vec2(position.x, position.z)) : position.x;
        float turns = (material.patternScale.x * across + material.patternScale.y * waves.turbulence.x) / kTwoPi;
        float band = 0.5f - 0.5f * sin(kTwoPi * (fract(turns) - 0.5f));
        fraction = material.patternScale.z * pow(clamp(band, 1e-20f, 1.0f), material.patternDetail);
    }
    if (has.noisePatterns && kind >= kPatternGrain && kind <= kPatternSpeckle)
        fraction = noisePatternFraction(kind, cells, maxComponent(width));
    if (kind == kPatternBlend) fraction = height;
    if (kind == kPatternSnow) {
        fraction = saturate(material.patternScale.z * normal.y * height);
        if (fraction > material.patternDetail) fraction = 1.0f;
    }
    vec3 color = mix(material.color, material.patternColor, saturate(fraction));
    if (kind == kPatternMottled) color *= noiseOf(waves.sum);
    if (kind == kPatternRainbow) {
        color = vec3(hueChannel(height + 1.0f / 3.0f), hueChannel(height), hueChannel(height - 1.0f / 3.0f));
    }
    return color;
}
