// Traversal of both levels in one loop, so that lanes in an instance and lanes outside it step together (Ylitie, Karras
// and Laine 2017). A walk can be left between steps. The host defines POSTPONE_LEAVES.

// Entering an instance stacks what the TLAS's node had left to do.
const uint kStackSize = TOP_STACK_SIZE + (has.instances ? INSTANCE_STACK_SIZE + 4 : 0);

#if STACK_PLACE == STACK_IN_SHARED_MEMORY
shared uint sharedStacks[kStackSize * GROUP_SIZE];
#define STACK(level) sharedStacks[(level) * GROUP_SIZE + gl_LocalInvocationIndex]
#else
uint stack[kStackSize];
#define STACK(level) stack[level]
#endif

struct Walk {
    bool underWay;
    Query query;
    Hit hit;
    TraversalRay ray;
    uint instance;  // kNone in the TLAS.
    uint children;  // As in a Visit.
    uint height;
    uint floor;    // The height at which this level began.
    Visit leaves;  // To test.
    Visit later;   // Found while a leaf's triangles were postponed.
};

#if POSTPONE_LEAVES || DYNAMIC_FETCH
uint lanesWhere(bool condition) {
    return subgroupBallotBitCount(subgroupBallot(condition));
}

uint activeLanes() {
    return lanesWhere(true);
}
#endif

Walk walkFrom(Query query, Hit hit) {
    Visit none = Visit(0u, 0u, 0u, 0u);
    TraversalRay ray = makeTraversalRay(query.origin, query.direction);
    return Walk(true, query, hit, ray, kNone, (bvhRoots.node << 8) | 1u, 0u, 0u, none, none);
}

Walk beginWalk(Query query) {
    Walk walk = walkFrom(query, Hit(query.tMax, kNone, kNone, vec2(0.0)));
    intersectPlanes(query, walk.hit);
    walk.underWay = needsTraversal(query, walk.hit);
    return walk;
}

bool hasNodes(Walk walk) {
    return (walk.children & 0xffu) != 0u;
}

void visitNextNode(inout Walk walk) {
    uint slot = nearestSlot(walk.ray, walk.children);
    uint siblings = walk.children ^ slot;
    Visit visit = visitNode(walk.ray, (walk.children >> 8) + numberOfBit(slot), walk.query.tMin, walk.hit.distance);
    ++traversalSteps;
    bool descends = (visit.children & 0xffu) != 0u;
    bool hasSiblings = (siblings & 0xffu) != 0u;
    walk.children = descends ? visit.children : siblings;
    if (descends && hasSiblings) STACK(walk.height++) = siblings;
    if (!descends && !hasSiblings && walk.height > walk.floor) walk.children = STACK(--walk.height);
    if (POSTPONE_LEAVES != 0 && walk.leaves.untested != 0u) {
        walk.later = visit;
    } else {
        walk.leaves = visit;
    }
}

void enterInstance(inout Walk walk, Primitive instance) {
    STACK(walk.height) = walk.children;
    STACK(walk.height + 1u) = walk.leaves.firstPrimitive;
    STACK(walk.height + 2u) = walk.leaves.primitives;
    STACK(walk.height + 3u) = walk.leaves.untested;
    walk.floor = walk.height += 4u;
    walk.instance = instance.extra;
    walk.ray = rayInInstance(walk.query, instance.extra);
    walk.children = (instance.material << 8) | 1u;
    walk.leaves.untested = 0u;
}

void leaveInstance(inout Walk walk) {
    walk.height -= 4u;
    walk.floor = 0u;
    walk.instance = kNone;
    walk.ray = makeTraversalRay(walk.query.origin, walk.query.direction);
    walk.children = STACK(walk.height);
    walk.leaves = Visit(0u, STACK(walk.height + 1u), STACK(walk.height + 2u), STACK(walk.height + 3u));
}

bool isSettled(Walk walk) {
    return walk.query.anyHit && walk.hit.primitive != kNone;
}

void testLeaves(inout Walk walk) {
    for (;;) {
        uint index = takePrimitive(walk.leaves);
        Primitive primitive = primitiveAt(index);
        ++traversalSteps;
        if (has.instances && (primitive.tag & kKindMask) == kInstance) {
            enterInstance(walk, primitive);
            break;  // The test below would end the loop too, but SwiftShader then goes on with other lanes' leaves.
        }
        intersectPrimitive(walk.ray, walk.query, primitive, index, has.instances ? walk.instance : kNone, walk.hit);
        if (LEAF_LOOP == ONE_LEAF_PER_STEP || walk.leaves.untested == 0u || isSettled(walk)) break;
    }
    if (POSTPONE_LEAVES != 0 && walk.leaves.untested == 0u) {
        walk.leaves = walk.later;
        walk.later.untested = 0u;
    }
}

void stepWalk(inout Walk walk) {
    // Leaves that may be instances are never postponed.
    bool postpones = POSTPONE_LEAVES != 0 && (!has.instances || walk.instance != kNone);
    if (hasNodes(walk) && (postpones ? walk.later.untested : walk.leaves.untested) == 0u) visitNextNode(walk);
    bool tests = walk.leaves.untested != 0u;
#if POSTPONE_LEAVES
    // Until half of the lanes have some, or one cannot go on without testing its own.
    bool stuck = tests && (!postpones || walk.later.untested != 0u || !hasNodes(walk));
    bool worthwhile = lanesWhere(stuck) > 0u || 2u * lanesWhere(tests) >= activeLanes();
    tests = tests && worthwhile;
#endif
    if (tests) testLeaves(walk);
    if (has.instances && walk.instance != kNone && !hasNodes(walk) && walk.leaves.untested == 0u) leaveInstance(walk);
    walk.underWay = (hasNodes(walk) || walk.leaves.untested != 0u) && !isSettled(walk);
}

void traverse(Query query, inout Hit hit) {
    Walk walk = walkFrom(query, hit);
    for (;;) {
        stepWalk(walk);
        if (!walk.underWay) break;
    }
    hit = walk.hit;
}
