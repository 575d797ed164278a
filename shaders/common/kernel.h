// The shared code that reads the scene. The includer provides `world`, `shot`, has(), wants() and the ...At()
// functions that fetch records.

// clang-format off
#include "common/camera.h"
#include "common/shapes.h"
#include "common/surface.h"
#include "common/texture.h"
#include "common/sky.h"
#include "common/pattern.h"
#include "common/material.h"
#include "common/bsdf.h"
#include "common/light.h"
#include "common/whitted.h"
#include "common/path.h"
#include "common/views.h"
// clang-format on
