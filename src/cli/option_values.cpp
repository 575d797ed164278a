#include "cli/option_values.h"

#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/core.h>
#include <map>

#include "core/error.h"
#include "core/limits.h"
#include "core/numbers.h"
#include "core/text.h"
#include "image/srgb.h"
#include "scene/sun.h"

namespace raywalk {
namespace {

template <typename Number>
std::optional<Number> numberIn(std::string_view text, Number min, Number max) {
    while (text.starts_with(' ') || text.starts_with('+')) text.remove_prefix(1);
    while (text.ends_with(' ')) text.remove_suffix(1);
    Number number{};
    if (!text.empty() && readNumber(text, number) == text.size() && number >= min && number <= max) return number;
    return std::nullopt;
}

template <std::size_t Count, typename Number>
std::array<Number, Count> numberList(std::string_view text, std::string_view separators, Number min, Number max,
                                     const std::string& expected) {
    std::array<Number, Count> numbers{};
    for (std::size_t index = 0; index < Count; ++index) {
        const std::size_t end = index + 1 == Count ? text.size() : text.find_first_of(separators);
        const auto number = numberIn(text.substr(0, end), min, max);
        if (end == std::string_view::npos || !number) throw InputError("expected " + expected);
        numbers[index] = *number;
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return numbers;
}

}  // namespace

double parseNumber(std::string_view text, double min, double max) {
    return numberList<1>(text, "", min, max, fmt::format("a number from {:g} to {:g}", min, max))[0];
}

float parseNumber(std::string_view text, NumberRange range) {
    const double largest = 1.000001 * limits::kCoordinate;
    const auto number = float(numberList<1>(text, "", -largest, largest, range.text())[0]);
    if (!range.holds(number)) throw InputError("expected " + range.text());
    return number;
}

std::int64_t parseWhole(std::string_view text, std::int64_t min, std::int64_t max) {
    return numberList<1>(text, "", min, max, fmt::format("a whole number from {} to {}", min, max))[0];
}

std::size_t parseChoice(std::string_view text, std::span<const std::string> choices) {
    std::string listed;
    for (std::size_t index = 0; index < choices.size(); ++index) {
        const auto same = [](unsigned char given, char known) { return std::tolower(given) == known; };
        if (std::ranges::equal(text, choices[index], same)) return index;
        listed += (index == 0 ? "" : index + 1 == choices.size() ? " or " : ", ") + choices[index];
    }
    throw InputError("expected " + listed);
}

Size parseSize(std::string_view text) {
    const std::string expected = fmt::format("WIDTHxHEIGHT, each from 1 to {}, with at most {} pixels",
                                             limits::kPictureSide, limits::kPicturePixels);
    const auto [width, height] = numberList<2>(text, "xX", 1, limits::kPictureSide, expected);
    const Size size{width, height};
    if (size.area() > limits::kPicturePixels) throw InputError("expected " + expected);
    return size;
}

vec3 parsePoint(std::string_view text) {
    const double max = limits::kCoordinate;
    const auto [x, y, z] = numberList<3>(text, ",", -max, max, "three numbers as X,Y,Z, with . as the decimal mark");
    return {x, y, z};
}

ivec2 parsePixel(std::string_view text) {
    const auto [x, y] = numberList<2>(text, ",", 0, limits::kPictureSide, "X,Y, in pixels from the top-left corner");
    return {x, y};
}

Rect parseRegion(std::string_view text) {
    const auto [x, y, width, height] = numberList<4>(text, ",", 0, limits::kPictureSide, "X,Y,WIDTH,HEIGHT in pixels");
    if (width == 0 || height == 0) throw InputError("expected a width and a height above 0");
    return {x, y, width, height};
}

std::optional<vec3> parseColor(std::string_view text) {
    static const std::map<std::string, vec3> named{{"white", vec3(1)},     {"black", vec3(0)}, {"grey", vec3(0.216f)},
                                                   {"gray", vec3(0.216f)}, {"red", {1, 0, 0}}, {"green", {0, 1, 0}},
                                                   {"blue", {0, 0, 1}}};
    if (const auto known = named.find(lowerCase(text)); known != named.end()) return known->second;
    if (text.size() == 7 && text.starts_with('#')) return linearFromHexCode(text);
    if (const auto grey = numberIn(text, 0.0f, 1.0f)) return vec3(*grey);
    if (std::ranges::count(text, ',') != 2) return std::nullopt;
    const auto [red, green, blue] = numberList<3>(text, ",", 0.0f, 1.0f, "linear R,G,B, each from 0 to 1");
    return vec3(red, green, blue);
}

Section parseSection(std::string_view text) {
    const std::string expected = "an axis and a place, such as y=2.5; or a point and a normal, as X,Y,Z,NX,NY,NZ";
    const double max = limits::kCoordinate;
    Section section{vec3(0), vec3(0)};
    if (const std::size_t axis = text.find('=') == 1 ? std::string_view("xyzXYZ").find(text[0]) : text.npos;
        axis != text.npos) {
        section.normal[int(axis % 3)] = 1;
        section.point[int(axis % 3)] = float(numberList<1>(text.substr(2), "", -max, max, expected)[0]);
    } else {
        const auto [x, y, z, nx, ny, nz] = numberList<6>(text, ",", -max, max, expected);
        section = {{x, y, z}, {nx, ny, nz}};
    }
    if (section.normal == vec3(0)) throw InputError("expected a normal that is not 0");
    return section;
}

void parseDate(std::string_view text, PlaceAndTime& when) {
    const std::string expected = "a date, as MM-DD or YYYY-MM-DD";
    if (text.find('-') == 4 && numberIn(text.substr(0, 4), 1, 9999)) text.remove_prefix(5);
    const auto [month, day] = numberList<2>(text, "-", 1, 31, expected);
    if (month > 12 || day > daysInMonth(month)) throw InputError("expected " + expected);
    when.month = month;
    when.day = day;
}

float parseHours(std::string_view text, NumberRange range) {
    const std::string expected = fmt::format("hours from {:g} to {:g}, such as 9.5 or 9:30", range.min, range.max);
    const std::size_t colon = text.find(':');
    float hours = numberList<1>(text.substr(0, colon), "", float(range.min), float(range.max), expected)[0];
    if (colon != text.npos)
        hours += std::copysign(float(numberList<1>(text.substr(colon + 1), "", 0, 59, expected)[0]) / 60, hours);
    if (!range.holds(hours)) throw InputError("expected " + expected);
    return hours;
}

ivec2 parseShard(std::string_view text) {
    const std::string expected = "K/N, with K from 1 to N, and N at most 100000";
    const auto [shard, shardCount] = numberList<2>(text, "/", 1, 100'000, expected);
    if (shard > shardCount) throw InputError("expected " + expected);
    return {shard, shardCount};
}

FrameRange parseFrames(std::string_view text) {
    constexpr int kLastFrame = 1'000'000'000;
    if (text == "all") return {};
    if (const auto only = numberIn(text, 0, kLastFrame)) return {*only, only};
    const std::string expected = "all, one frame, or FIRST-LAST, counting from 0";
    const auto [first, last] = numberList<2>(text, "-", 0, kLastFrame, expected);
    if (first > last) throw InputError("expected " + expected);
    return {first, last};
}

double parseDuration(std::string_view text) {
    const double unit = text.ends_with('h') ? 3600 : text.ends_with('m') ? 60 : 1;
    if (unit > 1 || text.ends_with('s')) text.remove_suffix(1);
    return unit * numberList<1>(text, "", 1e-3, 1e9, "a time above 0, such as 30, 2.5m or 8h")[0];
}

}  // namespace raywalk
