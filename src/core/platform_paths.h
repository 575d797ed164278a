#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/platform.h"

// Use these, not std::filesystem's functions of like names: MinGW's take \\server\share for a folder of this drive.
// None needs the file to exist, and a path that the system cannot work on comes back as it is.
namespace raywalk {

// Whether the usual file systems open a name in any letter case.
inline constexpr bool kNamesIgnoreCase = kSystem != System::Linux;
inline constexpr std::string_view kSlashes = kSystem == System::Windows ? "/\\" : "/";

[[nodiscard]] bool isAbsolute(const std::filesystem::path& path);
[[nodiscard]] std::filesystem::path absolutePath(const std::filesystem::path& path);
// Absolute, and without "." and "..". Links are not followed.
[[nodiscard]] std::filesystem::path normalPath(const std::filesystem::path& path);
// Normal, and the same for all spellings of what exists of it.
[[nodiscard]] std::filesystem::path realPath(const std::filesystem::path& path);

// `name` itself if it is absolute.
[[nodiscard]] inline std::filesystem::path pathIn(const std::filesystem::path& folder,
                                                  const std::filesystem::path& name) {
    return isAbsolute(name) ? name : folder / name;
}

// The way from a folder to a file, both normal, with forward slashes. The whole path if they are on different drives.
[[nodiscard]] std::string nameFrom(const std::filesystem::path& folder, const std::filesystem::path& file);

// A name that a file in `folder` holds, as a path may be made of it. On Windows, bytes that are not UTF-8 are read in
// the system's old code page. A name on a server beyond the local network loses its folders there, unless `folder` is
// on that server, since looking for it would send that server the user's credentials.
[[nodiscard]] std::string usableName(const std::filesystem::path& folder, std::string_view name);

// The files that an argument stands for. Windows' shells leave * and ? in a file's name to the program.
[[nodiscard]] std::vector<std::string> expandedArgument(const std::string& argument);

}  // namespace raywalk
