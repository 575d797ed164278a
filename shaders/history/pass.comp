#version 460
// One pass of the window's history; see history/records.h. The host defines CONSTANTS, and the pass's own macro.

#extension GL_EXT_control_flow_attributes : require

#include "common/glsl.glsl"
#include "history/records.h"
#include "history/packing.glsl"

#define PASS_CONSTANTS CONSTANTS pass;
#include "denoise/pass_pixels.glsl"

#define RW_UNROLL [[unroll]]
#define RW_FORMAT_Floats rgba32f
#define RW_FORMAT_Halves rgba16f
#define RW_FORMAT_Levels rgba8
#define RW_FORMAT_Texels rgba32ui
#define RW_FORMAT_Bounds rgba32ui
#define RW_TYPE_Floats image2D
#define RW_TYPE_Halves image2D
#define RW_TYPE_Levels image2D
#define RW_TYPE_Texels uimage2D
#define RW_TYPE_Bounds uimage2D
#define RW_READS(at, format, name) layout(binding = at, RW_FORMAT_##format) uniform readonly RW_TYPE_##format name
#define RW_WRITES(at, format, name) layout(binding = at, RW_FORMAT_##format) uniform writeonly RW_TYPE_##format name

#if defined(PASS_Track)
#include "history/track.h"
#elif defined(PASS_Demodulate)
#include "history/demodulate.h"
#elif defined(PASS_Gradient)
#include "history/gradient.h"
#elif defined(PASS_Gather)
#include "history/gather.h"
#elif defined(PASS_Variance)
#include "history/variance.h"
#elif defined(PASS_Wavelet)
#include "history/wavelet.h"
#elif defined(PASS_Compose)
#include "history/compose.h"
#elif defined(PASS_Bounds)
#include "history/bounds.h"
#elif defined(PASS_Upscale)
#include "history/upscale.h"
#elif defined(PASS_Remember)
#include "history/remember.h"
#endif

void main() {
    ivec2 pixel;
    if (findPixel(pixel)) runPass(pixel);
}
