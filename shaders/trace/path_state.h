// What a sample keeps in memory between one kernel, or one dispatch, and the next.
//
// Each record takes whole rows of 16 bytes, and trace/slot_layout.h says where they lie in a slot. C++ compiles this
// file only to learn their sizes. GLSL has no bit fields, so gpu/trace/state_accessors.h writes it a struct for each
// record X, with loadX(row), storeX(row, value), and for each field F storeFInX(row, value). The compiler drops the
// loads of fields that a kernel does not use. A Flag is a bool, and a ShortFloat is a float above 0 of which only the
// leading bits are kept.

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
    uint rays;
};

RW_STATE SampleSum {
    vec3 radiance;
    uint stackSize : 16;
    uint shadowRays : 16;  // Of the last hit, whose light has yet to be added.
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
    uint traversalSteps;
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

RW_STATE ContactState {
    uint touchingFace;
};

// The part of a Ray that both integrators store alike.
RW_STATE RayState {
    vec3 origin;
    uint id;
    vec3 direction;
    float coneSpread;
    vec3 throughput;
    float coneWidth;
};

// The rest of a Ray under the path integrator.
RW_STATE PathState {
    uvec2 media;
    float bsdfPdf;
    uint bounces : 6;
    uint kind : 2;
    Flag seesBackground : 1;
    ShortFloat tMin : 15;
    uint expectation : 8;
};

// The rest of a Ray under the Whitted integrator.
RW_STATE WhittedState {
    uvec2 media;
    float mirrorProduct;
    uint bounces : 6;
    uint kind : 2;
    Flag seesBackground : 1;
    ShortFloat tMin : 15;
    uint diffuseRays : 8;
};

// What few scenes need of a ray. It is stored only for those.
RW_STATE RareRayState {
    float ambientWeight;
    uint fanCount;  // The diffuse rays of one hit share one entry of the stack. 0 for any other ray.
    uint nextOfFan;
    uint chain;
};

RW_STATE ShadowRayState {
    vec3 origin;
    float distance;
    vec3 direction;
    Flag physical : 1;
    Flag byFresnel : 1;
    uint log : 14;  // Its entry in the inspector's tree.
    uint medium : 16;
    vec3 light;
    Flag ofBackdrop : 1;
    uint route : 8;
    uint traversalSteps : 23;
};

// The hit whose light the sample is to add to the radiance cache; see reuse/radiance_cache.glsl.
RW_STATE CachedHit {
    vec3 radianceBefore;
    uint teaches;  // 0 if there is none.
    vec3 weight;   // On the cached radiance.
    uint hash;
};
