// What a sample records besides its colour, and the views that show it.

struct Guide {
    vec4 albedo;
    vec4 normalDepth;
    vec2 uv;
};

RW_FN Guide guideOfMiss() {
    Guide guide;
    guide.albedo = vec4(1.0f, 1.0f, 1.0f, 0.0f);
    guide.normalDepth = vec4(0.0f);
    guide.uv = vec2(0.0f);
    return guide;
}

// How much of a surface's look is a sharp image of other things, which moves with the eye.
RW_FN float glossOf(RW_IN(MaterialRecord) material, RW_IN(Shading) shading) {
    float image = largest(material.mirror + material.transmit);
    float matte = largest(shading.color) * material.diffuseWeight;
    if (isPbr(material.flags)) {
        float plastic = (1.0f - shading.metallic) * (1.0f - shading.transmission);
        image = mix(1.0f, 0.08f * shading.specular, plastic) * square(saturate(1.0f - 2.0f * shading.roughness)) +
                0.08f * shading.clearcoat * square(saturate(1.0f - 2.0f * shading.clearcoatRoughness));
        matte = mix(1.0f - min(image, 1.0f), largest(shading.color), plastic);
    }
    return mix(1.0f, saturate(image / max(image + matte, 1e-6f)), shading.alpha);
}

RW_FN Guide guideOfHit(RW_IN(MaterialRecord) material, RW_IN(Surface) surface, RW_IN(Shading) shading, float distance) {
    Guide guide;
    vec3 albedo = isPbr(material.flags) ? shading.color : shading.color + material.mirror + material.transmit;
    guide.albedo = vec4(clamp(albedo, 0.0f, 1.0f), 1.0f);
    if (wants(kWantsGuides) && flagged(shot.flags, kShotForHistory)) {
        bool lamp = largest(shading.emission) >= 1.0f || flagged(material.flags, kUnlit);
        guide.albedo = vec4(clamp(albedo + shading.emission, 0.0f, 1.0f), lamp ? -1.0f : glossOf(material, shading));
    }
    guide.normalDepth = vec4(shading.normal, distance);
    guide.uv = surface.uv;
    return guide;
}

// Views of the first hit alone trace no further ray.
RW_FN bool showsFirstHit() {
    return wants(kWantsViews) && shot.show >= kShowNormals && shot.show <= kShowUvs;
}

// As display levels.
RW_FN vec3 firstHitColor(RW_IN(Guide) guide) {
    vec3 color = vec3(fract(guide.uv), 0.0f);
    if (shot.show == kShowNormals) color = 0.5f + 0.5f * vec3(guide.normalDepth);
    if (shot.show == kShowDepth) color = vec3(1.0f / (1.0f + 3.0f * guide.normalDepth.w / world.size));
    if (shot.show == kShowAlbedo) color = vec3(toSrgb(guide.albedo.x), toSrgb(guide.albedo.y), toSrgb(guide.albedo.z));
    return color * guide.albedo.w;
}

// What goes on the film for a sample that gathered this light with these rays and traversal steps.
RW_FN vec3 sampleValue(vec3 light, uint rays, uint steps) {
    if (wants(kWantsViews) && shot.show == kShowRayCount) return heatColor(log2(float(int(rays)) + 1.0f) / 7.0f);
    if (wants(kWantsViews) && shot.show == kShowTraversalCost)
        return heatColor(log2(float(int(steps)) / 4.0f + 1.0f) / 7.0f);
    return flagged(shot.flags, kShotClampSamples) ? clamp(light, 0.0f, 1.0f) : light;
}
