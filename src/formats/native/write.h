#pragma once

#include <filesystem>
#include <string>

#include "scene/scene.h"

namespace raywalk {

// The scene in the native format, naming models and images relative to `folder`. Equal scenes give equal text.
[[nodiscard]] std::string nativeText(const Scene& scene, const std::filesystem::path& folder);

// Throws as writeFile() does.
void writeNative(const std::filesystem::path& file, const Scene& scene);

}  // namespace raywalk
