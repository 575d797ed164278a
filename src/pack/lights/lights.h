#pragma once

#include "pack/lights/area_lights.h"
#include "scene/scene.h"

namespace raywalk {

// Keeps a PackedScene's light table and its alias tables: the punctual lights, then the area lights.
class LightPacker {
public:
    // The geometry, the materials and world.size must be packed. `sun` is the environment map's.
    void update(PackedScene& packed, const Collection<Light>& lights, const std::optional<Light>& sun,
                bool withAreaLights);
    // After that: what paths pick their lights by. Returns whether the first two groups of lights/light_table.h hold
    // any.
    glm::bvec2 updateForPaths(PackedScene& packed);

private:
    void updatePunctual(PackedScene& packed, const Collection<Light>& lights, const std::optional<Light>& sun);
    void updateTree(PackedScene& packed);

    std::optional<std::tuple<Revision, float, std::optional<Light>>> punctualKey_;  // With the world's size.
    std::vector<float> weights_;  // Of the scene's own punctual lights.
    std::optional<Revision> treeKey_;
    float areaFractionOfTree_ = 0;
    bool picksPunctual_ = false;
    std::uint32_t punctualCount_ = 0;
    AreaLightPacker areaLights_;
};

}  // namespace raywalk
