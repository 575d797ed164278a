// Rays, and what they meet.

struct Ray {
    vec3 origin;
    vec3 direction;  // Of unit length.
    vec3 throughput;
    uint id;
    uint kind;
    uint depth;
    uvec2 media;      // A stack of four 16-bit indices with its top in the lowest bits; 0 is the surroundings.
    float coneWidth;  // The ray's footprint picks mip levels (Akenine-Moller et al. 2019).
    float coneSpread;
    float payload;  // These two mean what the integrator likes. Eight bits of the second are kept.
    uint payloadBits;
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
    float uvPerUnit;
    vec4 vertexColor;
    vec4 sphere;  // Its centre and radius; the radius is 0 on other shapes.
    uint tag;
    uint instance;  // That brought it into the world, or kNone.
    uint material;
    uint object;
};

// The material at a hit, after its textures.
struct Shading {
    uint flags;
    bool entering;
    vec3 faceNormal;  // The geometric normal, facing the ray.
    vec3 normal;      // Bumped, and on the ray's side.
    vec3 color;
    vec3 emission;
    float alpha;
    float occlusion;
    vec3 highlight;
    PbrParameters pbr;
};

// Where a ray starts that leaves the surface in this direction.
RW_FN vec3 offsetRayOrigin(RW_IN(Surface) surface, vec3 direction) {
    float away = dot(direction, surface.geometricNormal) >= 0.0f ? surface.errorBound : -surface.errorBound;
    return surface.position + away * surface.geometricNormal;
}

// Where to take up the search again behind a hit. The margin steps over the twin hit at a shared edge.
RW_FN float justBeyond(float distance) {
    return distance * 1.000002f;
}

RW_FN uvec2 pushMedium(uvec2 media, uint medium) {
    bool full = (media.y >> 16) != 0u;
    return full ? uvec2((media.x & 0xffff0000u) | medium, media.y)
                : uvec2((media.x << 16) | medium, (media.y << 16) | (media.x >> 16));
}

RW_FN uvec2 popMedium(uvec2 media) {
    return uvec2((media.x >> 16) | (media.y << 16), media.y >> 16);
}

RW_FN uint topMedium(uvec2 media) {
    return media.x & 0xffffu;
}

// In place and by fields, because a CPU stalls on copying a struct that was just written.
RW_FN void spawnRay(RW_INOUT(Ray) ray, RW_IN(Ray) parent, RW_IN(Surface) surface, float distance, uint kind,
                    vec3 direction) {
    ray.origin = offsetRayOrigin(surface, direction);
    ray.direction = direction;
    ray.throughput = parent.throughput;
    ray.id = childId(parent.id, kind);
    ray.kind = kind;
    ray.depth = parent.depth + 1u;
    ray.media = parent.media;
    ray.coneWidth = parent.coneWidth + parent.coneSpread * distance;
    ray.coneSpread = parent.coneSpread;
    ray.payload = parent.payload;
    ray.payloadBits = parent.payloadBits;
}

// A shadow ray, and what the light adds if nothing is in the way.
struct ShadowRay {
    bool needed;
    vec3 origin;
    vec3 direction;
    float distance;
    vec3 light;
    uint source;            // A punctual light's index; kNone for an area light or the environment.
    bool physical;          // Scattered rays can find the same light, so whatever stops or bends those blocks it.
    bool solidGlassBlocks;  // Of pbr materials, that is.
};
