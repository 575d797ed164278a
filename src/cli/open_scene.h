#pragma once

#include "cli/options.h"

namespace raywalk {

// The folder of the scenes that come with the program, wherever it is installed. Throws InputError if it is gone.
[[nodiscard]] std::filesystem::path shippedSceneFolder();
// Relative to that folder, in order.
[[nodiscard]] std::vector<std::filesystem::path> shippedScenes();

// The file of that name; or, if there is none, the shipped scene, named as "maze" or "scenes/classics/maze.json".
[[nodiscard]] std::filesystem::path findScene(const std::string& name);
// The one that the command line names, or the default one.
[[nodiscard]] std::filesystem::path chosenScene(const Options& options);

// Adds the camera and light that the file lacks, then applies --set, then the other flags.
void applyFlags(LoadedScene& loaded, const SceneFlags& flags);

// Loads it, applies the flags, and prints the warnings.
[[nodiscard]] LoadedScene openScene(const std::filesystem::path& file, const SceneFlags& flags);

void printWarnings(const LoadedScene& loaded);

}  // namespace raywalk
