// What gpu/scene/deformer.h hands to deform.comp. Offsets count words.

RW_CONST uint kDeformGroupSize = 64u;

RW_CONST uint kDeformVertices = 0u;
RW_CONST uint kDeformTriangles = 1u;
RW_CONST uint kDeformNodes = 2u;

// One BLAS to pose.
struct DeformJob {
    uint vertexCount;
    uint firstVertexRow;  // Among the attributes.
    uint firstPrimitive;
    uint primitiveCount;
    uint bindVertices;  // In the rigs: for each vertex its position, normal and tangent, then its joints and weights.
    uint influences;
    uint levels;  // In the rigs: how many the BVH has, where each starts and the last ends, and their nodes.
    uint joints;  // In the poses: three rows each.
    uint shifts;  // In the poses: for each list of a morph target that counts, its place in the rigs, its kind and its
                  // weight.
    uint shiftCount;
};

// The rows at which the bound parts of the scene's tables start.
struct DeformConstants {
    uint firstAttributeRow;
    uint firstPrimitiveRow;
    uint firstNodeRow;
    uint level;
};
