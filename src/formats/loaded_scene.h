#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "scene/scene.h"

namespace raywalk {

class AssetCache;
struct SceneSource;

struct ModelCamera {
    std::string name;
    std::string nodeName;
    Camera camera;
};

// What a format's loader returns: the file's own content, with nothing added.
struct LoadedScene {
    Scene scene;
    std::string format;
    std::vector<std::string> warnings;         // Each made by located().
    std::vector<std::string> notes;            // What was inferred, and is not a fault.
    std::vector<std::filesystem::path> files;  // Every file read or looked for, for reloading.
    bool wantsCamera = false;                  // The file has none, so one should frame the bounds.
    bool wantsLight = false;                   // The file says nothing of light, so it should get a sun and sky.
    // Set where the format's own count of triangles is not the scene's: it leaves out included models.
    std::optional<std::size_t> ownTriangles;
    std::shared_ptr<const SceneSource> source;  // With LoadOptions::keepsSource.
    std::shared_ptr<AssetCache> assets;         // LoadOptions::assets, for what defaults and --set go on to load.
    std::vector<ModelCamera> cameras;           // Only a model file has any.
    glm::dvec3 origin{0};                       // What was subtracted from a native scene's own coordinates.
};

}  // namespace raywalk
