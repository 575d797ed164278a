#pragma once

#include "formats/assets/asset_cache.h"
#include "scene/scene.h"

namespace raywalk {

// SketchUp, and the data sets that come from it, write each face twice, back to back, with each side's own paint. A ray
// would meet either. So in a model file's scene such faces become single-sided, in submeshes of their own. Solid glass
// is left alone, since rays must meet it from inside.
void separateBackToBackFaces(Scene& scene, AssetCache* assets);

}  // namespace raywalk
