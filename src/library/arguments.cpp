#include "library/arguments.h"

#include <algorithm>

#include "core/limits.h"

namespace raywalk::library {

void require(bool holds, std::string_view fault) {
    if (!holds) throw api::InputError(std::string(fault));
}

void requireNumbers(std::span<const float> numbers, std::string_view what) {
    const auto isBad = [](float number) { return !(std::abs(number) <= float(limits::kCoordinate)); };
    // Counting is vectorised, and searching is not.
    if (std::ranges::count_if(numbers, isBad) == 0) return;
    const auto bad = std::ranges::find_if(numbers, isBad);
    throw api::InputError(fmt::format("{}: number {} is {}; expected a finite one, of at most {:g}", what,
                                      bad - numbers.begin(), std::isnan(*bad) ? "NaN" : fmt::format("{:g}", *bad),
                                      limits::kCoordinate));
}

void requireLinearColors(std::span<const float> numbers, std::string_view what) {
    const auto bad = std::ranges::find_if(numbers, [](float number) { return number > 2; });
    if (bad == numbers.end()) return;
    throw api::InputError(
        fmt::format("{}: number {} is {:g}; expected a linear colour, from 0 to 1, and not levels of 255", what,
                    bad - numbers.begin(), *bad));
}

std::size_t requireTriples(std::span<const float> numbers, std::string_view what) {
    require(numbers.size() % 3 == 0, fmt::format("{}: {} numbers are no multiple of 3", what, numbers.size()));
    requireNumbers(numbers, what);
    return numbers.size() / 3;
}

std::vector<vec3> triplesOf(std::span<const float> numbers, std::string_view what) {
    std::vector<vec3> triples(requireTriples(numbers, what));
    for (std::size_t i = 0; i < triples.size(); ++i)
        triples[i] = {numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]};
    return triples;
}

std::array<api::Vec3, 2> cornersOf(const Aabb& box) {
    return box.empty() ? std::array<api::Vec3, 2>{} : std::array{arrayOf(box.lower), arrayOf(box.upper)};
}

vec3 vectorOf(const api::Vec3& numbers, std::string_view what) {
    requireNumbers(numbers, what);
    return {numbers[0], numbers[1], numbers[2]};
}

mat4 affineOf(const api::Mat4& rows, std::string_view what) {
    requireNumbers(rows, what);
    mat4 transposed;
    std::ranges::copy(rows, &transposed[0].x);
    require(glm::distance(transposed[3], vec4(0, 0, 0, 1)) < 1e-5f,
            fmt::format("{}: the last row must be 0, 0, 0, 1", what));
    require(glm::determinant(glm::dmat3(transposed)) != 0, fmt::format("{}: it has no inverse", what));
    transposed[3] = {0, 0, 0, 1};
    return glm::transpose(transposed);
}

Size sizeOf(api::Size size) {
    const Size own{size.width, size.height};
    require(std::min(own.width, own.height) >= 1 && std::max(own.width, own.height) <= limits::kPictureSide &&
                own.area() <= limits::kPicturePixels,
            fmt::format("size: {} x {}; expected sides from 1 to {}, and at most {} pixels", own.width, own.height,
                        limits::kPictureSide, limits::kPicturePixels));
    return own;
}

api::Vec3 arrayOf(vec3 vector) {
    return {vector.x, vector.y, vector.z};
}

api::Mat4 rowsOf(const mat4& matrix) {
    const mat4 transposed = glm::transpose(matrix);
    api::Mat4 rows;
    std::copy_n(&transposed[0].x, rows.size(), rows.begin());
    return rows;
}

}  // namespace raywalk::library
