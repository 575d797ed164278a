// The glass that a ray travels in.

// Both sides of a surface, for a ray that arrives in `media`.
struct Boundary {
    vec2 iors;  // Before and after.
    uvec2 mediaBeyond;
};

RW_FN Boundary boundaryAt(RW_IN(MaterialRecord) material, RW_IN(Shading) shading, uvec2 media) {
    bool solid = has.glass && material.medium != 0u;
    bool nested = world.nestedMedia != 0u;
    bool leaving = solid && !shading.entering;
    Boundary boundary;
    boundary.mediaBeyond = media;
    if (solid) {
        boundary.mediaBeyond = leaving ? popMedium(media) : pushMedium(nested ? media : uvec2(0u), material.medium);
    }
    float outside = mediumAt(has.glass && nested ? topMedium(leaving ? boundary.mediaBeyond : media) : 0u).ior;
    boundary.iors = leaving ? vec2(material.ior, outside) : vec2(outside, material.ior);
    return boundary;
}

// Beer's law.
RW_FN vec3 transmittance(uint medium, float distance) {
    if (!has.glass || medium == 0u) return vec3(1.0f);
    return exp(-mediumAt(medium).absorption * distance);
}
