#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "core/math.h"

namespace raywalk::dbw {

inline constexpr std::size_t kMaterialFields = 13;

// A command letter and its numbers, as written.
struct Command {
    char letter = 0;
    std::size_t line = 0;
    std::size_t count = 0;  // Of the numbers given; the others are 0. Only an object always has them all.
    std::array<float, kMaterialFields + 11> fields{};

    [[nodiscard]] int whole(std::size_t index) const { return int(fields[index]); }
    [[nodiscard]] vec3 vector(std::size_t first) const { return {fields[first], fields[first + 1], fields[first + 2]}; }
    // Files write blue first.
    [[nodiscard]] vec3 color(std::size_t first) const { return {fields[first + 2], fields[first + 1], fields[first]}; }
};

// In the file's order, without comments and groups. Throws InputError.
[[nodiscard]] std::vector<Command> readCommands(const std::filesystem::path& file, std::string_view content);

}  // namespace raywalk::dbw
