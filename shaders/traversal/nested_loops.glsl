// Traversal with a loop for the TLAS, and another inside it for an instance's BLAS. The host defines LEAF_LOOP.

#if LEAF_LOOP == LEAVES_AFTER_A_VOTE
// Old lavapipe runs both sides of every branch, so only a loop over nodes can spare it the primitive test, until one
// of eight neighbours needs that. Its shuffles cost far less than its subgroupAny(). Those that have finished give
// undefined values, which can only end the loop early.
bool inAnyNeighbour(uint bits) {
    bits |= subgroupShuffleXor(bits, 1u);
    bits |= subgroupShuffleXor(bits, 2u);
    bits |= subgroupShuffleXor(bits, 4u);
    return bits != 0u;
}
#endif

#if STACK_PLACE == STACK_IN_SHARED_MEMORY
shared uint sharedStacks[(TOP_STACK_SIZE + INSTANCE_STACK_SIZE) * GROUP_SIZE];
#endif

uint blasInstance;

#define TRAVERSE traverseBlas
#define STACK_SIZE INSTANCE_STACK_SIZE
#define STACK_START TOP_STACK_SIZE
#define TEST(index) intersectBlasPrimitive(ray, query, primitiveAt(index), index, blasInstance, hit)
#include "traversal/walk.glsl"

void intersectTlasPrimitive(TraversalRay ray, Query query, uint index, inout Hit hit) {
    Primitive primitive = primitiveAt(index);
    intersectPrimitive(ray, query, primitive, index, kNone, hit);
    if (has.instances && (primitive.tag & kKindMask) == kInstance) {
        Hit inner = Hit(hit.distance, kNone, kNone, vec2(0.0));
        blasInstance = primitive.extra;
        traverseBlas(rayInInstance(query, primitive.extra), query, primitive.material, inner);
        if (inner.primitive != kNone) hit = Hit(inner.distance, inner.primitive, primitive.extra, inner.barycentrics);
    }
}

#define TRAVERSE traverseTlas
#define STACK_SIZE TOP_STACK_SIZE
#define STACK_START 0
#define TEST(index) intersectTlasPrimitive(ray, query, index, hit)
#include "traversal/walk.glsl"

void traverse(Query query, inout Hit hit) {
    traverseTlas(makeTraversalRay(query.origin, query.direction), query, bvhRoots.node, hit);
}
