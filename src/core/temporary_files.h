#pragma once

#include <filesystem>
#include <string_view>

// The names of a Replacement's temporary files, and the removal of those that a killed run has left.
namespace raywalk {

// Each name holds a digest of the machine's name, and ends in the extension.
[[nodiscard]] std::filesystem::path newTemporaryName(std::string_view machine, const std::filesystem::path& extension);

// Calls `removeUnlessHeld` on the temporary files in a folder, the first time that it is given that folder. Some
// network drives keep locks for each machine, so another machine's file must also be a day old.
void sweepTemporaryFiles(std::string_view machine, const std::filesystem::path& folder,
                         void (*removeUnlessHeld)(const std::filesystem::path&));

}  // namespace raywalk
