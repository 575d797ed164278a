#pragma once

#include <array>
#include <map>
#include <vector>

#include "pack/packed_scene.h"

namespace raywalk {

// Sorts glass and mirrors into panes and casters, and finds the emitters whose light they focus; see
// shaders/caustics/claims.h. Smooth, flat glass is a pane, as it hardly moves the light that goes through it. All other
// glass is a caster, and so is a good mirror.
class CasterFinder {
public:
    // The materials, the sky and the lights must have been packed.
    void update(PackedScene& packed);

private:
    struct Slot {
        Aabb bounds;
        std::map<std::array<int, 3>, bool> isFlat;  // By the proportions of an instance's scale.
    };
    struct Use;

    void addMeshes(const PackedScene& packed, std::vector<Use>& uses);

    std::map<Revision, std::map<std::uint32_t, Slot>> slotsOfBlas_;
};

}  // namespace raywalk
