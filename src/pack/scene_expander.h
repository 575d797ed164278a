#pragma once

#include <map>

#include "scene/scene.h"

namespace raywalk {

// Spells out what the tables have no record for. A physical sky becomes an image and a sun, an area light a glowing
// quad, and open edges thin tubes. New objects, materials and lights follow the scene's own.
class SceneExpander {
public:
    void expand(Scene& scene);

private:
    void addDaylightSky(Scene& scene);
    void addOpenEdges(Scene& scene);

    vec2 daylightKey_{0};  // The sun's elevation, and the turbidity.
    std::shared_ptr<const TextureImage> daylight_;
    std::map<std::shared_ptr<const Model>, std::shared_ptr<const Model>> tubes_;
};

}  // namespace raywalk
