#pragma once

#include "formats/assimp/imported.h"

namespace raywalk::assimp {

// Runs assimp, which a damaged file can make crash, loop or take all memory. So call it only in a child process.
// It reads no other file. A fault that is noticed is in Imported::failure.
[[nodiscard]] Imported importFile(std::string_view content, Format format);

}  // namespace raywalk::assimp
