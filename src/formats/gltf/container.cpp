#include "formats/gltf/container.h"

#include <array>
#include <charconv>

#include <fmt/core.h>

#include "core/error.h"
#include "formats/bytes.h"

namespace raywalk::gltf {

Chunks splitChunks(std::string_view content, const std::filesystem::path& file) {
    if (!content.starts_with("glTF")) return {content, {}};
    constexpr std::size_t kHeader = 12;
    constexpr std::size_t kChunkHeader = 8;
    if (content.size() < kHeader + kChunkHeader) throw InputError({file}, "the GLB file ends within its header");
    if (const auto version = littleEndian<std::uint32_t>(&content[4]); version != 2) {
        throw InputError({file}, fmt::format("this is GLB version {}; expected 2", version));
    }
    const auto length = littleEndian<std::uint32_t>(&content[8]);
    if (length > content.size()) {
        throw InputError({file},
                         fmt::format("the file is cut short: it has {} of its {} bytes", content.size(), length));
    }
    Chunks chunks;
    content = content.substr(0, length);
    for (std::size_t at = kHeader; at + kChunkHeader <= content.size();) {
        const std::size_t size = littleEndian<std::uint32_t>(&content[at]);
        const std::string_view type = content.substr(at + 4, 4);
        const std::string_view data = content.substr(at + kChunkHeader, size);
        if (data.size() < size) throw InputError({file}, fmt::format("the chunk at byte {} runs past the end", at));
        if (type == "JSON" && at == kHeader) chunks.json = data.substr(0, data.find('\0'));
        if (type == std::string_view("BIN\0", 4) && chunks.binary.empty()) chunks.binary = data;
        at += kChunkHeader + size;
    }
    if (chunks.json.empty()) throw InputError({file}, "the GLB file does not begin with a JSON chunk");
    return chunks;
}

std::string percentDecoded(std::string_view uri) {
    std::string decoded;
    for (std::size_t at = 0; at < uri.size(); ++at) {
        unsigned char byte = uri[at];
        if (byte == '%' && at + 2 < uri.size()) {
            const char* digits = &uri[at + 1];
            unsigned char escaped = 0;
            if (std::from_chars(digits, digits + 2, escaped, 16).ptr == digits + 2) {
                byte = escaped;
                at += 2;
            }
        }
        decoded += char(byte);
    }
    return decoded;
}

std::optional<std::string> decodeDataUri(std::string_view uri) {
    constexpr std::string_view kMarker = ";base64,";
    static constexpr std::uint8_t kNoDigit = 64;
    static constexpr auto kDigits = [] {
        constexpr std::string_view kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        std::array<std::uint8_t, 256> digits{};
        digits.fill(kNoDigit);
        for (std::uint8_t digit = 0; digit < kNoDigit; ++digit) digits[std::uint8_t(kAlphabet[digit])] = digit;
        return digits;
    }();

    const std::size_t marker = uri.find(kMarker);
    if (marker == std::string_view::npos) return std::nullopt;
    std::string bytes;
    bytes.reserve(uri.size() / 4 * 3);
    std::uint32_t bits = 0;
    int bitCount = 0;
    for (const char letter : uri.substr(marker + kMarker.size())) {
        if (letter == '\n' || letter == '\r') continue;
        const std::uint8_t digit = kDigits[std::uint8_t(letter)];
        if (digit == kNoDigit) break;  // Padding; or damage, which leaves the data too short for its reader.
        bits = bits << 6 | digit;
        bitCount += 6;
        if (bitCount < 8) continue;
        bitCount -= 8;
        bytes += char(bits >> bitCount);
    }
    return bytes;
}

}  // namespace raywalk::gltf
