#pragma once

#include <filesystem>
#include <string>

#include "formats/loaded_scene.h"

namespace raywalk {

// The native text of `edited`, which was `opened` with LoadOptions::keepsSource, naming files relative to `folder`.
// A native file's own text changes only where something was edited, so what options did to `opened` is left out.
// Any other file gives a new text. Either way, the materials of models and included scenes stay in their files,
// and only their edits are written.
[[nodiscard]] std::string savedText(const LoadedScene& opened, const Scene& edited,
                                    const std::filesystem::path& folder);

}  // namespace raywalk
