#pragma once

#include "image/image_file.h"

// What image_file.cpp chooses from. A size is the header's word, not yet checked.
namespace raywalk::codecs {

[[nodiscard]] bool isPpm(std::string_view bytes);
[[nodiscard]] Size ppmSize(std::string_view bytes, const std::filesystem::path& name);
[[nodiscard]] Image8 decodePpm(std::string_view bytes, const std::filesystem::path& name);
[[nodiscard]] std::string encodePpm(const Image8& ldr, std::string_view comment);

[[nodiscard]] bool isExr(std::string_view bytes);
[[nodiscard]] Size exrSize(std::string_view bytes, const std::filesystem::path& name);
[[nodiscard]] ImageF decodeExr(std::string_view bytes, const std::filesystem::path& name);
[[nodiscard]] std::string encodeExr(const ImageF& hdr, const ExrLayers& layers, std::string_view comment);

[[nodiscard]] std::string encodePng(const Image8& ldr, std::string_view comment);

}  // namespace raywalk::codecs
