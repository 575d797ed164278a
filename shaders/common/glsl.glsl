// What lets common/ compile as GLSL. src/pack/shader_math.h is its twin.

#define RW_FN
#define RW_CONST const
#define RW_RECORD struct
#define RW_IN(type) type
#define RW_REF(type) type
#define RW_INOUT(type) inout type
#define RW_PRECISE precise
#define reverseBits bitfieldReverse
#define Lanes vec4
#define lanesOf vec4
#define vectorOf vec4

// A zero that no compiler can foresee, as every dispatch is one group deep. Old lavapipe compiles a shader
// anew for each dispatch, and keeps the memory, if any branch depends on uniforms alone. So mix this into those.
#define HIDDEN_ZERO gl_WorkGroupID.z

#include "common/basics.h"
