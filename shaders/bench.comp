#version 460
// Finds the hits of a list of rays, through the traversal that rendering uses.

#include "traversal/extensions.glsl"
#include "common/scene.glsl"
#include "traversal/traversal.glsl"

layout(local_size_x = GROUP_SIZE) in;

#if STORED_RAYS
STORED_ROWS(rayRow, kBindQueues);
#else
layout(binding = kBindInput) uniform usamplerBuffer rays;
#define rayRow(index) texelFetch(rays, int(index))
#endif
// A distance is kFar for a miss, and negative if the driver cut the search short.
layout(binding = kBindWork, std430) restrict writeonly buffer Results {
#if DESCRIBES_HITS
    HitRecord hits[];
#else
    float distances[];
#endif
};

void main() {
    // lavapipe gives each of its threads one run of groups, so shuffled rows share the work out evenly.
    uint row = gl_WorkGroupID.y * job.bandStride % gl_NumWorkGroups.y;
    uint slot = (row * gl_NumWorkGroups.x + gl_WorkGroupID.x) * GROUP_SIZE + gl_LocalInvocationIndex;
    if (slot >= job.size.x) return;
    vec4 origin = asFloat(rayRow(2u * slot));
    vec4 direction = asFloat(rayRow(2u * slot + 1u));
    Query query = queryAlong(origin.xyz, direction.xyz, direction.w);
    query.tMin = origin.w;
    query.anyHit = ANY_HIT != 0;
    Hit hit = intersectScene(query);
    float distance = !withinLoopBudget() ? -1.0 : hit.primitive == kNone ? kFar : hit.distance;
#if DESCRIBES_HITS
    HitRecord found = HitRecord(vec3(0.0), 0.0, vec2(0.0), kNone, kNone);
    if (hit.primitive != kNone) found = hitRecordOf(primitiveAt(hit.primitive), origin.xyz, direction.xyz, hit);
    found.distance = distance;
    hits[slot] = found;
#else
    distances[slot] = distance;
#endif
}
