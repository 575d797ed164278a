// The one way in which shaders find what a ray hits, through our BVH or through the device's ray queries.

#include "traversal/query.glsl"
#if HARDWARE_TRAVERSAL
#include "traversal/ray_query.glsl"
#else
#include "traversal/bvh.glsl"
#if ONE_LOOP
#include "traversal/one_loop.glsl"
#else
#include "traversal/nested_loops.glsl"
#endif
#endif

Hit intersectScene(Query query) {
    countLanes();
    Hit hit = Hit(query.tMax, kNone, kNone, vec2(0.0));
    // Planes first would shorten the ray, but their hit would hold registers, which ray queries are short of.
    if (HARDWARE_TRAVERSAL == 0) intersectPlanes(query, hit);
    if (needsTraversal(query, hit)) traverse(query, hit);
    if (HARDWARE_TRAVERSAL != 0) intersectPlanes(query, hit);
    return hit;
}
