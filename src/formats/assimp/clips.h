#pragma once

#include "formats/assimp/node_tree.h"

namespace raywalk::assimp {

// Of a Collada file: those of `moving` that have a channel, for the tree of `scene`. Throws InputError for keys that
// cannot be played.
[[nodiscard]] std::vector<Clip> importClips(const aiScene& scene, const aiScene& moving, const NodeTree& tree,
                                            const Prepared& prepared);

}  // namespace raywalk::assimp
