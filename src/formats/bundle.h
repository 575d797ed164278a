#pragma once

#include "formats/loaded_scene.h"

namespace raywalk {

struct Bundle {
    std::filesystem::path scene;
    std::size_t files = 0;
    std::vector<std::string> warnings;
};

// Writes the scene as `folder`/`name`.json, and copies the models and images that it uses into `folder`/files, where
// they keep their places relative to each other. Throws InputError rather than replace a file with other content.
[[nodiscard]] Bundle writeBundle(const LoadedScene& loaded, const std::filesystem::path& folder,
                                 const std::string& name);

}  // namespace raywalk
