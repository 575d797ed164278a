#pragma once

#include "cli/options.h"

namespace raywalk {

// Refuses two options that would write the same file.
void checkOutputsDiffer(const Options& options);

[[nodiscard]] PictureOutput pictureOutputOf(const Options& options);

// The options for each of several scenes, with {name} filled in wherever a file is written. Refuses them if two scenes
// would write the same file.
[[nodiscard]] std::vector<Options> optionsOfEachScene(const Options& options);

// Refuses a command line without -o.
void requireOutput(const Options& options);

}  // namespace raywalk
