// Walks the 8-wide BVH of src/pack/bvh_node.h.
// The host defines STACK_PLACE, LEAF_LOOP, GROUP_SIZE, TOP_STACK_SIZE and INSTANCE_STACK_SIZE.

#define STACK_IN_REGISTERS 0
#define STACK_IN_SHARED_MEMORY 1
#define STACK_IN_PRIVATE_MEMORY 2

#define LEAVES_AFTER_EACH_NODE 0
#define ONE_LEAF_PER_STEP 1

// A ray, made ready for one level of the BVH.
struct Probe {
    vec3 origin;
    vec3 direction;
    vec3 inverse;
    vec3 shearX;  // Two rows that take the ray onto the z axis.
    vec3 shearY;
    vec3 unitRate;  // The dot product with this is a distance along the ray.
};

Probe makeProbe(vec3 origin, vec3 direction) {
    Probe probe;
    probe.origin = origin;
    probe.direction = direction;
    vec3 size = abs(direction);
    float least = 1e-18 * largest(size);
    probe.inverse = 1.0 / mix(max(direction, least), min(direction, -least), lessThan(direction, vec3(0.0)));
    bool alongX = size.x >= max(size.y, size.z);
    bool alongY = !alongX && size.y >= size.z;
    vec3 major = alongX ? vec3(1.0, 0.0, 0.0) : alongY ? vec3(0.0, 1.0, 0.0) : vec3(0.0, 0.0, 1.0);
    // Swapped when the ray runs backwards, so that the sign of an area always tells a triangle's side.
    bool backwards = dot(major, direction) < 0.0;
    vec3 first = backwards ? major.yzx : major.zxy;
    vec3 second = backwards ? major.zxy : major.yzx;
    probe.unitRate = major * probe.inverse;
    probe.shearX = first - dot(first, direction) * probe.unitRate;
    probe.shearY = second - dot(second, direction) * probe.unitRate;
    return probe;
}

// `precise`, so that a corner comes out the same in every triangle that shares it.
vec2 sheared(Probe probe, vec3 corner) {
    precise float x = corner.x * probe.shearX.x + corner.y * probe.shearX.y + corner.z * probe.shearX.z;
    precise float y = corner.x * probe.shearY.x + corner.y * probe.shearY.y + corner.z * probe.shearY.z;
    return vec2(x, y);
}

// Watertight (Woop, Benthin and Wald 2013): two triangles get exactly opposite values for the edge between them.
void testTriangle(Probe probe, Query query, Primitive triangle, uint index, inout Hit hit) {
    vec3 a = triangle.a - probe.origin;
    vec3 b = triangle.b - probe.origin;
    vec3 c = triangle.c - probe.origin;
    vec2 flatA = sheared(probe, a);
    vec2 flatB = sheared(probe, b);
    vec2 flatC = sheared(probe, c);
    precise float u = flatC.x * flatB.y - flatC.y * flatB.x;
    precise float v = flatA.x * flatC.y - flatA.y * flatC.x;
    precise float w = flatB.x * flatA.y - flatB.y * flatA.x;
    float area = u + v + w;
    bool front = u >= 0.0 && v >= 0.0 && w >= 0.0;
    bool back = u <= 0.0 && v <= 0.0 && w <= 0.0;
    if (has(kHasCulling) && query.cullsBackFaces && flagged(triangle.tag, kSingleSided)) back = false;
    vec2 weights = vec2(v, w) * (1.0 / area);
    float distance = dot(blend(a, b, c, weights), probe.unitRate);
    if ((front || back) && area != 0.0 && distance > query.near && distance < hit.distance) {
        hit = Hit(distance, index, kNone, weights);
    }
}

// Distances are compared as integers. That orders the positive ones, which is all that matters here, and spares
// software drivers their handling of NaN.
#define asInt floatBitsToInt

// The bits of the four slots from `first` whose boxes the ray meets. `near` and `far` hold one byte a slot.
uint testFourBoxes(int first, uvec3 near, uvec3 far, vec3 rate, vec3 nearStart, vec3 farStart, ivec2 span) {
    uint met = 0u;
#define TEST_BOX(byte, mask, shift, scale)                                                    \
    {                                                                                         \
        ivec3 enter = asInt(vec3(ivec3((near >> shift) & mask)) * (rate * scale) + nearStart); \
        ivec3 exit = asInt(vec3(ivec3((far >> shift) & mask)) * (rate * scale) + farStart);    \
        int from = max(max(enter.x, enter.y), max(enter.z, span.x));                          \
        int to = min(min(exit.x, exit.y), min(exit.z, span.y));                               \
        met |= from <= to ? (1u << (first + byte)) | (7u << (8 + 3 * (first + byte))) : 0u;   \
    }
    // Scaling the rate saves shifting the middle bytes down.
    TEST_BOX(0, 0xffu, 0, 1.0)
    TEST_BOX(1, 0xff00u, 0, (1.0 / 256.0))
    TEST_BOX(2, 0xff0000u, 0, (1.0 / 65536.0))
    TEST_BOX(3, 0xffu, 24, 1.0)
    return met;
}

// What a node leaves to do.
struct Visit {
    uint children;  // The first child's index, above eight bits for the slots still to visit.
    uint firstPrimitive;
    uint primitives;  // A bit for each one that the node has,
    uint untested;    // and for each that the ray may hit.
};

Visit visitNode(Probe probe, uint node, float near, float far) {
    uvec4 place = nodeRow(5u * node);
    uvec4 links = nodeRow(5u * node + 1u);
    uvec4 x = nodeRow(5u * node + 2u);
    uvec4 y = nodeRow(5u * node + 3u);
    uvec4 z = nodeRow(5u * node + 4u);
    vec3 rate = asFloat(uvec3(links.z << 16, links.z & 0xffff0000u, links.w)) * probe.inverse;
    vec3 offset = asFloat(place.xyz) - probe.origin;
    // Boxes grow with their distance, by more than the rounding here and in the triangle test.
    vec3 slack = abs(probe.inverse) * ((abs(offset.x) + abs(offset.y) + abs(offset.z)) * 4e-7);
    vec3 start = offset * probe.inverse;
    x = probe.inverse.x < 0.0 ? x.zwxy : x;
    y = probe.inverse.y < 0.0 ? y.zwxy : y;
    z = probe.inverse.z < 0.0 ? z.zwxy : z;
    ivec2 span = asInt(vec2(near, far));
    uint met = testFourBoxes(0, uvec3(x.x, y.x, z.x), uvec3(x.z, y.z, z.z), rate, start - slack, start + slack, span) |
               testFourBoxes(4, uvec3(x.y, y.y, z.y), uvec3(x.w, y.w, z.w), rate, start - slack, start + slack, span);
    met &= place.w;
    return Visit((links.x << 8) | (met & 0xffu), links.y, place.w >> 8, met >> 8);
}

// The bit of the slot that lies farthest back along the ray.
uint nearestSlot(Probe probe, uint children) {
    uint slots = children & 0xffu;
    uint nearer = slots & (probe.inverse.z < 0.0 ? 0xf0u : 0x0fu);
    slots = nearer != 0u ? nearer : slots;
    nearer = slots & (probe.inverse.y < 0.0 ? 0xccu : 0x33u);
    slots = nearer != 0u ? nearer : slots;
    nearer = slots & (probe.inverse.x < 0.0 ? 0xaau : 0x55u);
    return nearer != 0u ? nearer : slots;
}

// From the exponent of its float.
uint numberOfBit(uint bit) {
    return (floatBitsToUint(float(int(bit))) >> 23) - 127u;
}

uint takePrimitive(inout Visit visit) {
    uint below = visit.untested - 1u;
    uint index = visit.firstPrimitive + uint(bitCount(visit.primitives & below & ~visit.untested));
    visit.untested &= below;
    return index;
}

#if STACK_PLACE == STACK_IN_SHARED_MEMORY
shared uint sharedStacks[(TOP_STACK_SIZE + INSTANCE_STACK_SIZE) * GROUP_SIZE];
#endif

#define WALK walkInstance
#define STACK_SIZE INSTANCE_STACK_SIZE
#define STACK_START TOP_STACK_SIZE
#define TEST(index) testTriangle(probe, query, primitiveAt(index), index, hit)
#include "traversal/walk.glsl"

void testTopPrimitive(Probe probe, Query query, uint index, inout Hit hit) {
    Primitive primitive = primitiveAt(index);
    uint kind = primitive.tag & kKindMask;
    bool onlyTriangles = !has(kHasSpheres | kHasCones | kHasDiscs | kHasInstances);
    if (has(kHasTriangles) && (onlyTriangles || kind == kTriangle)) testTriangle(probe, query, primitive, index, hit);
    if (has(kHasSpheres | kHasCones | kHasDiscs)) {
        float distance = crossShape(primitive, probe.origin, probe.direction, query.near);
        if (has(kHasShadowless) && query.skipsBulbs && distance < hit.distance && isBulb(primitive)) distance = kFar;
        if (distance < hit.distance) hit = Hit(distance, index, kNone, vec2(0.0));
    }
    if (has(kHasInstances) && kind == kInstance) {
        Affine objectFromWorld = instanceAt(primitive.extra).objectFromWorld;
        Probe moved =
            makeProbe(applyToPoint(objectFromWorld, probe.origin), applyToVector(objectFromWorld, probe.direction));
        Hit inner = Hit(hit.distance, kNone, kNone, vec2(0.0));
        walkInstance(moved, query, primitive.material, inner);
        if (inner.primitive != kNone) hit = Hit(inner.distance, inner.primitive, primitive.extra, inner.weights);
    }
}

#define WALK walkTop
#define STACK_SIZE TOP_STACK_SIZE
#define STACK_START 0
#define TEST(index) testTopPrimitive(probe, query, index, hit)
#include "traversal/walk.glsl"

void traverse(Query query, inout Hit hit) {
    walkTop(makeProbe(query.origin, query.direction), query, bvhRoots.node, hit);
}
