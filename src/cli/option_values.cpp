#include "cli/option_values.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include <fmt/core.h>

#include "core/error.h"
#include "core/limits.h"

namespace raywalk {
namespace {

template <typename Number>
std::optional<Number> numberIn(std::string_view text, Number min, Number max) {
    while (text.starts_with(' ') || text.starts_with('+')) text.remove_prefix(1);
    while (text.ends_with(' ')) text.remove_suffix(1);
    Number number{};
    const auto [stop, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (failure == std::errc{} && stop == text.data() + text.size() && number >= min && number <= max) return number;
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

ivec2 parsePart(std::string_view text) {
    const std::string expected = "K/N, with K from 1 to N, and N at most 100000";
    const auto [part, parts] = numberList<2>(text, "/", 1, 100'000, expected);
    if (part > parts) throw InputError("expected " + expected);
    return {part, parts};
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
