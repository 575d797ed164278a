// What lets common/ compile as GLSL. src/pack/shader_math.h is its twin.

#define RW_FN
#define RW_CONST const
#define RW_IN(type) type
#define RW_REF(type) type
#define RW_INOUT(type) inout type
#define reverseBits bitfieldReverse

#include "common/basics.h"
