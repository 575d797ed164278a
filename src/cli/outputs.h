#pragma once

#include "cli/options.h"

namespace raywalk {

// Refuses two options that would write the same file.
void checkOutputsDiffer(const Options& options);

[[nodiscard]] PictureOutput pictureOutputOf(const Options& options);

// The options for each of several scenes, with {name} filled in wherever a file is written. A folder stands for the
// scenes in it. Refuses them if two scenes would write the same file.
[[nodiscard]] std::vector<Options> optionsOfEachScene(const Options& options);

// Refuses those if any would replace a file that any of the scenes reads. It loads every scene to find out, but only if
// some output exists already.
void checkNoInputIsReplaced(std::span<const Options> scenes);

// Refuses a command line without -o.
void requireOutput(const Options& options);

}  // namespace raywalk
