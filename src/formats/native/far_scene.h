#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "formats/loaded_scene.h"

// A native scene in map coordinates is too far off for floats. Its text is moved to the origin before it is read, in
// doubles, and is moved back when it is saved.
namespace raywalk::native {

// Of the scene's own objects: a round point near their middle if floats are too coarse there, and otherwise 0.
// Also 0 if it holds a survey's file, whose coordinates formats/geometry/survey.h looks after.
[[nodiscard]] glm::dvec3 farSceneOrigin(const Scene& scene);

// Whether some object's own numbers are still too large for floats to hold its shape.
[[nodiscard]] bool hasCoarseObjects(const Scene& scene);

enum class SceneMove { ToOrigin, Back };

// The text with `origin` taken from every place in it, or added again, and with its comments and lines as they were.
// The files that it includes are looked for from `file`'s folder. Throws InputError.
[[nodiscard]] std::string movedSceneText(const std::filesystem::path& file, std::string_view text, glm::dvec3 origin,
                                         SceneMove move);

}  // namespace raywalk::native
