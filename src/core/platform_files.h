#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>

namespace raywalk {

// Opens an ordinary file for reading, so that it can be replaced meanwhile. Throws InputError, naming the cause.
[[nodiscard]] std::FILE* openToRead(const std::filesystem::path& file);
// From the start. False if it fails.
[[nodiscard]] bool seekTo(std::FILE* stream, std::uint64_t offset);
[[nodiscard]] std::uint64_t sizeOf(std::FILE* stream);

// What changes when a file is saved. All missing files have the same.
struct FileStamp {
    std::int64_t written = -1;  // In the system's finest unit.
    std::uintmax_t size = 0;

    bool operator==(const FileStamp&) const = default;
};

[[nodiscard]] FileStamp stampOf(const std::filesystem::path& file);

}  // namespace raywalk
