#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "core/hash.h"

namespace raywalk {

// Results that can be made again, each in a file with a checksum. An entry that is damaged reads as missing, and
// one that cannot be written is dropped, since either costs only time. Processes and threads may share a folder.
class DiskCache {
public:
    // An empty folder keeps nothing. Past `capacity` entries, the oldest are deleted.
    explicit DiskCache(std::filesystem::path folder, std::size_t capacity = 1024)
        : folder_(std::move(folder)), capacity_(capacity) {}

    // A subfolder of the user's cache folder.
    [[nodiscard]] static DiskCache named(std::string_view name);

    [[nodiscard]] std::optional<std::string> read(std::uint64_t key) const;
    void write(std::uint64_t key, std::string_view content) const;

private:
    [[nodiscard]] std::filesystem::path fileFor(std::uint64_t key) const;
    void deleteOldest() const;

    std::filesystem::path folder_;
    std::size_t capacity_;
};

}  // namespace raywalk
