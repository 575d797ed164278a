#pragma once

#include <algorithm>
#include <cmath>

#include <pybind11/numpy.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include "raywalk/raywalk.h"

// Between Python's values and the library's. A value of the wrong shape raises InputError.
namespace raywalk::python {

namespace py = pybind11;

template <typename Number>
using Array = py::array_t<Number, py::array::c_style | py::array::forcecast>;
using Shape = std::vector<py::ssize_t>;
inline constexpr py::ssize_t kAnyLength = -1;

// [rows, columns], or with 1, 3 or 4 channels.
Image imageFrom(const py::handle& value, const std::string& name, bool holdsColors);

void bindMaterial(py::module_& module);
void bindScene(py::module_& module);
void bindRenderer(py::module_& module);

inline std::string shapeText(std::span<const py::ssize_t> shape) {
    std::string text;
    for (const py::ssize_t side : shape) text += (text.empty() ? "" : ", ") + (side < 0 ? "N" : std::to_string(side));
    return shape.empty() ? "a single number" : "the shape [" + text + "]";
}

template <typename Number>
Array<Number> arrayOf(const py::handle& value, const std::string& name, const Shape& shape) {
    constexpr bool kWhole = std::is_integral_v<Number>;
    const py::array any = py::array::ensure(value);
    if (!any ||
        (any.size() > 0 && std::string_view(kWhole ? "iu" : "iuf").find(any.dtype().kind()) == std::string_view::npos))
        throw InputError(name + (kWhole ? ": expected whole numbers, as " : ": expected numbers, as ") +
                         shapeText(shape));
    const std::span own(any.shape(), std::size_t(any.ndim()));
    if (!std::ranges::equal(own, shape,
                            [](py::ssize_t side, py::ssize_t wanted) { return wanted < 0 || side == wanted; }))
        throw InputError(name + " has " + shapeText(own) + "; expected " + shapeText(shape));
    return Array<Number>(any);
}

template <typename Number>
std::span<const Number> spanOf(const Array<Number>& array) {
    return {array.data(), std::size_t(array.size())};
}

template <std::size_t Count>
std::array<float, Count> numbersOf(const py::handle& value, const std::string& name, const Shape& shape = {Count}) {
    std::array<float, Count> numbers{};
    std::copy_n(arrayOf<float>(value, name, shape).data(), Count, numbers.begin());
    return numbers;
}

inline float numberOf(const py::handle& value, const std::string& name) {
    return numbersOf<1>(value, name, {})[0];
}

inline std::optional<float> optionalNumber(const py::handle& value, const std::string& name) {
    return value.is_none() ? std::nullopt : std::optional(numberOf(value, name));
}

// One number stands for three.
inline Vec3 factorsOf(const py::handle& value, const std::string& name) {
    if (const py::array any = py::array::ensure(value); !any || any.ndim() > 0) return numbersOf<3>(value, name);
    const float factor = numberOf(value, name);
    return {factor, factor, factor};
}

// Bytes, 16-bit levels and other whole numbers that pass 1 are sRGB, as in an image file. Anything else is left as it
// is.
inline py::object linearColors(const py::handle& value, const std::string& name) {
    const py::array any = py::array::ensure(value);
    auto unchanged = py::reinterpret_borrow<py::object>(value);
    if (!any || any.size() == 0 || (any.dtype().kind() != 'u' && any.dtype().kind() != 'i')) return unchanged;
    const Array<float> levels(any);
    const auto [smallest, largest] = std::ranges::minmax(spanOf(levels));
    const bool isPixels = any.dtype().kind() == 'u' && any.itemsize() <= 2;
    if (!isPixels && largest <= 1) return unchanged;
    const float white = isPixels && any.itemsize() == 2 ? 65535 : 255;
    if (smallest < 0 || largest > white)
        throw InputError(name + ": expected whole numbers from 0 to 255, or floats from 0 to 1");
    Array<float> colors(Shape(any.shape(), any.shape() + any.ndim()));
    const bool hasAlpha = any.ndim() > 0 && any.shape(any.ndim() - 1) == 4;
    for (py::ssize_t i = 0; i < colors.size(); ++i) {
        const float encoded = levels.data()[i] / white;
        colors.mutable_data()[i] = hasAlpha && i % 4 == 3 ? encoded : linearFromSrgb(encoded);
    }
    return colors;
}

template <typename Whole>
Whole narrowed(std::int64_t number, const std::string& name) {
    if (!std::in_range<Whole>(number)) throw InputError(name + ": " + std::to_string(number) + " is out of range");
    return Whole(number);
}

template <typename Whole>
std::optional<Whole> optionalWhole(const py::handle& value, const std::string& name) {
    if (value.is_none()) return std::nullopt;
    return narrowed<Whole>(*arrayOf<std::int64_t>(value, name, {}).data(), name);
}

inline Size sizeOf(const py::handle& value) {
    const Array<std::int64_t> sides = arrayOf<std::int64_t>(value, "size", {2});
    return {narrowed<int>(sides.at(0), "size"), narrowed<int>(sides.at(1), "size")};
}

// Read-only, so that `node.translation[0] = 1` fails rather than do nothing.
inline py::array copyOf(std::span<const float> numbers, const Shape& shape) {
    py::array copy = Array<float>(shape, numbers.data());
    copy.attr("setflags")(false);
    return copy;
}

// Names come from files, which need not hold UTF-8.
inline py::str textOf(std::string_view bytes) {
    return py::reinterpret_steal<py::str>(PyUnicode_DecodeUTF8(bytes.data(), py::ssize_t(bytes.size()), "replace"));
}

// For a method without named arguments, to which pybind11 would pass None as a null `this`.
template <typename Result, typename Self, typename... Arguments>
auto onInstance(Result (Self::*method)(Arguments...) const) {
    return [method](const Self& self, Arguments... arguments) { return (self.*method)(arguments...); };
}

template <typename Self, typename... Values>
auto onInstance(void (Self::*setter)(Values...)) {
    return [setter](Self& self, Values... values) { (self.*setter)(values...); };
}

template <typename Work>
auto withoutGil(const Work& work) {
    const py::gil_scoped_release released;
    return work();
}

template <typename Source>
void passWarningsOn(Source& source) {
    for (const std::string& text : withoutGil([&] { return source.takeWarnings(); }))
        py::module_::import("warnings").attr("warn")(textOf(text));
}

// In the scene's coordinates; see Scene::scenePoints().
inline std::vector<float> pointsOf(Scene scene, const py::handle& value, const std::string& name, const Shape& shape) {
    const Array<double> given = arrayOf<double>(value, name, shape);
    std::vector<float> points = withoutGil([&] { return scene.scenePoints(spanOf(given)); });
    passWarningsOn(scene);
    return points;
}

inline Vec3 pointOf(const Scene& scene, const py::handle& value, const std::string& name) {
    const std::vector<float> point = pointsOf(scene, value, name, {3});
    return {point[0], point[1], point[2]};
}

// A 4 x 4 matrix, whose last column is such a point.
inline Mat4 placementOf(const Scene& scene, const py::handle& value, const std::string& name) {
    Mat4 matrix = numbersOf<16>(value, name, {4, 4});
    const Array<double> given = arrayOf<double>(value, name, {4, 4});
    const Vec3 point = pointOf(scene, py::make_tuple(given.at(0, 3), given.at(1, 3), given.at(2, 3)), name);
    for (std::size_t row = 0; row < 3; ++row) matrix[4 * row + 3] = point[row];
    return matrix;
}

inline bool holdsFloat32(const py::handle& value) {
    return py::isinstance<py::array_t<float>>(value);
}

// [N, 3] points in the scene's coordinates. Floats that are in those already are not copied.
inline Array<float> manyPointsOf(const Scene& scene, const py::handle& value, const std::string& name) {
    if (holdsFloat32(value) && scene.origin() == std::array<double, 3>{})
        return arrayOf<float>(value, name, {kAnyLength, 3});
    const std::vector<float> placed = pointsOf(scene, value, name, {kAnyLength, 3});
    return Array<float>(Shape{py::ssize_t(placed.size() / 3), 3}, placed.data());
}

}  // namespace raywalk::python
