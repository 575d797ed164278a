#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

namespace raywalk {

// A file that is open for reading. It keeps its content if another takes its name.
class InputFile {
public:
    // Throws InputError, naming the file and the cause.
    explicit InputFile(const std::filesystem::path& file);

    [[nodiscard]] std::uint64_t size() const;
    // False unless the file has that many bytes there.
    [[nodiscard]] bool readAt(std::uint64_t offset, std::span<std::byte> into);
    // Fewer than `count` at the file's end.
    [[nodiscard]] std::string textAt(std::uint64_t offset, std::size_t count);

private:
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_;
};

// At most `count` bytes; none if the file cannot be read.
[[nodiscard]] std::string startOfFile(const std::filesystem::path& file, std::size_t count);

}  // namespace raywalk
