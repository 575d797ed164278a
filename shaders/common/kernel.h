// The shared code that reads the scene. The includer provides `world`, `frame`, has(), wants() and the ...At()
// functions that fetch records.

// clang-format off
#include "film/camera.h"
#include "shapes/shapes.h"
#include "shapes/surface.h"
#include "materials/texture.h"
#include "lights/sky.h"
#include "materials/pattern.h"
#include "materials/material.h"
#include "bsdf/bsdf.h"
#include "lights/light.h"
#include "integrators/whitted.h"
#include "integrators/path.h"
#include "film/aovs.h"
// clang-format on
