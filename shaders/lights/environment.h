// Importance sampling of the environment map, by an alias table over its cells.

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
    uint cell = cellOf(choose.x, world.environmentCells.x * world.environmentCells.y);
    AliasSample pick = sampleAlias(environmentAliasAt(cell), cell, choose.y);
    vec2 cells = vec2(world.environmentCells);
    float row = floor((float(int(pick.index)) + 0.5f) / cells.x);
    vec2 uv = (vec2(float(int(pick.index)) - row * cells.x, row) + u) / cells;
    LightSample result = noLight();
    result.direction = skyDirection(uv);
    result.centerDirection = result.direction;
    result.pdf = environmentCellPdf(pick.pmf, sin(kPi * uv.y));
    if (result.pdf > 0.0f) result.light = world.skyTop * sampleEnvironment(uv, 0.0f) / result.pdf;
    return result;
}
