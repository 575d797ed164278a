// An integrator says what one hit does. A scheduler follows the rays that it sends: the CPU by recursion, and a GPU
// from a stack. An integrator's file defines these names.
//
// What a scheduler must make room for:
//   kUsesPathTables       Whether it reads the tables that only paths need, and keeps a PathState.
//   kOneLightSample       Whether a hit takes at most one light sample, whose light reaches the eye as it is.
//   mayScatter()          Whether a hit of this scene can send any ray.
//   maxWaitingRays(depth) How many entries the stack can come to hold.
//   lightSampleCount()    How many light samples a hit takes.
// Finding the hit:
//   firstRay(eyeRay, sampleNumber)              Adjusts the eye ray.
//   cullsBackFaces(ray)                         Whether this ray passes the backs of single-sided triangles.
//   shadeHit(material, surface, ray, distance, rng)   Applies the material's maps and pattern.
//   failsAlphaTest(alpha, rng, rayId, layer)    Whether the ray goes straight on. `layer` counts blended surfaces.
// At a hit:
//   Vertex                                      What it keeps of the hit, with a Scattering named `result`,
//                                               and if followsChains() a Fork `fork` and RoughLobes `lobes`.
//   vertexAt(material, surface, shading, ray, distance, rng)
//   shadowRayAt(material, surface, shading, vertex, ray, index, rng)   One of the hit's light samples.
//   addDirectLight(weight, gathered, light)     What reaches the eye of the light along one shadow ray.
//   clampsDirectLight()                         Whether that depends on `gathered`, and not on `weight` alone.
//   fanRay(stem, index, rng)                    One ray of Scattering::fan.
// In a scene with volumes, for the Passage of each ray (volumes/passage.h):
//   throughputAtSurface(ray, passage, rng)      What the ray's end is then shaded with.
//   ambientInMedium(passage)                    Light that needs no shadow ray.
//   mediumLightSampleCount(ray), maxMediumLightSamples(), mediumShadowRay(ray, passage, index, rng)
//   scatterInMedium(next, distance, ray, passage, rng)   A ray that is followed before those of the hit.
// At a miss:
//   missRadiance(ray)
//   skyWeightOfFloor()                          See backdropOf().

// What a hit adds to the sample, and the rays that it sends on, in the order in which they are followed.
struct Scattering {
    vec3 emitted;  // On its way to the eye.
    vec3 caustic;  // So is what photons have brought, which a scheduler adds before the first light sample.
    vec2 iors;
    bool totalInternal;
    vec3 directWeight;  // For addDirectLight(), as is the first value of `gathered`.
    vec3 gathered;
    bool hasFirst;
    Ray first;
    uint fanCount;  // Up to 255 more, each from fanRay().
    Ray fan;
    bool hasSecond;
    Ray second;  // It may keep its parent's depth. As it comes last, the stack does not grow by that.
};
