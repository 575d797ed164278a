#pragma once

#include "scene/light.h"

namespace raywalk {

// The environment map of a room of lamps. Each is made once, when it is first asked for.
[[nodiscard]] std::shared_ptr<const TextureImage> studioImage(StudioPreset preset);

}  // namespace raywalk
