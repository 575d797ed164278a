// The shared code that needs no scene. It compiles as GLSL and as C++; the includer defines the RW_ macros.

// clang-format off
#include "common/layout.h"
#include "common/bindings.h"
#include "common/vectors.h"
#include "common/random.h"
#include "common/microfacet.h"
#include "common/tone_map.h"
#include "common/filter.h"
#include "common/film.h"
#include "common/ray.h"
// clang-format on
