// What a sample keeps in memory between one kernel, or one dispatch, and the next.
//
// Each record takes whole rows of 16 bytes, and trace/slot_layout.h says where they lie in a slot. C++ compiles this
// file only to learn their sizes. GLSL has no bit fields, so gpu/trace/state_accessors.h writes it a struct for each
// record X, with loadX(row), storeX(row, value), and for each field F loadFInX(row) and storeFInX(row, value).
// A Flag is a bool, and a ShortFloat is a float above 0 of which only the
// leading bits are kept. A Tally is a uint that also has an atomic addToFInX(row, value).

// Where a slot of the megakernel stands in its job.
RW_STATE MegakernelProgress {
    uint pixelIndex;
    uint samplesDone : 31;
    Flag parked : 1;  // The sample is under way, and the other records hold it.
    uint rays;
    uint traversalSteps;
};

// Where a slot of the wavefront stands in its job.
RW_STATE WavefrontProgress {
    uint pixelX : 16;
    uint pixelY : 16;
    float filmCount;
    uint samplesDone;
    uint stackSize : 16;
    Tally litRays : 16;  // A bit for each shadow ray of the last hit that got through, until its light is added.
};

RW_STATE SampleSum {
    vec3 radiance;
    uint parkedStackSize;  // The megakernel's.
};

// For the debug views.
RW_STATE ViewCounts {
    Tally rays;
    Tally traversalSteps;
};

RW_STATE Transparency {
    vec3 value;
    float openness;
};

RW_STATE SignalSums {
    vec3 diffuse;
    uint unused;
    vec3 specular;
};

// For a hit with several light samples.
RW_STATE Gathering {
    vec3 gathered;
    uint stage;
};

RW_STATE DirectWeight {
    vec3 weight;
};

RW_STATE HitState {
    float distance;
    uint primitive;
    vec2 barycentrics;
};

// The rest of a hit, and what the ray has gone through on the way to it.
RW_STATE Search {
    uint instance;
    float skippedDistance;
    uint skippedPrimitive;
    uint blendedLayers;
};

// The Passage of a ray that has a Search.
RW_STATE PassageState {
    vec3 throughput;
    float start;
    uvec2 media;
    uint lastFace;
    uint stretches;
    vec3 keptThroughput;
    float scattered;
    uvec2 keptMedia;
    float keptStart;
    float keptLength;
};

RW_STATE ContactState {
    uint touchingFace;
};

// All that traversal reads of a Ray.
RW_STATE RayGeometry {
    vec3 origin;
    uint id;
    vec3 direction;
    ShortFloat tMin : 15;
    uint bounces : 6;
    uint kind : 2;
    Flag seesBackground : 1;
    uint claim : 3;
};

// The rest of a Ray under the path integrator.
RW_STATE PathState {
    vec3 throughput;
    float bsdfPdf;
    uvec2 media;
    float coneWidth;
    ShortFloat coneSpread : 24;
    uint expectation : 8;
};

// The rest of a Ray under the Whitted integrator.
RW_STATE WhittedState {
    vec3 throughput;
    float mirrorProduct;
    uvec2 media;
    float coneWidth;
    ShortFloat coneSpread : 24;
    uint diffuseRays : 8;
};

// What few scenes need of a ray. It is stored only for those.
RW_STATE RareRayState {
    float ambientWeight;
    uint fanCount;  // The diffuse rays of one hit share one entry of the stack. 0 for any other ray.
    uint nextOfFan;
    uint chain : 16;
    uint scatterings : 16;
};

// All that traversal reads of a ShadowRay.
RW_STATE ShadowGeometry {
    vec3 origin;
    float distance;
    vec3 direction;
    Flag physical : 1;
    Flag byFresnel : 1;
    Flag stopsAtCasters : 1;
    Flag ofMedium : 1;
    uint medium : 16;  // The first of its media.
};

// Only for scenes with volumes or with focused light.
RW_STATE ShadowMedia {
    uvec2 media;
    float glassGain;
};

RW_STATE ShadowLight {
    vec3 light;
    Flag ofBackdrop : 1;
    Flag ofMedium : 1;
    uint route : 8;
    uint log : 14;  // Its entry in the inspector's tree.
};

// The hit whose light the sample is to add to the radiance cache; see reuse/radiance_cache.glsl.
RW_STATE CachedHit {
    vec3 radianceBefore;
    uint teaches;  // 0 if there is none.
    vec3 weight;   // On the cached radiance.
    uint hash;
};
