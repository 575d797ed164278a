// Value noise (Perlin 1985, with hashed lattice values): smooth, from 0 to 1, with features about one unit apart.

RW_FN float latticeValue(uint key) {
    return float(int(mixBits(key) >> 8)) * (1.0f / 16777216.0f);
}

RW_FN float valueNoise(vec3 position) {
    // Large odd numbers, so that no two nearby lattice points share a key.
    const uint stepX = 0x8da6b343u;
    const uint stepY = 0xd8163841u;
    const uint stepZ = 0xcb1ab31fu;
    vec3 cell = floor(clamp(position, -1e9f, 1e9f));
    vec3 inside = clamp(position - cell, 0.0f, 1.0f);
    vec3 weight = inside * inside * (3.0f - 2.0f * inside);
    uint key = uint(int(cell.x)) * stepX + uint(int(cell.y)) * stepY + uint(int(cell.z)) * stepZ;
    uint behind = key + stepZ;
    vec4 front = vec4(latticeValue(key), latticeValue(key + stepX), latticeValue(key + stepY),
                      latticeValue(key + stepX + stepY));
    vec4 back = vec4(latticeValue(behind), latticeValue(behind + stepX), latticeValue(behind + stepY),
                     latticeValue(behind + stepX + stepY));
    vec4 face = front + weight.z * (back - front);
    return mix(mix(face.x, face.y, weight.x), mix(face.z, face.w, weight.x), weight.y);
}
