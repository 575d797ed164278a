// What a pass of gpu/denoise/pass_queue.h begins with. The includer defines PASS_CONSTANTS, its own push constants.

#extension GL_EXT_control_flow_attributes : require

#include "common/glsl.glsl"
#include "denoise/pass_pixels.glsl"
