// Importance sampling of the environment map, by its cells. The BSDF finds the dim ones well, so the bright ones
// get more than their share (MIS compensation: Karlik et al. 2019).
//
// The table has each cell's pmf, and after them an alias table over the bright cells alone, which stays in the cache.

RW_FN float environmentCellPdf(float pmf, float polarSine) {
    float cells = float(int(world.environmentCells.x * world.environmentCells.y));
    return pmf * cells / (kTwoPi * kPi * max(polarSine, 1e-6f));
}

// The pdf per solid angle with which sampleEnvironment() picks a direction.
RW_FN float environmentPdf(vec3 direction) {
    vec2 uv = skyCoordinates(direction);
    uint cell =
        cellOf(uv.y, world.environmentCells.y) * world.environmentCells.x + cellOf(uv.x, world.environmentCells.x);
    return environmentCellPdf(environmentAliasAt(cell).pmf, length(vec2(direction.x, direction.z)));
}

RW_FN LightSample sampleEnvironment(vec2 choose, vec2 u) {
    uint count = world.environmentCells.x * world.environmentCells.y;
    float even = world.evenSkyFraction;
    AliasSample pick;
    if (choose.x < even) {
        float polar = polarHalfTurns(1.0f - 2.0f * choose.y, vec2(2.0f * sqrt(choose.y * (1.0f - choose.y)), 0.0f));
        pick.index = cellOf(polar, world.environmentCells.y) * world.environmentCells.x +
                     cellOf(choose.x / even, world.environmentCells.x);
    } else {
        RW_REF(SkyCell)
        entry = environmentAliasAt(count + cellOf((choose.x - even) / (1.0f - even), world.brightSkyCells));
        pick.index = choose.y < entry.threshold ? entry.cell : entry.alias;
    }
    pick.pmf = environmentAliasAt(pick.index).pmf;
    vec2 cells = vec2(world.environmentCells);
    float row = floor((float(int(pick.index)) + 0.5f) / cells.x);
    vec2 uv = (vec2(float(int(pick.index)) - row * cells.x, row) + u) / cells;
    LightSample result = noLight();
    result.direction = skyDirection(uv);
    result.centerDirection = result.direction;
    result.pdf = environmentCellPdf(pick.pmf, sin(kPi * uv.y));
    vec3 radiance = world.skyTop * sampleEnvironment(uv, 0.0f);
    if (result.pdf > 0.0f) result.light = radiance / result.pdf;
    result.focus = sunFraction(result.direction, radiance);
    return result;
}
