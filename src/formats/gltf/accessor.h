#pragma once

#include "formats/gltf/document.h"

namespace raywalk::gltf {

enum class ComponentType {
    Byte = 5120,
    UnsignedByte = 5121,
    Short = 5122,
    UnsignedShort = 5123,
    UnsignedInt = 5125,
    Float = 5126
};

// componentTypeOf() and componentCountOf() throw InputError for a type that glTF does not have.
[[nodiscard]] ComponentType componentTypeOf(const Property& accessor);
[[nodiscard]] int componentCountOf(const Property& accessor);

// Typed, strided and perhaps sparse elements, known to lie within their buffers. Nothing is copied until it is read.
class Accessor {
public:
    // Throws InputError unless its elements have from `minComponents` to `maxComponents` components.
    // `decoded`, if not empty, holds the elements packed, in place of a buffer view and of the stated count.
    Accessor(const Document& document, const Property& reference, int minComponents, int maxComponents,
             std::string_view decoded = {});

    [[nodiscard]] std::size_t count() const { return count_; }
    // Fills as many of `into` as the element has. Throws InputError if one is not finite.
    void read(std::size_t element, std::span<float> into) const;
    template <int Count>
    [[nodiscard]] glm::vec<Count, float> read(std::size_t element, glm::vec<Count, float> otherwise) const {
        read(element, std::span(&otherwise[0], Count));
        return otherwise;
    }
    // The accessor's vectors, or nothing if one is not finite.
    template <int Count>
    [[nodiscard]] std::optional<glm::vec<Count, float>> readIfFinite(std::size_t element,
                                                                     glm::vec<Count, float> otherwise) const {
        if (fill(element, std::span(&otherwise[0], Count))) return std::nullopt;
        return otherwise;
    }
    // Throws InputError unless it holds unsigned whole numbers.
    [[nodiscard]] std::vector<std::uint32_t> indices() const;

private:
    // Stops at the first value that is not finite, and returns it.
    [[nodiscard]] std::optional<float> fill(std::size_t element, std::span<float> into) const;
    void readSparse(const Document& document, const Property& sparse);
    [[nodiscard]] const char* within(std::string_view view, std::size_t offset, std::size_t length) const;
    // Null where the element is all zeros.
    [[nodiscard]] const char* bytesOf(std::size_t element) const;
    [[noreturn]] void fail(std::string_view message) const;

    int index_;
    Property source_;
    ComponentType componentType_;
    bool normalized_;
    std::size_t components_, componentSize_, count_;
    const char* data_ = nullptr;
    std::size_t stride_;
    std::vector<std::uint32_t> replaced_;  // Increasing.
    const char* replacements_ = nullptr;
};

}  // namespace raywalk::gltf
