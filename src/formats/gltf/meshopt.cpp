#include "formats/gltf/meshopt.h"

#include <fmt/core.h>
#include <meshoptimizer.h>

#include "core/limits.h"

namespace raywalk::gltf {
namespace {

using MeshoptCodec = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
using MeshoptFilter = void (*)(void*, std::size_t, std::size_t);

// As MESHOPTIMIZER_VERSION counts.
constexpr int kFirstWithVertexCodec1 = 230;
constexpr int kFirstWithColorFilter = 250;

// The densest codec spends two bits on a byte of 256 elements.
constexpr std::size_t kMaxExpansion = 1024;

void requireLibrary(int version, const Property& where, std::string_view feature) {
    if (MESHOPTIMIZER_VERSION >= version) return;
    where.fail(
        fmt::format("the file uses {} of KHR_meshopt_compression, and the meshoptimizer library that raywalk was built "
                    "with is too old for it: it is 0.{}, and 0.{} or later reads all such files",
                    feature, MESHOPTIMIZER_VERSION / 10, kFirstWithColorFilter / 10));
}

// The library only asserts what this and meshoptFilterOf() check.
MeshoptCodec meshoptCodecOf(const Property& extension, std::string_view compressed) {
    const Property mode = extension.at("mode");
    const Property stride = extension.at("byteStride");
    const int bytes = stride.integer();
    if (mode.text() == "ATTRIBUTES") {
        if (bytes == 0 || bytes % 4 != 0 || bytes > 256) stride.expected("a multiple of 4 from 4 to 256");
        if (compressed.starts_with('\xA1'))
            requireLibrary(kFirstWithVertexCodec1, extension, "the second vertex codec");
        return meshopt_decodeVertexBuffer;
    }
    if (mode.text() != "TRIANGLES" && mode.text() != "INDICES") mode.expected("ATTRIBUTES, TRIANGLES or INDICES");
    if (bytes != 2 && bytes != 4) stride.expected("2 or 4");
    if (extension["filter"].text("NONE") != "NONE") extension["filter"].expected("NONE for indices");
    if (mode.text() == "INDICES") return meshopt_decodeIndexSequence;
    if (extension.at("count").integer() % 3 != 0) extension["count"].expected("a multiple of 3");
    return meshopt_decodeIndexBuffer;
}

// Null if there is none.
MeshoptFilter meshoptFilterOf(const Property& extension) {
    const Property filter = extension["filter"];
    const Property stride = extension.at("byteStride");
    const std::string_view name = filter.text("NONE");
    if (name == "NONE") return nullptr;
    if (name == "EXPONENTIAL") return meshopt_decodeFilterExp;
    if (name == "QUATERNION") {
        if (stride.integer() != 8) stride.expected("8");
        return meshopt_decodeFilterQuat;
    }
    if (stride.integer() != 4 && stride.integer() != 8) stride.expected("4 or 8");
    if (name == "OCTAHEDRAL") return meshopt_decodeFilterOct;
    if (name == "COLOR") {
        requireLibrary(kFirstWithColorFilter, filter, "the COLOR filter");
#if MESHOPTIMIZER_VERSION >= 250
        return meshopt_decodeFilterColor;
#endif
    }
    filter.expected("NONE, OCTAHEDRAL, QUATERNION, EXPONENTIAL or COLOR");
}

}  // namespace

std::string decodeMeshopt(const Property& view, std::string_view compressed, std::size_t maxBytes) {
    const Property extension = meshoptExtension(view);
    const MeshoptCodec codec = meshoptCodecOf(extension, compressed);
    const MeshoptFilter filter = meshoptFilterOf(extension);
    const std::size_t count = extension.at("count").integer();
    const std::size_t stride = extension.at("byteStride").integer();
    const std::size_t size = count * stride;
    if (size > maxBytes) {
        extension.fail(fmt::format("the meshopt data decodes to too many bytes; the limit is {}", limits::kFileBytes));
    }
    if (size != view.at("byteLength").byteCount()) {
        view["byteLength"].expected(fmt::format("{}, the meshopt data's count times its stride", size));
    }
    if (size > compressed.size() * kMaxExpansion) {
        extension.fail(fmt::format("the meshopt data is damaged: {} bytes cannot hold {}", compressed.size(), size));
    }
    std::string bytes(size, '\0');
    if (codec(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(compressed.data()),
              compressed.size()) != 0) {
        extension.fail("the meshopt data is damaged");
    }
    if (filter != nullptr) filter(bytes.data(), count, stride);
    return bytes;
}

}  // namespace raywalk::gltf
