// The first row of each record of trace/path_state.h in a slot. A scene has rows only for what it uses.
//
// Queues scramble the slots, and memory is fetched in sectors of 32 bytes. So a slot's rows are stored in pairs, and
// what is read together starts at an even row. The stack comes last, and its deep entries are seldom touched.

struct SlotLayout {
    uint progress;
    uint hit;
    uint sum;
    uint search;
    uint gathering;
    uint directWeight;
    uint signals;
    uint cachedHit;
    uint passage;
    uint transparency;
    uint contact;
    uint viewCounts;
    uint shadowLights;
    uint shadowMedia;
    uint shadowRays;
    uint rays;   // The current ray. The wavefront has two and takes them in turn, so a hit's outlasts the next one's
                 // making.
    uint stack;  // The rays still to follow.
    uint rowsPerRay;
};

#define RW_NEEDS_RARE_RAY_STATE(scene, picture, paths)                                          \
    (((paths) ? (scene).ambientWeights : (scene).indirectRays) || RW_FOLLOWS_CHAINS(picture) || \
     ((paths) && (scene).volumes))
#define RW_NEEDS_SHADOW_MEDIA(scene, paths) ((scene).volumes || ((paths) && (scene).focusing))

RW_FN uint wholePairs(uint rowCount) {
    return (rowCount + 1u) & ~1u;
}

// The megakernel keeps hits and shadow rays in registers.
RW_FN SlotLayout slotLayoutFor(RW_IN(SceneFeatures) scene, RW_IN(FrameFeatures) picture, bool paths, bool wavefront,
                               uint shadowRays) {
    SlotLayout rows;
    rows.progress = 0u;
    rows.hit = wavefront ? RW_ROWS(WavefrontProgress) : RW_ROWS(MegakernelProgress);
    rows.sum = rows.hit + (wavefront ? RW_ROWS(HitState) : 0u);
    rows.search = rows.sum + RW_ROWS(SampleSum);
    rows.gathering = rows.search + (wavefront ? RW_ROWS(Search) : 0u);
    rows.directWeight = rows.gathering + RW_ROWS(Gathering);
    rows.signals = rows.directWeight + (wavefront ? RW_ROWS(DirectWeight) : 0u);
    rows.cachedHit = rows.signals + (picture.signals ? RW_ROWS(SignalSums) : 0u);
    rows.passage = rows.cachedHit + (picture.reuse ? RW_ROWS(CachedHit) : 0u);
    rows.transparency = rows.passage + (wavefront && scene.volumes ? RW_ROWS(PassageState) : 0u);
    rows.contact = rows.transparency + (picture.transparency ? RW_ROWS(Transparency) : 0u);
    rows.viewCounts = rows.contact + (wavefront && scene.contacts ? RW_ROWS(ContactState) : 0u);
    rows.shadowLights = rows.viewCounts + (wavefront && picture.views ? RW_ROWS(ViewCounts) : 0u);
    rows.shadowMedia = rows.shadowLights + (wavefront ? shadowRays * RW_ROWS(ShadowLight) : 0u);
    bool hasMedia = wavefront && RW_NEEDS_SHADOW_MEDIA(scene, paths);
    rows.shadowRays = wholePairs(rows.shadowMedia + (hasMedia ? shadowRays * RW_ROWS(ShadowMedia) : 0u));
    rows.rays = rows.shadowRays + (wavefront ? shadowRays * RW_ROWS(ShadowGeometry) : 0u);
    rows.rowsPerRay = wholePairs(RW_ROWS(RayGeometry) + (paths ? RW_ROWS(PathState) : RW_ROWS(WhittedState)) +
                                 (RW_NEEDS_RARE_RAY_STATE(scene, picture, paths) ? RW_ROWS(RareRayState) : 0u));
    rows.stack = rows.rays + (wavefront ? 2u : 1u) * rows.rowsPerRay;
    return rows;
}
