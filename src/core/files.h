#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace raywalk {

// Throws InputError, naming the file and the cause.
[[nodiscard]] std::string readFile(const std::filesystem::path& file);

// Writes beside the target and renames into place, so a failure leaves the old file whole.
// Throws InputError if the place cannot be written to, and DeviceError if the disk fails or fills.
void writeFile(const std::filesystem::path& file, std::string_view content);

}  // namespace raywalk
