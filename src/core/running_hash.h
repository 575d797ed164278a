#pragma once

#include <algorithm>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "core/input_file.h"

namespace raywalk {

// Gives what digestOf() would for all the pieces joined, without holding them.
class RunningHash {
public:
    RunningHash();
    ~RunningHash();
    RunningHash(const RunningHash&) = delete;
    RunningHash& operator=(const RunningHash&) = delete;

    void add(std::string_view bytes);
    [[nodiscard]] std::string digest() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

// Adds a file's first `count` bytes to a hash, a piece at a time. False if it has fewer.
template <typename Hash>
[[nodiscard]] bool hashStart(InputFile& input, std::uint64_t count, Hash& hash) {
    constexpr std::uint64_t kPieceBytes = 1 << 18;
    std::string piece;
    for (std::uint64_t offset = 0; offset < count; offset += piece.size()) {
        piece.resize(std::min(count - offset, kPieceBytes));
        if (!input.readAt(offset, std::as_writable_bytes(std::span(piece)))) return false;
        hash.add(piece);
    }
    return true;
}

// The digestOf() a file's bytes, whatever its size. Empty if it is no ordinary file, or cannot be read.
[[nodiscard]] std::string digestOfFile(const std::filesystem::path& file);

}  // namespace raywalk
