#pragma once

#include <span>

#include "cli/command_table.h"
#include "scene/light.h"
#include "scene/settings.h"

// Each reads the whole text, in any locale, or throws an InputError that says what was expected.
namespace raywalk {

[[nodiscard]] double parseNumber(std::string_view text, double min, double max);
[[nodiscard]] float parseNumber(std::string_view text, NumberRange range);
[[nodiscard]] std::int64_t parseWhole(std::string_view text, std::int64_t min, std::int64_t max);
[[nodiscard]] std::size_t parseChoice(std::string_view text, std::span<const std::string> choices);
[[nodiscard]] Size parseSize(std::string_view text);
[[nodiscard]] vec3 parsePoint(std::string_view text);
[[nodiscard]] ivec2 parsePixel(std::string_view text);
[[nodiscard]] Rect parseRegion(std::string_view text);
// A name, sRGB as #rrggbb, a linear grey, or linear R,G,B. Nothing if it is none of the four.
[[nodiscard]] std::optional<vec3> parseColor(std::string_view text);
// AXIS=PLACE, which cuts away what lies beyond; or a point and a normal.
[[nodiscard]] Section parseSection(std::string_view text);
// Sets the month and the day.
void parseDate(std::string_view text, PlaceAndTime& when);
// Hours, or H:MM.
[[nodiscard]] float parseHours(std::string_view text, NumberRange range);
// K/N, as x and y.
[[nodiscard]] ivec2 parseShard(std::string_view text);
[[nodiscard]] FrameRange parseFrames(std::string_view text);
// Seconds, or a number followed by s, m or h.
[[nodiscard]] double parseDuration(std::string_view text);

}  // namespace raywalk
