#pragma once

#include <filesystem>
#include <string>

#include "engine/picture.h"
#include "engine/scene.h"
#include "render/schedule.h"

namespace raywalk {

// The hash of that format of film file, in hexadecimal.
[[nodiscard]] std::string filmDigest(std::string_view bytes, int filmFormat);

// A digest of the scene, the files that it read, and all else that changes the samples. It does not depend on where
// the scene's folder is, or on which part is asked for.
[[nodiscard]] std::string jobDigest(const OpenedScene& opened, const Goal& goal, const PictureOutput& output,
                                    int filmFormat);

// The same for all frames of an animation. It leaves out the camera and its path, and the text of a native scene.
[[nodiscard]] std::string animationDigest(const OpenedScene& opened, const Goal& goal, const PictureOutput& output);
[[nodiscard]] std::string frameDigest(std::string_view animation, const Camera& camera);

}  // namespace raywalk
