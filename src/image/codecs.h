#pragma once

#include "image/image_file.h"

// What image_file.cpp chooses from. A size is the header's word, not yet checked; a decoder may count on the check.
namespace raywalk::codecs {

[[nodiscard]] bool isPpm(std::string_view bytes);
[[nodiscard]] Size ppmSize(std::string_view bytes, const std::filesystem::path& name);
[[nodiscard]] StoredImage decodePpm(std::string_view bytes, const std::filesystem::path& name);
[[nodiscard]] std::string encodePpm(const Image8& ldr, std::string_view comment);

// Deflate packs 1,032 bytes into one, and a pixel can be a bit.
inline constexpr std::size_t kDeflatedPixelsPerByte = 8'256;

[[nodiscard]] inline bool isExr(std::string_view bytes) {
    return bytes.starts_with("v/1\x01");
}
// Throws InputError if this build has no OpenEXR.
void checkExrIsBuiltIn(const std::filesystem::path& name);
[[nodiscard]] Size exrSize(std::string_view bytes, const std::filesystem::path& name);
[[nodiscard]] StoredImage decodeExr(std::string_view bytes, const std::filesystem::path& name);
[[nodiscard]] std::string encodeExr(const ImageF& hdr, const ExrLayers& layers, std::string_view comment);

[[nodiscard]] bool isRadiance(std::string_view bytes);
[[nodiscard]] Size radianceSize(std::string_view bytes, const std::filesystem::path& name);
[[nodiscard]] StoredImage decodeRadiance(std::string_view bytes, const std::filesystem::path& name);

[[nodiscard]] inline bool isTiff(std::string_view bytes) {
    using namespace std::string_view_literals;
    const std::string_view magic = bytes.substr(0, 4);
    return magic == "II*\0"sv || magic == "MM\0*"sv || magic == "II+\0"sv || magic == "MM\0+"sv;
}
// The ICC profile that its levels follow, if it has one.
[[nodiscard]] std::string tiffProfile(std::string_view bytes);
[[nodiscard]] Size tiffSize(std::string_view bytes, const std::filesystem::path& name);
[[nodiscard]] StoredImage decodeTiff(std::string_view bytes, const std::filesystem::path& name);

[[nodiscard]] inline bool isWebp(std::string_view bytes) {
    return bytes.size() >= 12 && bytes.starts_with("RIFF") && bytes.substr(8, 4) == "WEBP";
}
[[nodiscard]] Size webpSize(std::string_view bytes, const std::filesystem::path& name);
[[nodiscard]] StoredImage decodeWebp(std::string_view bytes, const std::filesystem::path& name);

[[nodiscard]] bool isKtx2(std::string_view bytes);
[[nodiscard]] Size ktx2Size(std::string_view bytes, const std::filesystem::path& name);
[[nodiscard]] StoredImage decodeKtx2(std::string_view bytes, const std::filesystem::path& name);

// PNG, JPEG, TGA, BMP and GIF.
[[nodiscard]] Size stbSize(std::string_view bytes, const std::filesystem::path& name);
[[nodiscard]] StoredImage decodeWithStb(std::string_view bytes, const std::filesystem::path& name);

[[nodiscard]] std::string encodePng(const Image8& ldr, std::string_view comment, bool withAlpha);

}  // namespace raywalk::codecs
