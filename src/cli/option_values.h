#pragma once

#include <span>

#include "cli/command_table.h"

// Each reads the whole text, in any locale, or throws an InputError that says what was expected.
namespace raywalk {

[[nodiscard]] double parseNumber(std::string_view text, double min, double max);
[[nodiscard]] std::int64_t parseWhole(std::string_view text, std::int64_t min, std::int64_t max);
[[nodiscard]] std::size_t parseChoice(std::string_view text, std::span<const std::string> choices);
[[nodiscard]] Size parseSize(std::string_view text);
[[nodiscard]] vec3 parsePoint(std::string_view text);
[[nodiscard]] ivec2 parsePixel(std::string_view text);
[[nodiscard]] Rect parseRegion(std::string_view text);
// K/N, as x and y.
[[nodiscard]] ivec2 parsePart(std::string_view text);
[[nodiscard]] FrameRange parseFrames(std::string_view text);
// Seconds, or a number followed by s, m or h.
[[nodiscard]] double parseDuration(std::string_view text);

}  // namespace raywalk
