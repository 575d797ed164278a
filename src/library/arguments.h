#pragma once

#include <span>

#include <fmt/core.h>

#include "core/error.h"
#include "core/math.h"
#include "core/named.h"
#include "raywalk/raywalk.h"

// Between the library's types and the engine's. What is wrong throws api::InputError.
namespace raywalk::library {

void require(bool holds, std::string_view fault);
// Each is finite, and within limits::kCoordinate.
void requireNumbers(std::span<const float> numbers, std::string_view what);
// Refuses what can only be levels of 255. A reflectance is at most 1, but noise or a gain may take it a little past.
void requireLinearColors(std::span<const float> numbers, std::string_view what);
// The count of groups of three.
std::size_t requireTriples(std::span<const float> numbers, std::string_view what);

[[nodiscard]] std::vector<vec3> triplesOf(std::span<const float> numbers, std::string_view what);
// Both 0 for an empty box.
[[nodiscard]] std::array<api::Vec3, 2> cornersOf(const Aabb& box);
[[nodiscard]] vec3 vectorOf(const api::Vec3& numbers, std::string_view what);
[[nodiscard]] mat4 affineOf(const api::Mat4& rows, std::string_view what);
[[nodiscard]] Size sizeOf(api::Size size);
[[nodiscard]] api::Vec3 arrayOf(vec3 vector);
[[nodiscard]] api::Mat4 rowsOf(const mat4& matrix);

template <typename Row, std::size_t Count>
[[nodiscard]] auto valueNamed(const std::array<Row, Count>& table, std::string_view name, std::string_view what) {
    std::string known;
    for (const Row& row : table) {
        if (name == row.key) return row.value;
        known.append(known.empty() ? "" : ", ").append(row.key);
    }
    throw api::InputError(fmt::format("there is no {} \"{}\"; expected one of {}", what, name, known));
}

// Runs it, and turns the engine's errors into the library's.
template <typename Work>
auto translated(const Work& work) {
    try {
        return work();
    } catch (const InputError& error) {
        throw api::InputError(error.what());
    } catch (const DeviceError& error) {
        throw api::DeviceError(error.what());
    } catch (const std::filesystem::filesystem_error& error) {
        throw api::InputError(located({error.path1()}, error.code().message()));
    }
}

}  // namespace raywalk::library
