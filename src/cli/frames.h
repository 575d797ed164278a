#pragma once

#include "cli/options.h"

namespace raywalk {

[[nodiscard]] bool wantsFrames(const Options& options);

// The last run of # in the file's name becomes the number, padded to its length. With none, -0000 is added.
[[nodiscard]] std::filesystem::path frameFile(const std::filesystem::path& pattern, int frame);

// Renders along the camera path or a turntable, to numbered files, a video or both. Returns the exit status.
[[nodiscard]] int renderFrames(const Options& options, const std::filesystem::path& sceneFile,
                               const LoadedScene& loaded, double loadSeconds);

}  // namespace raywalk
