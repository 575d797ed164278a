// A BVH of lamps and emitting surfaces, which picks one by its power, distance and orientation (Conty Estevez and Kulla
// 2018). It is four wide, and a mean normal stands in for the cone of normals.

RW_FN bool usesLightTree() {
    return has.lightTree && world.lightTreeNodes != 0u;
}

// Roughly what each cluster gives a surface; 0 only if it gives nothing. `side` is the normal, or with a w of 1, a
// surface that takes light from all round.
RW_FN vec4 clusterImportances(RW_IN(LightNode) node, vec3 position, vec4 side) {
    Lanes x = lanesOf(node.x) - position.x;
    Lanes y = lanesOf(node.y) - position.y;
    Lanes z = lanesOf(node.z) - position.z;
    Lanes radius = lanesOf(node.radius);
    Lanes zero = lanesOf(0.0f);
    Lanes one = lanesOf(1.0f);
    Lanes inverse = inversesqrt(x * x + y * y + z * z + 0.25f * radius * radius + 1e-30f);
    Lanes slack = radius * inverse;

    // The cosine at the surface, widened by the cluster's angular size. It falls to 0 only once the whole cluster is
    // under the horizon. The constants are heuristic: any that keep a visible cluster above 0 leave the picture
    // unbiased.
    Lanes height = (side.x * x + side.y * y + side.z * z) * inverse + side.w;
    Lanes facing = min(max(4.0f * (height + slack), zero), min(max(height, zero) + 0.3f * slack + 0.05f, one));

    // The cosine at the lights, as far as they face one way. What shines all round has a mean cosine of a quarter.
    Lanes axisX = lanesOf(node.axisX);
    Lanes axisY = lanesOf(node.axisY);
    Lanes axisZ = lanesOf(node.axisZ);
    Lanes agreement = min(axisX * axisX + axisY * axisY + axisZ * axisZ, one);
    Lanes towards = slack * agreement - (axisX * x + axisY * y + axisZ * z) * inverse;
    Lanes shining = min(max(towards, zero), agreement) + 0.25f * (one - agreement);
    return vectorOf(lanesOf(node.power) * facing * shining * inverse * inverse);
}

// The pmf is 0 if no light can reach the surface. The two numbers take turns, as one would run out of bits.
RW_FN AliasSample sampleLightTree(vec3 position, vec4 side, vec2 u) {
    AliasSample pick;
    pick.index = 0u;
    pick.pmf = 1.0f;
    // Tested first: with the test last, Mesa 22's lavapipe overwrites the results of lanes that have left.
    while (!flagged(pick.index, kLightLeaf) && pick.pmf > 0.0f) {
        RW_REF(LightNode) node = lightNodeAt(pick.index);
        vec4 weights = clusterImportances(node, position, side);
        float lower = weights.x + weights.y;
        float total = lower + (weights.z + weights.w);
        float at = min(u.x, 0.9999995f) * total;
        bool upper = at >= lower;
        at -= upper ? lower : 0.0f;
        float first = upper ? weights.z : weights.x;
        bool second = at >= first;
        float weight = second ? (upper ? weights.w : weights.y) : first;
        pick.index =
            upper ? (second ? node.children.w : node.children.z) : (second ? node.children.y : node.children.x);
        pick.pmf = weight > 0.0f ? pick.pmf * (weight / total) : 0.0f;
        u = vec2(u.y, (at - (second ? first : 0.0f)) / max(weight, 1e-37f));
    }
    pick.index &= ~kLightLeaf;
    return pick;
}

// For MIS, whose weights need only be the same on both sides. A hit does not know its leaf, but a tree that picks by
// irradiance has a pdf of about the radiance over the irradiance. `byPower` is the pdf of the alias table.
RW_FN float nominalTreePdf(float areaPdf, float byPower, vec3 position) {
    vec4 weights = clusterImportances(lightNodeAt(0u), position, vec4(0.0f, 0.0f, 0.0f, 0.5f));
    float irradiance = max(weights.x + weights.y + weights.z + weights.w, 1e-37f);
    return min(areaPdf * world.areaFractionOfTree / irradiance, byPower * float(int(world.areaLightCount)));
}
