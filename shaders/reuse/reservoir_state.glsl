void keepReservoir() {
    Reservoir own = newReservoir;
    storeReservoirState(rows.reservoir, ReservoirState(uint(int(own.count)), own.hash, own.light, own.weight));
}

void settleReservoir(vec3 radiance) {
    ReservoirState stored = loadReservoirState(rows.reservoir);
    if (stored.count == 0u) return;
    storeCountInReservoirState(rows.reservoir, 0u);
    bool isSeen = maxComponent(radiance) > 0.0;
    if (MODE == 3 && !isSeen) return;
    uint at = reservoirOfHash(stored.hash);
    gridWords[at] = stored.hash + frame.reuseSeed;
    gridWords[at + 1u] = stored.light;
    gridWords[at + 2u] = isSeen || MODE == 2 ? floatBitsToUint(stored.weight) : 0u;
    gridWords[at + 3u] = floatBitsToUint(float(int(stored.count)));
}
