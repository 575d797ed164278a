#include "formats/gltf/accessor.h"

#include <fmt/core.h>
#include <array>

#include "core/limits.h"
#include "formats/bytes.h"

namespace raywalk::gltf {
namespace {

std::size_t byteSize(ComponentType type) {
    if (type == ComponentType::Byte || type == ComponentType::UnsignedByte) return 1;
    return type == ComponentType::Short || type == ComponentType::UnsignedShort ? 2 : 4;
}

bool isUnsigned(ComponentType type) {
    return type == ComponentType::UnsignedByte || type == ComponentType::UnsignedShort ||
           type == ComponentType::UnsignedInt;
}

std::uint32_t unsignedAt(const char* bytes, std::size_t size) {
    if (size == 1) return littleEndian<std::uint8_t>(bytes);
    return size == 2 ? littleEndian<std::uint16_t>(bytes) : littleEndian<std::uint32_t>(bytes);
}

template <typename Integer>
float integerAt(const char* bytes, bool normalized) {
    const auto value = float(littleEndian<Integer>(bytes));
    return normalized ? std::max(value / float(std::numeric_limits<Integer>::max()), -1.0f) : value;
}

float componentAt(const char* bytes, ComponentType type, bool normalized) {
    switch (type) {
        case ComponentType::Byte: return integerAt<std::int8_t>(bytes, normalized);
        case ComponentType::UnsignedByte: return integerAt<std::uint8_t>(bytes, normalized);
        case ComponentType::Short: return integerAt<std::int16_t>(bytes, normalized);
        case ComponentType::UnsignedShort: return integerAt<std::uint16_t>(bytes, normalized);
        case ComponentType::UnsignedInt: return integerAt<std::uint32_t>(bytes, normalized);
        default: return littleEndian<float>(bytes);
    }
}

}  // namespace

ComponentType componentTypeOf(const Property& accessor) {
    const Property code = accessor.at("componentType");
    const auto type = ComponentType(code.integer());
    if (!isUnsigned(type) && type != ComponentType::Byte && type != ComponentType::Short &&
        type != ComponentType::Float) {
        code.expected("5120, 5121, 5122, 5123, 5125 or 5126");
    }
    return type;
}

int componentCountOf(const Property& accessor) {
    constexpr auto kTypes = std::to_array<std::pair<std::string_view, int>>(
        {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT2", 4}, {"MAT3", 9}, {"MAT4", 16}});
    const Property type = accessor.at("type");
    for (const auto& [name, count] : kTypes) {
        if (name == type.text()) return count;
    }
    type.expected("SCALAR, VEC2, VEC3, VEC4, MAT2, MAT3 or MAT4");
}

Accessor::Accessor(const Document& document, const Property& reference, int minComponents, int maxComponents,
                   std::string_view decoded)
    : index_(document.accessors.indexOf(reference)),
      source_(document.accessors[index_]),
      componentType_(componentTypeOf(source_)),
      normalized_(source_["normalized"].boolean()),
      components_(componentCountOf(source_)),
      componentSize_(byteSize(componentType_)),
      count_(source_.at("count").integer()) {
    if (int(components_) < minComponents || int(components_) > maxComponents || source_["type"].text() == "MAT2") {
        fail(fmt::format("is of the wrong type for its use, which takes {} components", maxComponents));
    }
    const std::size_t elementSize = components_ * componentSize_;
    stride_ = elementSize;
    if (!decoded.empty()) count_ = decoded.size() / elementSize;  // Exporters state the count from before compression.
    std::size_t offset = 0;
    const Property view = source_["bufferView"];
    if (decoded.empty() && view) {
        decoded = document.bufferView(view);
        offset = source_["byteOffset"].byteCount();
        if (const int stride = document.bufferViews[view]["byteStride"].integer()) stride_ = stride;
        if (stride_ < elementSize) fail(fmt::format("has elements of {} bytes, {} apart", elementSize, stride_));
    }
    if (count_ > 0 && (!decoded.empty() || view)) data_ = within(decoded, offset, (count_ - 1) * stride_ + elementSize);
    if (const Property sparse = source_["sparse"]) readSparse(document, sparse);
}

void Accessor::readSparse(const Document& document, const Property& sparse) {
    const ComponentType indexType = componentTypeOf(sparse.at("indices"));
    if (!isUnsigned(indexType)) fail("has sparse indices that are not unsigned whole numbers");
    const std::size_t indexSize = byteSize(indexType);
    const auto count = std::size_t(sparse.at("count").integer());
    const auto dataOf = [&](const Property& part, std::size_t size) {
        return within(document.bufferView(part.at("bufferView")), part["byteOffset"].byteCount(), count * size);
    };
    const char* indices = dataOf(sparse.at("indices"), indexSize);
    replacements_ = dataOf(sparse.at("values"), components_ * componentSize_);
    for (std::size_t entry = 0; entry < count; ++entry) {
        const std::uint32_t element = unsignedAt(indices + entry * indexSize, indexSize);
        if (element >= count_) fail(fmt::format("replaces element {}, but has {}", element, count_));
        if (entry > 0 && element <= replaced_.back()) fail("has sparse indices that do not increase");
        replaced_.push_back(element);
    }
}

const char* Accessor::within(std::string_view view, std::size_t offset, std::size_t length) const {
    if (offset > view.size() || length > view.size() - offset) {
        fail(fmt::format("ends at byte {}, but its buffer view has {}", offset + length, view.size()));
    }
    return view.data() + offset;
}

const char* Accessor::bytesOf(std::size_t element) const {
    if (!replaced_.empty()) {
        const auto found = std::ranges::lower_bound(replaced_, element);
        if (found != replaced_.end() && *found == element) {
            return replacements_ + std::size_t(found - replaced_.begin()) * components_ * componentSize_;
        }
    }
    return data_ != nullptr ? data_ + element * stride_ : nullptr;
}

void Accessor::read(std::size_t element, std::span<float> into) const {
    if (const std::optional<float> value = fill(element, into)) {
        fail(fmt::format("holds {:g} in element {}; expected a finite number within {:g}", *value, element,
                         limits::kCoordinate));
    }
}

std::optional<float> Accessor::fill(std::size_t element, std::span<float> into) const {
    if (element >= count_) fail(fmt::format("has {} elements, fewer than the accessors used with it", count_));
    const char* bytes = bytesOf(element);
    for (std::size_t component = 0; component < std::min(components_, into.size()); ++component) {
        const float value =
            bytes != nullptr ? componentAt(bytes + component * componentSize_, componentType_, normalized_) : 0;
        if (!(std::abs(value) <= limits::kCoordinate)) return value;
        into[component] = value;
    }
    return std::nullopt;
}

std::vector<std::uint32_t> Accessor::indices() const {
    if (!isUnsigned(componentType_)) fail("holds indices that are not unsigned whole numbers");
    std::vector<std::uint32_t> values(count_);
    for (std::size_t element = 0; element < count_; ++element) {
        if (const char* bytes = bytesOf(element)) values[element] = unsignedAt(bytes, componentSize_);
    }
    return values;
}

void Accessor::fail(std::string_view message) const {
    source_.fail(fmt::format("accessor {} {}", index_, message));
}

}  // namespace raywalk::gltf
