#pragma once

#include <map>

#include "pack/geometry/section_caps.h"
#include "pack/sky/daylight_sky.h"
#include "scene/scene.h"

namespace raywalk {

// Spells out what the tables have no record for. A sky with a sun becomes an image, an area light a glowing quad, open
// edges thin tubes, and the cut of a capped section a mesh. New objects, materials and lights follow the scene's own.
class SceneExpander {
public:
    void expand(Scene& scene);

private:
    void addPreethamSky(Scene& scene);
    void addDaylightSky(Scene& scene);
    void addSectionCaps(Scene& scene);
    void addOpenEdges(Scene& scene);

    vec2 preethamKey_{0};  // The sun's elevation, and the turbidity.
    std::shared_ptr<const TextureImage> preetham_;
    DaylightRecipe daylightKey_;
    std::shared_ptr<const TextureImage> daylight_;
    std::optional<std::pair<Section, Collection<Node>>> capsKey_;
    std::shared_ptr<const Model> caps_;
    std::map<std::shared_ptr<const Model>, std::shared_ptr<const Model>> tubes_;
};

}  // namespace raywalk
