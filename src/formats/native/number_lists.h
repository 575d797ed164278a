#pragma once

#include <cstring>

#include "formats/native/codec.h"

// Long lists of numbers may be written as text, "0 0 0  1 0 0", which takes a twentieth of the memory to read.
namespace raywalk::native {

// Lists within the list are joined. The count must divide by `group`. Scalar is float, uint32_t or uint8_t.
template <typename Scalar>
void readNumbers(const JsonNode& node, std::size_t group, std::vector<Scalar>& numbers);
template <typename Scalar>
[[nodiscard]] Json::Value writeNumbers(std::span<const Scalar> numbers, std::size_t group);

// For a list of scalars, or of GLM vectors of them.
template <typename Element, typename Scalar = typename Element::value_type>
[[nodiscard]] Codec<std::vector<Element>> packedList() {
    constexpr std::size_t kGroup = sizeof(Element) / sizeof(Scalar);  // NOLINT(bugprone-sizeof-expression)
    return {[](const JsonNode& node, std::vector<Element>& elements, Reading&) {
                std::vector<Scalar> numbers;
                readNumbers(node, kGroup, numbers);
                elements.resize(numbers.size() / kGroup);
                if (!numbers.empty()) std::memcpy(elements.data(), numbers.data(), numbers.size() * sizeof(Scalar));
            },
            [](const std::vector<Element>& elements, Writing&) {
                if (elements.empty()) return Json::Value();
                return writeNumbers(
                    std::span(reinterpret_cast<const Scalar*>(elements.data()), elements.size() * kGroup), kGroup);
            },
            referenceSchema("numbers")};
}

}  // namespace raywalk::native
