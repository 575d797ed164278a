#pragma once

#include "cli/options.h"

namespace raywalk {

[[nodiscard]] bool hasShippedScenes();

// The folder of the scenes that come with the program, wherever it is installed. Throws InputError if it is gone.
[[nodiscard]] std::filesystem::path shippedSceneFolder();
// Relative to that folder, in order.
[[nodiscard]] std::vector<std::filesystem::path> shippedScenes();

// The file of that name; or, if there is none, the shipped scene, named as "maze" or "scenes/classics/maze.json".
[[nodiscard]] std::filesystem::path findScene(const std::string& name);
// The one that the command line names, or the default one.
[[nodiscard]] std::filesystem::path chosenScene(const Options& options);

}  // namespace raywalk
