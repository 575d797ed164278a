// Path guiding: where indirect light comes from, as cpu/guide_trainer.h has learnt it. A k-d tree of places holds
// quadtrees of directions (Mueller, Gross and Novak 2017).
//
// The table starts with a root for each way that a surface may face. A node has its axis, its split and its first
// child; or a 3, and the first row of its cell, which is 0 for none. A cell is a row of means, and then the levels of
// its quadtree over an octahedral map, each row with the pmfs of four quarters.

struct GuideCell {
    uint row;
    float fraction;   // Of the diffuse rays that the guide sends.
    float incident;   // The mean light that scattered rays bring.
    float direct;     // The mean light that next-event estimation makes a surface here give off.
    float directRms;  // The root mean square of that light.
};

RW_FN uint guideRoot(vec3 normal) {
    vec3 size = abs(normal);
    uint axis = size.y >= max(size.x, size.z) ? 1u : size.x >= size.z ? 0u : 2u;
    return 2u * axis + ((axis == 0u ? normal.x : axis == 1u ? normal.y : normal.z) < 0.0f ? 1u : 0u);
}

RW_FN GuideCell guideCellAt(vec3 position, vec3 normal) {
    GuideCell cell;
    cell.row = 0u;
    vec4 means = vec4(0.0f);
    if (has.guide && world.guideUnit > 0.0f) {
        vec4 node = guideRowAt(guideRoot(normal)).value;
        while (node.x < 3.0f) {
            float place = node.x == 0.0f ? position.x : node.x == 1.0f ? position.y : position.z;
            node = guideRowAt(uint(int(node.z)) + (place >= node.y ? 1u : 0u)).value;
        }
        cell.row = uint(int(node.z));
        if (cell.row != 0u) means = guideRowAt(cell.row).value;
    }
    cell.fraction = means.x;
    cell.incident = means.y;
    cell.direct = means.z;
    cell.directRms = means.w;
    return cell;
}

RW_FN vec2 foldedOctahedron(vec2 point) {
    return vec2((1.0f - abs(point.y)) * (point.x < 0.0f ? -1.0f : 1.0f),
                (1.0f - abs(point.x)) * (point.y < 0.0f ? -1.0f : 1.0f));
}

// From 0 to 1, with +y in the middle.
RW_FN vec2 guideCoordinates(vec3 direction) {
    vec2 point = vec2(direction.x, direction.z) / (abs(direction.x) + abs(direction.y) + abs(direction.z));
    return 0.5f + 0.5f * (direction.y < 0.0f ? foldedOctahedron(point) : point);
}

RW_FN vec3 guideDirection(vec2 uv) {
    vec2 point = 2.0f * uv - 1.0f;
    float height = 1.0f - abs(point.x) - abs(point.y);
    if (height < 0.0f) point = foldedOctahedron(point);
    return normalize(vec3(point.x, height, point.y));
}

// Of all the map, were it stretched everywhere as it is there.
RW_FN float guideSolidAngle(vec3 direction) {
    float sum = abs(direction.x) + abs(direction.y) + abs(direction.z);
    return 4.0f * sum * sum * sum;
}

RW_FN uint guideLevelRow(uint level) {
    return 1u + (0x55555555u & ((1u << (2u * level)) - 1u));
}

RW_FN float guidePdf(uint row, vec3 direction) {
    uint side = 1u << kGuideLevels;
    vec2 uv = guideCoordinates(direction);
    uint x = cellOf(max(uv.x, 0.0f), side);
    uint y = cellOf(max(uv.y, 0.0f), side);
    vec4 pmfs = guideRowAt(row + guideLevelRow(kGuideLevels - 1u) + (y >> 1) * (side >> 1) + (x >> 1)).value;
    vec2 pair = (y & 1u) == 0u ? vec2(pmfs.x, pmfs.y) : vec2(pmfs.z, pmfs.w);
    return ((x & 1u) == 0u ? pair.x : pair.y) * float(int(side * side)) / guideSolidAngle(direction);
}

// By hierarchical warping, which keeps the numbers' strata (Clarberg et al. 2005).
RW_FN vec3 sampleGuide(uint row, vec2 u) {
    uint x = 0u;
    uint y = 0u;
    for (uint level = 0u; level < kGuideLevels; ++level) {
        vec4 pmfs = guideRowAt(row + guideLevelRow(level) + (y << level) + x).value;
        float low = pmfs.x + pmfs.y;
        float high = pmfs.z + pmfs.w;
        float down = u.y * (low + high);
        bool far = down >= low;
        vec2 pair = far ? vec2(pmfs.z, pmfs.w) : vec2(pmfs.x, pmfs.y);
        float across = u.x * (pair.x + pair.y);
        bool right = across >= pair.x;
        u = vec2((across - (right ? pair.x : 0.0f)) / (right ? pair.y : pair.x),
                 (down - (far ? low : 0.0f)) / (far ? high : low));
        x = 2u * x + (right ? 1u : 0u);
        y = 2u * y + (far ? 1u : 0u);
    }
    return guideDirection((vec2(float(int(x)), float(int(y))) + clamp(u, 1e-4f, 0.9999f)) /
                          float(int(1u << kGuideLevels)));
}
