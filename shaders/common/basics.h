// The shared code that needs no scene. It compiles as GLSL and as C++; the includer defines the RW_ macros.

// clang-format off
#include "shapes/list.h"
#include "bsdf/list.h"
#include "common/features.h"
#include "common/records.h"
#include "common/bindings.h"
#include "common/vectors.h"
#include "common/exact.h"
#include "common/sampler.h"
#include "bsdf/microfacet.h"
#include "bsdf/charlie.h"
#include "film/tone_map.h"
#include "denoise/filter.h"
#include "film/film.h"
#include "common/ray.h"
#include "integrators/integrator.h"
#include "integrators/ray_log.h"
// clang-format on
