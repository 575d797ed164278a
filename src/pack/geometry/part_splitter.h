#pragma once

#include <map>
#include <utility>

#include "scene/graph/part_tree.h"

namespace raywalk {

// Cuts a model into a piece for each edited entry, and one for the rest. The pieces last while the same entries are
// edited, so dragging a part builds no BVH.
class PartSplitter {
public:
    // By entry; kNoNode for the rest.
    using Pieces = std::map<std::uint32_t, std::shared_ptr<const Model>>;

    // Forgets the pieces that the last scene did not use.
    void startScene() { old_ = std::exchange(used_, {}); }
    // The pieces of the submeshes that the object's clip leaves still.
    [[nodiscard]] const Pieces& piecesOf(const ModelUse& use, const PartTree& tree);

private:
    using Key = std::pair<std::shared_ptr<const Model>, std::vector<std::uint32_t>>;

    std::map<Key, Pieces> used_;
    std::map<Key, Pieces> old_;
};

}  // namespace raywalk
