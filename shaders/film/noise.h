// How noisy a film is. The includer provides its `size`, colorAt() and varianceAt().

RW_FN float shownBrightness(float exposed, RW_IN(ToneResponse) response) {
    float light = max(exposed, 0.0f);
    float mapped = min(light / (1.0f + response.compression * light), 1.0f);
    return mix(mapped, sqrt(mapped), response.encoding);
}

// A cell may reach past the film's edge. Only the pixels that have a sample count; see render/cell_noise.h.
RW_FN CellEstimate estimateCell(ivec2 corner, RW_IN(ToneResponse) response) {
    ivec2 first = max(corner, ivec2(0));
    ivec2 end = min(corner + kCellSide, size);
    CellEstimate cell;
    cell.pixels = cell.minSamples = cell.maxSamples = 0.0f;
    ivec2 low = end;
    ivec2 high = first;
    for (int y = first.y; y < end.y; ++y) {
        for (int x = first.x; x < end.x; ++x) {
            float count = colorAt(ivec2(x, y)).w;
            if (count == 0.0f) continue;
            cell.minSamples = cell.pixels > 0.0f ? min(cell.minSamples, count) : count;
            cell.maxSamples = max(cell.maxSamples, count);
            cell.pixels += 1.0f;
            low = min(low, ivec2(x, y));
            high = max(high, ivec2(x, y));
        }
    }
    // One sample has no variance, so another pixel of the cell stands in for a second.
    float middle = response.gain * luminance(vec3(colorAt((low + high) / 2)));
    float squares = 0.0f;
    for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) {
            vec4 color = colorAt(ivec2(x, y));
            float mean = response.gain * luminance(vec3(color));
            float deviations = max(varianceAt(ivec2(x, y)).w, 0.0f);
            float error = color.w > 1.0f ? response.gain * sqrt(deviations / (color.w * (color.w - 1.0f)))
                                         : 0.5f * abs(mean - middle);
            float shown = 0.5f * (shownBrightness(mean + error, response) - shownBrightness(mean - error, response));
            if (color.w > 0.0f && isFinite(vec3(shown))) squares += shown * shown;
        }
    }
    cell.noise = sqrt(squares / max(cell.pixels, 1.0f));
    return cell;
}

// Adaptive sampling's choice among 32 pixels of a row, from the lowest bit.
RW_FN uint unsettledPixels(ivec2 first, float threshold, float sampleLimit) {
    uint bits = 0u;
    for (int i = 0; i < min(32, size.x - first.x); ++i) {
        float count = colorAt(first + ivec2(i, 0)).w;
        float variance = exactQuotient(maxComponent(vec3(varianceAt(first + ivec2(i, 0)))), max(count, 1.0f));
        if (count > 0.0f && count < sampleLimit && variance > threshold) bits |= 1u << i;
    }
    return bits;
}
