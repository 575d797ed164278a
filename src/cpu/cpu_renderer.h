#pragma once

#include <memory>

#include "render/renderer.h"

namespace raywalk {

// The reference: plain recursion over Embree, on all cores.
[[nodiscard]] std::unique_ptr<Renderer> makeCpuRenderer();

}  // namespace raywalk
