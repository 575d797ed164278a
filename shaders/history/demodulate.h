// Makes the filter's texels of one signal of the film.

RW_READS(0, Floats, colors);
RW_READS(1, Floats, lights);
RW_READS(2, Floats, albedos);
RW_READS(3, Floats, points);
RW_WRITES(4, Texels, texels);

// On the gentler side, since the other may lie across an outline.
RW_FN float slopeAlong(ivec2 pixel, ivec2 along, float distance) {
    float least = distance;
    RW_UNROLL for (int side = -1; side <= 1; side += 2) {
        ivec2 beside = pixel + side * along;
        float change = abs(length(vec3(imageLoad(points, within(beside, size)))) - distance);
        least = isWithin(beside, size) ? min(least, change) : least;
    }
    return least / max(distance, 1e-30f);
}

RW_FN void runPass(ivec2 pixel) {
    vec4 light = imageLoad(lights, pixel);
    vec4 albedo = imageLoad(albedos, pixel);
    vec4 point = imageLoad(points, pixel);
    vec3 scale = demodulation(pass, albedo);
    Texel texel;
    texel.samples = imageLoad(colors, pixel).w;
    bool isFiltered =
        texel.samples > 0.0f && kindOfPoint(point) > kPointOfSky && (albedo.y > 0.0f || !isSet(pass.isTransparency));
    float distance = length(vec3(point));
    texel.illumination = isFiltered ? clamp(vec3(light) * scale, -kMaxHalf, kMaxHalf) : vec3(0.0f);
    texel.deviation = min(sqrt(max(light.w, 0.0f) / max(texel.samples, 1.0f)) / luminance(1.0f / scale), kMaxHalf);
    texel.normal = normalOfPoint(point);
    texel.distance = isFiltered ? distance : 0.0f;
    texel.slope = slopeAlong(pixel, ivec2(1, 0), distance) + slopeAlong(pixel, ivec2(0, 1), distance);
    storeTexel(texels, pixel, texel);
}
