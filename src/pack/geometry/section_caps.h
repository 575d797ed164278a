#pragma once

#include "scene/scene.h"

namespace raywalk {

// The faces that close the cut, just on the side that is kept, in the world. Null if there are none. Boxes and the
// closed parts of models get one, unless a clip poses them.
[[nodiscard]] std::shared_ptr<const Model> sectionCaps(const Collection<Node>& nodes, const Section& section);

}  // namespace raywalk
