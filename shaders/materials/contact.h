// Glass that exactly touches something else.
//
// Where two faces lie in the same place, rounding decides which one a ray finds, and the refracted ray then steps over
// the other. So each hit on solid glass is followed by a probe: a tiny ray across the hit's error bound, which passes
// over the primitive that was hit. If it finds a second face, the pair is treated in one fixed way, as if there were no
// air between them. An opaque face is shaded in place of the glass. Two faces of glass make one boundary.
// A decal, which is masked or blended, is shaded first, and where it is clear the ray goes on to the glass.
// A fog's boundary is never shaded; a ray that refracts there crosses it too.

struct ContactProbe {
    vec3 origin;
    vec3 direction;
    float reach;
};

struct Contact {
    bool takesOther;    // The probe's hit replaces the ray's.
    uint touchingFace;  // For Surface::touchingFace.
};

RW_FN bool needsContactProbe(RW_IN(Surface) surface) {
    RW_REF(MaterialRecord) material = materialAt(surface.material);
    if (isMediumBoundary(material.flags)) return false;
    return world.nestedMedia != 0u && (material.medium != 0u || (has.alpha && flagged(material.flags, kBlended)));
}

// It covers just what spawnRay() lets a refracted ray step over.
RW_FN ContactProbe contactProbeAt(RW_IN(Surface) surface, vec3 direction) {
    ContactProbe probe;
    probe.direction =
        dot(direction, surface.geometricNormal) <= 0.0f ? -surface.geometricNormal : surface.geometricNormal;
    probe.origin = surface.position - surface.errorBound * probe.direction;
    probe.reach = 2.0f * surface.errorBound;
    return probe;
}

// `face` is that of the ray's own hit, and `other` is what the probe has found. With `hasPassed`, the ray has
// just gone through something in this very place.
RW_FN Contact contactWith(uint face, RW_IN(Surface) other, vec3 direction, bool hasPassed) {
    RW_REF(MaterialRecord) material = materialAt(other.material);
    uint otherFace = faceOf(other, direction);
    Contact contact;
    contact.touchingFace = kNone;
    contact.takesOther = false;
    if (has.alpha && materialAt(materialOfFace(face)).medium == 0u) {
        if (material.medium != 0u && !isMediumBoundary(material.flags)) contact.touchingFace = otherFace;
        return contact;
    }
    if (isMediumBoundary(material.flags)) {
        contact.touchingFace = otherFace;
        return contact;
    }
    if (material.medium == 0u) {
        bool decal = has.alpha && flagged(material.flags, kMasked | kBlended);
        bool culled = flagged(other.tag, kSingleSided) && dot(direction, other.geometricNormal) > 0.0f;
        contact.takesOther = material.pbr.transmission == 0.0f && !(decal && hasPassed) && !culled;
        if (decal && contact.takesOther) contact.touchingFace = face;
        return contact;
    }
    // The face that is entered is shaded. An equal face is the neighbour at an edge, or a duplicate.
    contact.takesOther = entersAt(face) == entersAt(otherFace) ? otherFace > face : entersAt(otherFace);
    if (otherFace != face) contact.touchingFace = contact.takesOther ? face : otherFace;
    return contact;
}
