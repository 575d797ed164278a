#version 460
// Finds the hits of a list of rays, through the traversal that rendering uses.

#include "traversal/extensions.glsl"
#include "common/scene.glsl"
#include "trace/invocation.glsl"
#include "traversal/traversal.glsl"

layout(binding = kBindInput) uniform usamplerBuffer rays;
layout(binding = kBindWork, std430) restrict writeonly buffer Distances {
    float distances[];  // kFar for a miss; negative if the driver cut the search short.
};

void main() {
    uint slot = invocationSlot();
    if (slot >= job.size.x) return;
    vec4 origin = asFloat(texelFetch(rays, int(2u * slot)));
    vec4 direction = asFloat(texelFetch(rays, int(2u * slot + 1u)));
    Hit hit = intersectScene(Query(origin.xyz, origin.w, direction.xyz, direction.w, false, ANY_HIT != 0, false));
    distances[slot] = !withinLoopBudget() ? -1.0 : hit.primitive == kNone ? kFar : hit.distance;
}
