#version 460
// Finds the hits of a list of rays, through the traversal that rendering uses.

#include "traversal/extensions.glsl"
#include "common/scene.glsl"
#include "traversal/traversal.glsl"

layout(local_size_x = GROUP_SIZE) in;

layout(binding = kBindInput) uniform usamplerBuffer rays;
layout(binding = kBindWork, std430) restrict writeonly buffer Distances {
    float distances[];  // kFar for a miss; negative if the driver cut the search short.
};

void main() {
    // lavapipe gives each of its threads one run of groups, so shuffled rows share the work out evenly.
    uint row = gl_WorkGroupID.y * job.bandStride % gl_NumWorkGroups.y;
    uint slot = (row * gl_NumWorkGroups.x + gl_WorkGroupID.x) * GROUP_SIZE + gl_LocalInvocationIndex;
    if (slot >= job.size.x) return;
    vec4 origin = asFloat(texelFetch(rays, int(2u * slot)));
    vec4 direction = asFloat(texelFetch(rays, int(2u * slot + 1u)));
    Query query = queryAlong(origin.xyz, direction.xyz, direction.w);
    query.tMin = origin.w;
    query.anyHit = ANY_HIT != 0;
    Hit hit = intersectScene(query);
    distances[slot] = !withinLoopBudget() ? -1.0 : hit.primitive == kNone ? kFar : hit.distance;
}
