// What moving frames leave for the next: a hashed grid in the world (Binder, Fricke and Keller 2019), whose cells grow
// with the pixels that see them. It holds the radiance cache.

layout(binding = kBindReuse, std430) restrict coherent buffer ReuseGrid {
    uint gridWords[];
};

bool reusesLight() {
    return wants.reuse && flagged(frame.flags, kFrameReuses);
}

// About that many pixels wide. A power of two, so that a place keeps its cell while the eye moves.
float gridCellSize(vec3 position, float pixels) {
    float range = flagged(frame.flags, kFrameParallel) ? 1.0 : distance(position, frame.eye);
    return asFloat(floatBitsToUint(max(1.5 * pixels * frame.pixelWidth * range, 1e-30)) & 0x7f800000u);
}

// Its low bits choose a cell's entry, and the whole is that entry's checksum.
uint gridHashAt(vec3 position, vec3 normal, float size) {
    // Not halfway, where walls tend to lie.
    uvec3 place = floatBitsToUint(floor(position / size + 0.37));
    uint hash = mixBits(floatBitsToUint(size) + guideRoot(normal));
    return mixBits(mixBits(mixBits(hash + place.x) + place.y) + place.z);
}
