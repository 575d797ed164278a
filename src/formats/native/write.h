#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "formats/loaded_scene.h"

namespace raywalk {

// The scene in the native format, naming models and images relative to `folder`. Equal scenes give equal text.
// It lists the objects without their groups.
[[nodiscard]] std::string nativeText(const Scene& scene, const std::filesystem::path& folder);
// As nativeText() of its scene, but without a camera or light that only stands in for a missing one.
[[nodiscard]] std::string nativeText(const LoadedScene& loaded, const std::filesystem::path& folder);

// The names to write for some files, in place of their relative paths.
using FileNames = std::map<std::filesystem::path, std::string>;
[[nodiscard]] std::string nativeText(const LoadedScene& loaded, const FileNames& names);

// writeNative() throws as writeFile() does.
void writeNative(const std::filesystem::path& file, const Scene& scene);
void writeNative(const std::filesystem::path& file, const LoadedScene& loaded);

}  // namespace raywalk
