// The scene's tables, and the shared code that reads them.
// The host defines FEATURES, FRAME_FEATURES, TABLE_CHUNKS and CHUNK_BITS, and TABLE_0u and so on as one of the three
// kinds of table below.

#include "common/glsl.glsl"

layout(binding = kBindConstants, std140) uniform Constants {
    World world;
    FrameRecord frame;
    Roots roots;
}
constants[1];

layout(push_constant) uniform JobBlock {
    Job pushedJob;
};

#if HAS_LOOP_BUDGET
// See compat/old_lavapipe.glsl. Hiding the block's index, unlike an offset within it, keeps each load a scalar one.
#define CONSTANTS constants[HIDDEN_ZERO]
Job job = hiddenJob(pushedJob);
#else
#define CONSTANTS constants[0]
#define job pushedJob
#endif
#define world CONSTANTS.world
#define frame CONSTANTS.frame
#define bvhRoots CONSTANTS.roots

const SceneFeatures has = SceneFeatures(FEATURES);
const FrameFeatures wants = FrameFeatures(FRAME_FEATURES);

const int kChunks[kTableCount] = {TABLE_CHUNKS};

// Constant indices, since not every device can index an array of descriptors by a variable.
#define FROM_CHUNK(name, table, chunk)                          \
    if (kChunks[table] > chunk && index >> CHUNK_BITS == chunk) \
    return texelFetch(name##Chunks[min(chunk, kChunks[table] - 1)], int(index & ((1u << CHUNK_BITS) - 1u)))

#define TEXEL_TABLE(name, table)                                                 \
    layout(binding = table) uniform usamplerBuffer name##Chunks[kChunks[table]]; \
    uvec4 name(uint index) {                                                     \
        FROM_CHUNK(name, table, 1);                                              \
        FROM_CHUNK(name, table, 2);                                              \
        FROM_CHUNK(name, table, 3);                                              \
        FROM_CHUNK(name, table, 4);                                              \
        FROM_CHUNK(name, table, 5);                                              \
        FROM_CHUNK(name, table, 6);                                              \
        FROM_CHUNK(name, table, 7);                                              \
        return texelFetch(name##Chunks[0], int(index));                          \
    }

#define STORED_TABLE(name, table, type)                           \
    layout(binding = table, std430) readonly buffer name##Block { \
        type name##Items[];                                       \
    };                                                            \
    uvec4 name(uint index) {                                      \
        return uvec4(name##Items[index]);                         \
    }
#define STORED_ROWS(name, table) STORED_TABLE(name, table, uvec4)
#define STORED_WORDS(name, table) STORED_TABLE(name, table, uint)

TABLE_0u(nodeRow, kTableNodes);
TABLE_1u(primitiveRow, kTablePrimitives);
TABLE_2u(attributeAt, kTableAttributes);
TABLE_3u(instanceRow, kTableInstances);
TABLE_4u(wordRow, kTableWords);
TABLE_5u(texelRow, kTableTexels);

#define asFloat uintBitsToFloat

uint wordAt(uint index) {
    return wordRow(index).x;
}

uint texelAt(uint index) {
    return texelRow(index).x;
}

// Defines READER_X(function, rows) for each record X. The compiler drops the rows that a caller does not use.
#include "generated/record_readers.glsl"

#define RECORD_TABLE(member, Record, fetch, table) TABLE_##table(member##Row, table) READER_##Record(fetch, member##Row)
RW_RECORD_TABLES(RECORD_TABLE);
READER_Instance(instanceAt, instanceRow);
READER_Primitive(primitiveAt, primitiveRow);
#include "common/kernel.h"

// Whatever was computed before this returns true is sound; see compat/old_lavapipe.glsl.
bool withinLoopBudget() {
#if HAS_LOOP_BUDGET
    return loopRunsTwice(job.two);
#else
    return true;
#endif
}
