#include "formats/gltf/accessor.h"

#include <fmt/core.h>

#include "core/limits.h"
#include "formats/bytes.h"

namespace raywalk::gltf {
namespace {

bool isUnsigned(int type) {
    return type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE || type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT ||
           type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
}

std::uint32_t unsignedAt(const char* bytes, std::size_t size) {
    if (size == 1) return littleEndian<std::uint8_t>(bytes);
    return size == 2 ? littleEndian<std::uint16_t>(bytes) : littleEndian<std::uint32_t>(bytes);
}

template <typename Whole>
float wholeAt(const char* bytes, bool normalized) {
    const auto value = float(littleEndian<Whole>(bytes));
    return normalized ? std::max(value / float(std::numeric_limits<Whole>::max()), -1.0f) : value;
}

float componentAt(const char* bytes, int type, bool normalized) {
    switch (type) {
        case TINYGLTF_COMPONENT_TYPE_BYTE: return wholeAt<std::int8_t>(bytes, normalized);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return wholeAt<std::uint8_t>(bytes, normalized);
        case TINYGLTF_COMPONENT_TYPE_SHORT: return wholeAt<std::int16_t>(bytes, normalized);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return wholeAt<std::uint16_t>(bytes, normalized);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return wholeAt<std::uint32_t>(bytes, normalized);
        default: return littleEndian<float>(bytes);
    }
}

}  // namespace

Accessor::Accessor(const Document& document, int index, int least, int most, std::string_view decoded)
    : document_(&document), index_(index) {
    const tinygltf::Accessor& accessor = document.item(document.model.accessors, index, "accessor");
    componentType_ = accessor.componentType;
    normalized_ = accessor.normalized;
    count_ = accessor.count;
    if (!isUnsigned(componentType_) && componentType_ != TINYGLTF_COMPONENT_TYPE_FLOAT &&
        componentType_ != TINYGLTF_COMPONENT_TYPE_BYTE && componentType_ != TINYGLTF_COMPONENT_TYPE_SHORT) {
        fail(fmt::format("has the component type {}, which glTF does not allow", componentType_));
    }
    const int components = tinygltf::GetNumComponentsInType(accessor.type);
    if (components < least || components > most || accessor.type == TINYGLTF_TYPE_MAT2) {
        fail(fmt::format("is of the wrong type for its use, which takes {} components", most));
    }
    components_ = components;
    componentSize_ = tinygltf::GetComponentSizeInBytes(componentType_);
    const std::size_t elementSize = components_ * componentSize_;
    stride_ = elementSize;
    std::size_t offset = 0;
    if (decoded.empty() && accessor.bufferView >= 0) {
        decoded = document.bufferView(accessor.bufferView);
        offset = accessor.byteOffset;
        if (const std::size_t stride = document.model.bufferViews[accessor.bufferView].byteStride) stride_ = stride;
        if (stride_ < elementSize) fail(fmt::format("has elements of {} bytes, {} apart", elementSize, stride_));
    }
    if (count_ > 0 && (!decoded.empty() || accessor.bufferView >= 0)) {
        data_ = within(decoded, offset, (count_ - 1) * stride_ + elementSize);
    }
    if (accessor.sparse.isSparse) readSparse(accessor);
}

void Accessor::readSparse(const tinygltf::Accessor& accessor) {
    const auto& sparse = accessor.sparse;
    if (!isUnsigned(sparse.indices.componentType)) fail("has sparse indices that are not unsigned whole numbers");
    const std::size_t indexSize = tinygltf::GetComponentSizeInBytes(sparse.indices.componentType);
    const auto count = std::size_t(sparse.count);
    const char* indices = within(document_->bufferView(sparse.indices.bufferView),
                                 std::uint32_t(sparse.indices.byteOffset), count * indexSize);
    replacements_ = within(document_->bufferView(sparse.values.bufferView), std::uint32_t(sparse.values.byteOffset),
                           count * components_ * componentSize_);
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
    if (element >= count_) fail(fmt::format("has {} elements, fewer than the accessors used with it", count_));
    const char* bytes = bytesOf(element);
    for (std::size_t component = 0; component < std::min(components_, into.size()); ++component) {
        const float value =
            bytes != nullptr ? componentAt(bytes + component * componentSize_, componentType_, normalized_) : 0;
        if (!(std::abs(value) <= limits::kCoordinate)) {
            fail(fmt::format("holds {:g} in element {}; expected a finite number within {:g}", value, element,
                             limits::kCoordinate));
        }
        into[component] = value;
    }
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
    document_->fail(fmt::format("accessor {} {}", index_, message));
}

}  // namespace raywalk::gltf
