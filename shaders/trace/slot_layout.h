// The first row of each record of trace/path_state.h in a slot. A scene has rows only for what it uses.

struct SlotLayout {
    uint progress;
    uint sum;
    uint gathering;
    uint directWeight;
    uint hit;
    uint search;
    uint contact;
    uint transparency;
    uint signals;
    uint cachedHit;
    uint shadowRays;
    uint rays;  // The current ray, and then the stack of those still to follow.
    uint rowsPerRay;
};

#define RW_NEEDS_RARE_RAY_STATE(scene, picture, paths) \
    (((paths) ? (scene).ambientWeights : (scene).indirectRays) || RW_FOLLOWS_CHAINS(picture))

// The megakernel keeps hits and shadow rays in registers.
RW_FN SlotLayout slotLayoutFor(RW_IN(SceneFeatures) scene, RW_IN(FrameFeatures) picture, bool paths, bool wavefront,
                               uint shadowRays) {
    SlotLayout rows;
    rows.progress = 0u;
    rows.sum = wavefront ? RW_ROWS(WavefrontProgress) : RW_ROWS(MegakernelProgress);
    rows.gathering = rows.sum + RW_ROWS(SampleSum);
    rows.directWeight = rows.gathering + RW_ROWS(Gathering);
    rows.hit = rows.directWeight + (wavefront ? RW_ROWS(DirectWeight) : 0u);
    rows.search = rows.hit + (wavefront ? RW_ROWS(HitState) : 0u);
    rows.contact = rows.search + (wavefront ? RW_ROWS(Search) : 0u);
    rows.transparency = rows.contact + (wavefront && scene.contacts ? RW_ROWS(ContactState) : 0u);
    rows.signals = rows.transparency + (picture.transparency ? RW_ROWS(Transparency) : 0u);
    rows.cachedHit = rows.signals + (picture.signals ? RW_ROWS(SignalSums) : 0u);
    rows.shadowRays = rows.cachedHit + (picture.reuse ? RW_ROWS(CachedHit) : 0u);
    rows.rays = rows.shadowRays + (wavefront ? shadowRays * RW_ROWS(ShadowRayState) : 0u);
    rows.rowsPerRay = RW_ROWS(RayState) + (paths ? RW_ROWS(PathState) : RW_ROWS(WhittedState)) +
                      (RW_NEEDS_RARE_RAY_STATE(scene, picture, paths) ? RW_ROWS(RareRayState) : 0u);
    return rows;
}
