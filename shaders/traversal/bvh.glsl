// The nodes and leaves of the 8-wide BVH of src/bvh/node.h.
// The host defines STACK_PLACE, BYTE_UNPACKING, GROUP_SIZE, TOP_STACK_SIZE and INSTANCE_STACK_SIZE.

#define STACK_IN_REGISTERS 0
#define STACK_IN_SHARED_MEMORY 1
#define STACK_IN_PRIVATE_MEMORY 2

#define UNPACK_BY_MASK 0
#define UNPACK_BY_SHIFT 1
#define UNPACK_BY_MANTISSA 2

// A ray, made ready for one level of the BVH.
struct TraversalRay {
    vec3 origin;
    vec3 inverse;
    uint nearSlots;  // A byte for each axis: the four that the ray reaches first.
    bool alongX;     // The axis along which it runs fastest.
    bool alongZ;
    vec3 shear;     // Takes it onto that axis: two slopes, and the distance for each unit.
    bool mirrored;  // Triangles then seem to face the other way.
};

// Puts the ray's main axis last.
vec3 reordered(TraversalRay ray, vec3 v) {
    return vec3(ray.alongX ? v.y : v.x, ray.alongZ ? v.y : v.z, ray.alongX ? v.x : ray.alongZ ? v.z : v.y);
}

TraversalRay makeTraversalRay(vec3 origin, vec3 direction) {
    TraversalRay ray;
    ray.origin = origin;
    vec3 size = abs(direction);
    float smallest = 1e-18 * maxComponent(size);
    bvec3 backwards = lessThan(direction, vec3(0.0));
    ray.inverse = 1.0 / mix(max(direction, smallest), min(direction, -smallest), backwards);
    ray.nearSlots =
        (backwards.x ? 0xaau : 0x55u) | (backwards.y ? 0xcc00u : 0x3300u) | (backwards.z ? 0xf00000u : 0x0f0000u);
    ray.alongX = size.x >= max(size.y, size.z);
    ray.alongZ = !ray.alongX && size.z > size.y;
    float rate = reordered(ray, ray.inverse).z;
    ray.shear = vec3(reordered(ray, direction).xy * rate, rate);
    ray.mirrored = (rate < 0.0) == (ray.alongX || ray.alongZ);
    return ray;
}

// `precise`, so that a corner comes out the same in every triangle that shares it.
vec3 sheared(TraversalRay ray, vec3 corner) {
    precise vec3 offset = reordered(ray, corner - ray.origin);
    precise vec2 across = offset.xy - ray.shear.xy * offset.z;
    return vec3(across, offset.z);
}

// Watertight (Woop, Benthin and Wald 2013): two triangles get exactly opposite values for the edge between them.
void intersectTriangle(TraversalRay ray, Query query, Primitive triangle, uint index, uint instance, inout Hit hit) {
    vec3 a = sheared(ray, triangle.a);
    vec3 b = sheared(ray, triangle.b);
    vec3 c = sheared(ray, triangle.c);
    precise float u = c.x * b.y - c.y * b.x;
    precise float v = a.x * c.y - a.y * c.x;
    precise float w = b.x * a.y - b.y * a.x;
    float area = u + v + w;
    bool inside = (u >= 0.0 && v >= 0.0 && w >= 0.0) || (u <= 0.0 && v <= 0.0 && w <= 0.0);
    if (has.culling && query.cullsBackFaces && flagged(triangle.tag, kSingleSided)) {
        inside = inside && (area < 0.0) == ray.mirrored;
    }
    vec2 barycentrics = vec2(v, w) * (1.0 / area);
    float distance = blend(a, b, c, barycentrics).z * ray.shear.z;
    if (inside && area != 0.0 && distance > startFor(query, triangle.tag, index) && distance < hit.distance) {
        Hit found = Hit(distance, index, instance, barycentrics);
        if (passesAlphaTest(query, triangle, found)) hit = found;
    }
}

// Distances are compared as integers. That orders the positive ones, which is all that matters here, and spares
// software drivers their handling of NaN. Negative ones come in reverse, so a box behind the ray is never met.
#define asInt floatBitsToInt

// Only rays that go on through a surface start anywhere but at 0.
const bool kSkipsStart = RW_SHADOWS_CAN_PASS;

// A byte of each word, times `rate`, plus `start`.
vec3 planeDistances(uvec3 words, int byte, vec3 rate, vec3 start) {
#if BYTE_UNPACKING == UNPACK_BY_MASK
    // Scaling the rate saves shifting the middle bytes down.
    if (byte == 3) return vec3(ivec3(words >> 24)) * rate + start;
    return vec3(ivec3(words & (0xffu << (8 * byte)))) * (rate * (1.0 / float(1 << (8 * byte)))) + start;
#elif BYTE_UNPACKING == UNPACK_BY_SHIFT
    // One instruction on AMD.
    return vec3((words >> (8 * byte)) & 0xffu) * rate + start;
#else
    // 2^15 plus the byte, with no conversion, which is slow on NVIDIA. It rounds by far less than the boxes' margin.
    uvec3 moved = byte == 0 ? words << 8 : words >> (8 * max(byte - 1, 0));
    return asFloat((moved & 0xff00u) | 0x47000000u) * rate + (start - 32768.0 * rate);
#endif
}

// The bits of the four slots from `first` whose boxes the ray meets. `near` and `far` hold one byte a slot.
uint intersectFourBoxes(int first, uvec3 near, uvec3 far, vec3 rate, vec3 nearStart, vec3 farStart, ivec2 span) {
    uint met = 0u;
#define TEST_BOX(byte)                                                                       \
    {                                                                                        \
        ivec3 enter = asInt(planeDistances(near, byte, rate, nearStart));                    \
        ivec3 exit = asInt(planeDistances(far, byte, rate, farStart));                       \
        int from = max(max(enter.x, enter.y), kSkipsStart ? max(enter.z, span.x) : enter.z); \
        int to = min(min(exit.x, exit.y), min(exit.z, span.y));                              \
        met |= from <= to ? (1u << (first + byte)) | (7u << (8 + 3 * (first + byte))) : 0u;  \
    }
    TEST_BOX(0)
    TEST_BOX(1)
    TEST_BOX(2)
    TEST_BOX(3)
    return met;
}

// What a node leaves to do.
struct Visit {
    uint children;  // The first child's index, above eight bits for the slots still to visit.
    uint firstPrimitive;
    uint primitives;  // A bit for each one that the node has,
    uint untested;    // and for each that the ray may hit.
};

Visit visitNode(TraversalRay ray, uint node, float tMin, float tMax) {
    uvec4 place = nodeRow(5u * node);
    uvec4 links = nodeRow(5u * node + 1u);
    uvec4 x = nodeRow(5u * node + 2u);
    uvec4 y = nodeRow(5u * node + 3u);
    uvec4 z = nodeRow(5u * node + 4u);
#if BYTE_UNPACKING == UNPACK_BY_SHIFT
    // Waits for all five rows. AMD's compiler would start on one axis early, and hold its 16 distances in registers.
    links.zw |= (x.x | y.x | z.x) & HIDDEN_ZERO;
#endif
    vec3 rate = asFloat(uvec3(links.z << 16, links.z & 0xffff0000u, links.w)) * ray.inverse;
    vec3 offset = asFloat(place.xyz) - ray.origin;
    // Boxes grow with their distance, by more than the rounding here and in the triangle test.
    vec3 slack = abs(ray.inverse) * (4e-7 * (abs(offset.x) + abs(offset.y) + abs(offset.z)));
    vec3 start = offset * ray.inverse;
    x = ray.inverse.x < 0.0 ? x.zwxy : x;
    y = ray.inverse.y < 0.0 ? y.zwxy : y;
    z = ray.inverse.z < 0.0 ? z.zwxy : z;
    ivec2 span = asInt(vec2(tMin, tMax));
    uint met =
        intersectFourBoxes(0, uvec3(x.x, y.x, z.x), uvec3(x.z, y.z, z.z), rate, start - slack, start + slack, span) |
        intersectFourBoxes(4, uvec3(x.y, y.y, z.y), uvec3(x.w, y.w, z.w), rate, start - slack, start + slack, span);
    met &= place.w;
    return Visit((links.x << 8) | (met & 0xffu), links.y, place.w >> 8, met >> 8);
}

// The bit of the slot that lies farthest back along the ray.
uint nearestSlot(TraversalRay ray, uint children) {
    uint slots = children & 0xffu;
    uint nearer = slots & (ray.nearSlots >> 16);
    slots = nearer != 0u ? nearer : slots;
    nearer = slots & (ray.nearSlots >> 8);
    slots = nearer != 0u ? nearer : slots;
    nearer = slots & ray.nearSlots;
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

void intersectPoint(TraversalRay ray, Query query, Primitive point, uint index, uint instance, inout Hit hit) {
    float distance = intersectSphere(point, ray.origin, 1.0 / ray.inverse, startFor(query, point.tag, index));
    if (distance < hit.distance) hit = Hit(distance, index, instance, vec2(0.0));
}

// `ray` is in the space of `instance`.
void intersectBlasPrimitive(TraversalRay ray, Query query, Primitive primitive, uint index, uint instance,
                            inout Hit hit) {
    if (has.points && (!has.triangles || isPoint(primitive.tag))) {
        intersectPoint(ray, query, primitive, index, instance, hit);
    } else {
        intersectTriangle(ray, query, primitive, index, instance, hit);
    }
}

// Any but an instance.
void intersectPrimitive(TraversalRay ray, Query query, Primitive primitive, uint index, uint instance, inout Hit hit) {
    bool onlyTriangles = !(RW_HAS_SHAPES || has.instances || has.points);
    if (has.triangles && (onlyTriangles || (primitive.tag & kKindMask) == kTriangle)) {
        intersectTriangle(ray, query, primitive, index, instance, hit);
    }
    if (isPoint(primitive.tag)) intersectPoint(ray, query, primitive, index, instance, hit);
    if (RW_HAS_SHAPES) {
        float distance =
            intersectShape(primitive, query.origin, query.direction, startFor(query, primitive.tag, index));
        if (has.shadowless && query.skipsShadowless && distance < hit.distance && castsNoShadow(primitive))
            distance = kFar;
        if (distance < hit.distance) hit = Hit(distance, index, kNone, vec2(0.0));
    }
}

TraversalRay rayInInstance(Query query, uint instance) {
    Affine objectFromWorld = instanceAt(instance).objectFromWorld;
    return makeTraversalRay(applyToPoint(objectFromWorld, query.origin),
                            applyToVector(objectFromWorld, query.direction));
}
