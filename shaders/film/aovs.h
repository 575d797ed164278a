// What a sample records besides its colour, and the views that show it.

// render/film.h says what each holds.
struct Aovs {
    vec4 albedo;
    vec4 normalDepth;
    vec2 uv;
};

RW_FN Aovs aovsOfMiss() {
    Aovs aovs;
    aovs.albedo = vec4(1.0f, 1.0f, 1.0f, 0.0f);
    aovs.normalDepth = vec4(0.0f);
    aovs.uv = vec2(0.0f);
    return aovs;
}

RW_FN vec4 idsOfHit(RW_IN(Primitive) primitive, RW_IN(Ray) ray, RW_IN(Hit) hit, RW_IN(Surface) surface) {
    HitRecord found = hitRecordOf(primitive, ray.origin, ray.direction, hit);
    return vec4(packId(surface.object), packId(surface.material), packId(found.instance), packId(found.index));
}

RW_FN Aovs aovsOfHit(RW_IN(MaterialRecord) material, RW_IN(Surface) surface, RW_IN(Shading) shading, RW_IN(Ray) ray,
                     float distance) {
    Aovs aovs;
    vec3 albedo = isPbr(material.flags) ? shading.color : shading.color + material.mirror + material.transmit;
    aovs.albedo = vec4(clamp(albedo, 0.0f, 1.0f), 1.0f);
    aovs.normalDepth = vec4(shading.normal, distance + distanceToNearPlane(ray.direction));
    aovs.uv = surface.uv;
    return aovs;
}

// Views of the first hit alone trace no further ray.
RW_FN bool showsFirstHit() {
    return wants.ids || (wants.views && frame.show >= kShowNormals && frame.show <= kShowUvs);
}

// As display levels.
RW_FN vec3 firstHitColor(RW_IN(Aovs) aovs) {
    vec3 color = vec3(fract(aovs.uv), 0.0f);
    if (frame.show == kShowNormals) color = 0.5f + 0.5f * vec3(aovs.normalDepth);
    if (frame.show == kShowDepth) color = vec3(1.0f / (1.0f + 3.0f * aovs.normalDepth.w / world.size));
    if (frame.show == kShowAlbedo) color = vec3(toSrgb(aovs.albedo.x), toSrgb(aovs.albedo.y), toSrgb(aovs.albedo.z));
    return color * aovs.albedo.w;
}

// What goes on the film for a sample that gathered this light with these rays and traversal steps.
RW_FN vec3 sampleValue(vec3 light, uint rays, uint steps) {
    if (wants.views && frame.show == kShowRayCount) return heatColor(log2(float(int(rays)) + 1.0f) / 7.0f);
    if (wants.views && frame.show == kShowTraversalCost) return heatColor(log2(float(int(steps)) / 4.0f + 1.0f) / 7.0f);
    return flagged(frame.flags, kFrameClampSamples) ? clamp(light, 0.0f, 1.0f) : light;
}

// The signals of a sample whose `light` went on the film as `value`.
RW_FN Signals signalsOnFilm(Signals signals, vec3 light, vec3 value) {
    if (!isFinite(signals.diffuse + signals.specular + light))
        light = value = signals.diffuse = signals.specular = vec3(0.0f);
    if (!flagged(frame.flags, kFrameClampSamples)) return signals;
    vec3 kept = value / max(light, vec3(1e-30f));
    signals.diffuse *= kept;
    signals.specular *= kept;
    return signals;
}
