// The one way in which shaders find what a ray hits, through our BVH or through the device's ray queries.

struct Query {
    vec3 origin;
    float tMin;  // Exclusive.
    vec3 direction;
    float tMax;
    bool cullsBackFaces;
    bool anyHit;  // Any will do, not only the nearest.
    bool skipsShadowless;  // Shapes that cast no shadow may be passed over.
};

// Nodes and primitives tested by this invocation, for the view of traversal cost.
uint traversalSteps = 0u;

#if HARDWARE_TRAVERSAL
#include "traversal/ray_query.glsl"
#else
#include "traversal/bvh.glsl"
#endif

Hit intersectScene(Query query) {
    Hit hit = Hit(query.tMax, kNone, kNone, vec2(0.0));
    if (has.planes && world.planeCount > 0u) {
        uint index = 0u;
        for (;;) {
            Primitive plane = primitiveAt(bvhRoots.firstPlane + index);
            float distance = intersectPlane(plane.a, plane.b, query.origin, query.direction, query.tMin);
            if (distance < hit.distance) hit = Hit(distance, bvhRoots.firstPlane + index, kNone, vec2(0.0));
            if (++index >= world.planeCount) break;
        }
    }
    // A ray that is no number would visit every node.
    bool sound = isFinite(query.origin + query.direction) && query.tMax > query.tMin;
    if (sound && !(query.anyHit && hit.primitive != kNone)) traverse(query, hit);
    return hit;
}
