#version 460
// Morphs and skins meshes, and refits their BVHs, in the STAGEs of jobs.h. A row of groups does one job.

#extension GL_EXT_control_flow_attributes : require

#include "common/glsl.glsl"
#include "deform/jobs.h"

layout(local_size_x = kDeformGroupSize) in;

layout(push_constant) uniform Constants {
    DeformConstants constants;
};
layout(binding = 0, std430) readonly buffer Jobs {
    DeformJob jobs[];
};
layout(binding = 1, std430) readonly buffer Poses {
    uint poses[];
};
layout(binding = 2, std430) readonly buffer Rigs {
    uint rigs[];
};
layout(binding = 3, std430) buffer Attributes {
    uvec4 attributeRows[];
};
layout(binding = 4, std430) buffer Primitives {
    uvec4 primitiveRows[];
};
layout(binding = 5, std430) buffer Nodes {
    uvec4 nodeRows[];
};

#define ATTRIBUTE(row) attributeRows[(row) - constants.firstAttributeRow]
#define PRIMITIVE(index, row) primitiveRows[3u * (index) + (row) - constants.firstPrimitiveRow]
#define NODE(index, row) nodeRows[5u * (index) + (row) - constants.firstNodeRow]
#define asFloat uintBitsToFloat
#define asBits floatBitsToUint

#include "deform/skinning.glsl"
#include "deform/refit.glsl"

void copyCorners(uint index) {
    uint row = PRIMITIVE(index, 2u).w;
    uvec3 vertices = ATTRIBUTE(row).xyz + row;
    [[unroll]] for (uint corner = 0u; corner < 3u; ++corner) {
        PRIMITIVE(index, corner).xyz = ATTRIBUTE(vertices[corner] + kPositionRow).xyz;
    }
}

void main() {
    DeformJob job = jobs[gl_WorkGroupID.y];
    uint item = gl_GlobalInvocationID.x + gl_WorkGroupID.z * gl_NumWorkGroups.x * kDeformGroupSize;
    if (STAGE == kDeformVertices && item < job.vertexCount) poseVertex(job, item);
    if (STAGE == kDeformTriangles && item < job.primitiveCount) copyCorners(job.firstPrimitive + item);
    if (STAGE == kDeformNodes && constants.level < rigs[job.levels]) {
        uint place = rigs[job.levels + 1u + constants.level] + item;
        if (place < rigs[job.levels + 2u + constants.level]) refit(rigs[place]);
    }
}
