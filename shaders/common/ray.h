// Rays, and what they meet.

// A new field needs its place in trace/path_state.h.
struct Ray {
    vec3 origin;
    vec3 direction;  // Of unit length.
    vec3 throughput;
    uint id;
    uint kind;
    uint depth;
    uvec2 media;      // The glass and the fog that it travels in; see materials/media.h.
    float coneWidth;  // The ray's footprint picks mip levels (Akenine-Moller et al. 2019).
    float coneSpread;
    float tMin;           // How far a refracted ray goes to be clear of the surface that it starts in.
    bool seesBackground;  // It comes from the eye, and has only been refracted.
    uint chain;           // Only if followsChains(); see film/chains.h.

    // The path integrator's.
    float bsdfPdf;        // Of its direction, without the guide's; 0 if light sampling could not have found that.
    uint expectation;     // With a guide, the logarithm of what the pixel is expected to show; see expectationAt().
    float ambientWeight;  // On the ambient light that it finds if it escapes.
    uint claim;           // See caustics/claims.h.
    uint scatterings;     // By media, along its whole path.

    // The Whitted integrator's.
    float mirrorProduct;  // Of the mirrors that it has met.
    uint diffuseRays;     // That its hit sends.
};

// What a ray has just gone through, and a search must not find again; but whatever touches that still counts.
struct SkippedSurface {
    float distance;  // Up to here,
    uint primitive;  // this is skipped, or with kNone all that is non-opaque.
};

struct Hit {
    float distance;
    uint primitive;     // kNone for a miss.
    uint instance;      // kNone outside one.
    vec2 barycentrics;  // Of a triangle's second and third corners.
};

// The geometry at a hit.
struct Surface {
    vec3 position;
    float errorBound;      // A bound on how far `position` may lie from the surface that later rays are tested against.
    vec3 geometricNormal;  // Outward.
    vec3 normal;           // Outward, and interpolated.
    vec2 uv;
    vec2 secondUv;
    vec3 tangent;  // The image's right and top, of any length.
    vec3 bitangent;
    vec2 uvPerUnit;      // For each of the two sets of coordinates.
    float curvedHeight;  // Of the surface that the vertex normals imply, over `position` along the geometric normal.
    vec4 vertexColor;
    vec4 sphere;  // Its centre and radius; the radius is 0 on other shapes.
    uint tag;
    uint instance;  // That brought it into the world, or kNone.
    uint material;
    uint object;
    uint touchingFace;  // Of glass in the very same place, or kNone; see materials/contact.h.
};

// The material at a hit, after its textures.
struct Shading {
    uint flags;
    bool entering;
    vec3 faceNormal;  // The geometric normal, facing the ray.
    vec3 normal;      // Bumped, and on the ray's side.
    vec3 coatNormal;
    vec3 anisotropyAxis;
    vec3 horizon;            // The normal of the plane that parts reflected light from transmitted, on the ray's side.
    float terminatorOffset;  // The curved surface's height towards the ray, if light leaves from there.
    vec3 color;
    vec3 emission;
    float alpha;
    float occlusion;
    vec3 highlight;
    PbrParameters pbr;
};

RW_FN SkippedSurface nothingSkipped() {
    SkippedSurface passed;
    passed.distance = 0.0f;
    passed.primitive = kNone;
    return passed;
}

// The margin steps over the twin hit at a shared edge. Meeting a hole twice does no harm, so there a second non-opaque
// surface in the same place is found too.
RW_FN SkippedSurface passedThrough(SkippedSurface before, RW_IN(Hit) hit, bool hole) {
    SkippedSurface passed;
    passed.distance = max(hit.distance * 1.000002f, before.distance);
    passed.primitive = hole && hit.distance > before.distance ? hit.primitive : kNone;
    return passed;
}

// Whether the ray has gone through one primitive in the place of this hit.
RW_FN bool passedAt(SkippedSurface passed, RW_IN(Hit) hit) {
    return passed.primitive != kNone && passed.distance >= hit.distance;
}

// Where the search is taken up again.
RW_FN float justBefore(SkippedSurface passed) {
    return passed.distance * 0.999994f;
}

// A shadow ray, and what the light adds if nothing is in the way.
struct ShadowRay {
    bool needed;
    vec3 origin;
    vec3 direction;
    float distance;
    vec3 light;
    uint source;     // A punctual light's index; kNone for an area light or the environment.
    bool physical;   // Scattered rays can find the same light, so whatever stops or bends those blocks it.
    bool byFresnel;  // Solid pbr glass dims it by its angle, and not as if it came head on.
    // With `physical`: the factor on its light if that comes through glass, or 0 if it cannot. See aimThroughGlass().
    float glassGain;
    bool stopsAtCasters;
    uvec2 media;      // That it starts in, if they can dim it; else 0.
    bool ofMedium;    // It starts where a medium scatters, and its light reaches the eye as it is.
    uint route;       // See film/chains.h.
    bool ofBackdrop;  // Its light is a part of the background, which the floor shows where it is lit.
};
