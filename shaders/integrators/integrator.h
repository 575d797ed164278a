// An integrator says what one hit does. Schedulers follow its rays: the CPU by recursion, and a GPU from a stack.
// Its file defines:
//   kUsesPathTables
//   kOneLightSample                        at most one, whose light reaches the eye as it is
//   mayScatter(), waitingRaysPerHit()      what the scene's features allow
//   firstRay(eyeRay, sampleNumber)         sets the payload
//   cullsBackFaces(ray)
//   shadeHit(material, surface, ray, distance, rng)
//   failsAlphaTest(alpha, rng, rayId, layer)   `layer` counts the blended surfaces that the ray has gone through
//   missRadiance(ray)
//   skyShareOfFloor()                      see backdropOf()
//   Vertex                                 which has a Scattering `result`
//   vertexAt(material, surface, shading, ray, distance, rng)
//   lightSampleCount()
//   shadowRayAt(material, surface, shading, vertex, ray, index, rng)
//   addDirectLight(weight, gathered, light)    gives what reaches the eye of the light along one shadow ray
//   fanRay(stem, index, rng)

// What a hit adds to the sample, and the rays that it sends on, in the order in which they are followed.
struct Scattering {
    vec3 emitted;  // On its way to the eye.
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
