#pragma once

#include "pack/area_lights.h"
#include "scene/scene.h"

namespace raywalk {

// Keeps a PackedScene's light table and its alias tables: the punctual lights, then the area lights.
class LightPacker {
public:
    // The geometry, the materials and world.size must be packed.
    void update(PackedScene& packed, const Collection<Light>& lights, bool withAreaLights);

private:
    void updatePunctual(PackedScene& packed, const Collection<Light>& lights);

    std::optional<std::pair<Revision, float>> punctualKey_;  // With the world's size.
    std::uint32_t punctualCount_ = 0;
    AreaLightPacker areaLights_;
};

}  // namespace raywalk
