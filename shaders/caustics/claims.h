// Who carries focused light through glass and off mirrors, so that none is counted twice.
//
// Focused light is that of lamps, of small emitters and of an environment map's sun, which scattered rays find seldom
// or never. pack/lights/casters.h sorts the surfaces that it may meet. A pane lets shadow rays through unbent. A caster
// stops them, and sends photons on in their place. A point in a medium gathers no photons, so its shadow rays go
// straight through casters too. A ray remembers which of these has taken the focused light that it might find.

// Ray::claim.
RW_CONST uint kClaimNone = 0u;           // Nothing but the ray itself can find its light.
RW_CONST uint kClaimAfterSurface = 1u;   // It has just left a surface that gathers photons.
RW_CONST uint kClaimAfterMedium = 2u;    // It has just been scattered by a medium.
RW_CONST uint kClaimOpen = 3u;           // Its last mirror since such a surface sends no photons, but the next one may.
RW_CONST uint kClaimTaken = 4u;          // That surface has the light already, by photons or by a shadow ray.
RW_CONST uint kClaimTakenStraight = 5u;  // That medium has the light already.

RW_FN bool isTaken(uint claim) {
    return has.focusing && claim >= kClaimTaken;
}

// A depth of 1 asks for direct light alone.
RW_FN bool hasCasters() {
    return has.caustics && frame.depth > 1u;
}

RW_FN bool isCaster(RW_IN(MaterialRecord) material, RW_IN(Surface) surface) {
    if (!hasCasters() || !flagged(material.flags, kCaster) || isPoint(surface.tag)) return false;
    return !flagged(material.flags, kPane) ||
           !flagged(wordAt(world.firstPaneBits + (surface.object >> 5)), 1u << (surface.object & 31u));
}

// Whether focused light goes on from this side of a hit, and is not gathered there, even if the lobe is rough.
RW_FN bool passesOn(RW_IN(MaterialRecord) material, RW_IN(Bsdf) bsdf, bool reflects) {
    float diffuse = reflects ? bsdf.diffuse.albedo : has.diffuseTransmission ? bsdf.diffuseTransmission.albedo : 0.0f;
    return flagged(material.flags, kCaster | kPane) && diffuse <= kMinLobeAlbedo;
}

// The claim of a ray that leaves a hit. `isSharp` is for a delta lobe, or one that passesOn().
RW_FN uint claimAfter(uint claim, RW_IN(MaterialRecord) material, bool byCaster, bool isSharp, bool reflects) {
    if (!isSharp) return kClaimAfterSurface;
    if (claim == kClaimNone) return kClaimNone;
    bool goesThrough = !reflects && flagged(material.flags, kCaster | kPane);
    if (claim == kClaimAfterMedium || claim == kClaimTakenStraight)
        return goesThrough ? kClaimTakenStraight : kClaimNone;
    return byCaster || (goesThrough && claim != kClaimOpen) ? kClaimTaken : kClaimOpen;
}
