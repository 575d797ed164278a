#pragma once

#include <filesystem>
#include <string_view>

namespace raywalk {

[[nodiscard]] bool fileExists(const std::filesystem::path& file);

// Some programs pad a name with zero bytes. The system stops at the first, so a scene must not keep what follows.
[[nodiscard]] std::string_view withoutPadding(std::string_view name);

// The file that `name`, written in a scene file, means in `folder`. Names come from Windows too, so if there is no
// such file, backslashes count as slashes and letter case is ignored. Where none is found, the path as written.
[[nodiscard]] std::filesystem::path findFile(const std::filesystem::path& folder, std::string_view name);

// One spelling for all the ways to name a file, which need not exist.
[[nodiscard]] std::filesystem::path fileIdentity(const std::filesystem::path& file);

}  // namespace raywalk
