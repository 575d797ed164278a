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
    Hit hit = intersectPlanes(query);
    if (needsTraversal(query, hit)) traverse(query, hit);
    return hit;
}
