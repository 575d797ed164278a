// Where the cells of caustics/photon_map.h lie. The host fills them by the same functions.

RW_CONST uint kPhotonTiers = 3u;
RW_CONST float kPhotonTierRatio = 3.0f;

// The exponent of a distance from the eye, as a float holds it.
RW_FN uint photonLevel(float range) {
    return floatBitsToUint(range) >> 23;
}

// In the finest tier.
RW_FN float photonCellWidth(uint level, float cellAngle) {
    return uintBitsToFloat(level << 23) * cellAngle;
}

// A side is twice an axis, plus 1 for a surface that faces against it.
RW_FN vec3 withAxisLast(vec3 v, uint side) {
    return side < 2u ? vec3(v.y, v.z, v.x) : side < 4u ? vec3(v.z, v.x, v.y) : v;
}

// Where the plane through `place` meets the axis of a column of cells. Both vectors are withAxisLast().
RW_FN float depthAtMiddle(vec3 place, vec3 normal, vec2 column, float width) {
    return place.z - dot(vec2(normal), (column + 0.5f) * width - vec2(place)) / normal.z;
}

// Never 0, which marks an empty entry.
RW_FN uint photonKey(uint level, uint side, uint tier, vec2 column) {
    return mixBits(uint(int(column.x)) * 0x9e3779b9u + uint(int(column.y)) * 0x85ebca6bu +
                   ((level << 5) | (side << 2) | tier) * 0xc2b2ae35u) |
           1u;
}
