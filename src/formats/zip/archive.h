#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/limits.h"

struct zip;

namespace raywalk {

// What an archive may unpack to: a base, and more for each of its own bytes, up to limits::kFileBytes.
inline constexpr std::size_t kUnpackedBytes = (std::size_t(1) << 30) / limits::kShrink;
inline constexpr std::size_t kUnpackedBytesPerByte = 100;

// A zip archive in memory. Nothing of it reaches the disk.
class ZipArchive {
public:
    // The content must outlive it. Throws InputError, without the file's name, if it is damaged or past the limit.
    explicit ZipArchive(std::string_view content);

    // As slashedMemberName() gives them.
    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
    [[nodiscard]] std::size_t unpackedBytes() const { return unpackedBytes_; }
    // Throws InputError.
    [[nodiscard]] std::string read(std::size_t member) const;

private:
    std::unique_ptr<zip, void (*)(zip*)> handle_;
    std::vector<std::string> names_;
    std::vector<std::size_t> sizes_;
    std::size_t unpackedBytes_ = 0;
};

// With slashes between its folders, and none before them.
[[nodiscard]] std::string slashedMemberName(std::string_view name);
// One spelling for a path within an archive, which is the same in any letter case.
[[nodiscard]] std::string memberKey(std::string_view path);

}  // namespace raywalk
