#pragma once

#include "engine/scene.h"

namespace raywalk {

// As applyOverrides(), but a bare model gets what shows it best: ambient occlusion; and unless the eye is given, a
// studio with a floor, and orbit mode. `wantsCamera` stays set if the window is free to frame it again.
void prepareForWindow(LoadedScene& loaded, SceneOverrides overrides);

// The files that were opened last, from the latest. A list that cannot be read or written is an empty one.
[[nodiscard]] std::vector<std::filesystem::path> readRecentFiles(const std::filesystem::path& list);
std::vector<std::filesystem::path> noteRecentFile(const std::filesystem::path& list, const std::filesystem::path& file);

}  // namespace raywalk
