#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "image/image.h"

namespace raywalk {

// HDR from files that hold floats; LDR from the rest.
using AnyImage = std::variant<Image8, ImageF>;

// The readers go by content, and throw an InputError that names the file.

// From the header alone. Refuses a size that is past the limits, or that so few bytes cannot hold.
[[nodiscard]] Size imageSize(std::string_view bytes, const std::filesystem::path& name);
[[nodiscard]] StoredImage decodeStoredImage(std::string_view bytes, const std::filesystem::path& name);
// These leave out the low bytes of 16-bit levels, and an HDR image's alpha.
[[nodiscard]] AnyImage decodeImage(std::string_view bytes, const std::filesystem::path& name);
[[nodiscard]] AnyImage readImage(const std::filesystem::path& file);

// An HDR file goes through the sRGB curve.
[[nodiscard]] Image8 readLdrImage(const std::filesystem::path& file);

enum class ImageFormat { Png, Jpeg, Ppm, Exr, Hdr };

// By the extension, in any letter case. Throws an InputError that lists the known ones.
[[nodiscard]] ImageFormat imageFormatFor(const std::filesystem::path& file);
// Whether that knows the extension.
[[nodiscard]] bool hasImageExtension(const std::filesystem::path& file);

[[nodiscard]] constexpr bool isHdr(ImageFormat format) {
    return format == ImageFormat::Exr || format == ImageFormat::Hdr;
}

// What an EXR file holds besides its colours.
struct ExrLayers {
    std::map<std::string, Image<float>> channels;  // Each as large as the picture.
    std::map<std::string, std::string> texts;
    std::map<std::string, mat4> matrices;
    std::optional<Rect> displayWindow;  // The whole of which the picture is a part, from the picture's corner.
};

[[nodiscard]] constexpr bool holdsAlpha(ImageFormat format) {
    return format == ImageFormat::Png || format == ImageFormat::Exr;
}
// With its alpha, which is straight.
[[nodiscard]] std::string encodeRgbaPng(const Image8& ldr, std::string_view comment = {});
[[nodiscard]] Image8 overWhite(Image8 ldr);

// Any format takes either kind of image, through the sRGB curve where it holds the other kind. Alpha is not stored.
// `comment`, one short line, stands as plain text in the file's header.
[[nodiscard]] std::string encodeImage(const Image8& ldr, ImageFormat format, std::string_view comment = {});
[[nodiscard]] std::string encodeImage(const ImageF& hdr, ImageFormat format, const ExrLayers& layers = {},
                                      std::string_view comment = {});

// The format follows the extension. Throws as writeFile() does.
void writeImage(const std::filesystem::path& file, const Image8& ldr, std::string_view comment = {});
void writeImage(const std::filesystem::path& file, const ImageF& hdr, const ExrLayers& layers = {},
                std::string_view comment = {});

// Through the sRGB curve; values outside 0..1 are clamped.
[[nodiscard]] Image8 ldrFromHdr(const ImageF& hdr);
[[nodiscard]] ImageF hdrFromLdr(const Image8& ldr);

}  // namespace raywalk
