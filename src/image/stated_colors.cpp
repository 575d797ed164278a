#include "image/stated_colors.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <new>

#include <png.h>

#include "core/error.h"
#include "image/codecs.h"

namespace raywalk::codecs {
namespace {

struct PngHeaderReader {
    explicit PngHeaderReader(std::string_view bytes) : unread(bytes) {}
    PngHeaderReader(const PngHeaderReader&) = delete;
    PngHeaderReader& operator=(const PngHeaderReader&) = delete;
    ~PngHeaderReader() { png_destroy_read_struct(&png, &info, nullptr); }

    static void fail(png_structp /*png*/, png_const_charp cause) { throw InputError(cause); }
    static void ignore(png_structp /*png*/, png_const_charp /*warning*/) {}
    static void read(png_structp png, png_bytep into, std::size_t count) {
        std::string_view& unread = static_cast<PngHeaderReader*>(png_get_io_ptr(png))->unread;
        if (unread.copy(reinterpret_cast<char*>(into), count) < count) fail(png, "the file ends early");
        unread.remove_prefix(count);
    }

    std::string_view unread;
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, ignore);
    png_infop info = png_create_info_struct(png);
};

StatedColors pngColors(std::string_view bytes) {
    PngHeaderReader reader(bytes);
    if (reader.info == nullptr) throw std::bad_alloc();
    png_set_read_fn(reader.png, &reader, PngHeaderReader::read);
    png_read_info(reader.png, reader.info);
    png_charp name = nullptr;
    png_bytep profile = nullptr;
    png_uint_32 length = 0;
    int compression = 0;
    if (png_get_iCCP(reader.png, reader.info, &name, &compression, &profile, &length) != 0)
        return {std::string(reinterpret_cast<const char*>(profile), length)};
    StatedColors stated;
    if (png_get_valid(reader.png, reader.info, PNG_INFO_sRGB) != 0) return stated;
    if (double gamma = 0; png_get_gAMA(reader.png, reader.info, &gamma) != 0) stated.gamma = gamma;
    std::array<glm::dvec2, 4> xy{};
    if (png_get_cHRM(reader.png, reader.info, &xy[0].x, &xy[0].y, &xy[1].x, &xy[1].y, &xy[2].x, &xy[2].y, &xy[3].x,
                     &xy[3].y) != 0)
        stated.chromaticities = xy;
    return stated;
}

// It lies in numbered APP2 segments, before the first scan.
std::string jpegProfile(std::string_view bytes) {
    constexpr std::string_view kSignature("ICC_PROFILE\0", 12);
    std::map<std::uint8_t, std::string_view> pieces;
    for (std::size_t at = 2; at + 4 <= bytes.size() && bytes[at] == '\xff' && bytes[at + 1] != '\xda';) {
        if (bytes[at + 1] == '\xff') {  // Padding.
            ++at;
            continue;
        }
        const std::size_t length = std::max(256 * std::uint8_t(bytes[at + 2]) + std::uint8_t(bytes[at + 3]), 2);
        const std::string_view body = bytes.substr(at + 4, length - 2);
        if (bytes[at + 1] == '\xe2' && body.starts_with(kSignature) && body.size() >= kSignature.size() + 2)
            pieces[std::uint8_t(body[kSignature.size()])] = body.substr(kSignature.size() + 2);
        at += 2 + length;
    }
    std::string profile;
    for (const auto& [number, piece] : pieces) profile += piece;
    return profile;
}

std::string webpProfile(std::string_view bytes) {
    for (std::size_t at = 12; at + 8 <= bytes.size();) {
        std::size_t length = 0;
        for (std::size_t byte = 0; byte < 4; ++byte)
            length |= std::size_t(std::uint8_t(bytes[at + 4 + byte])) << 8 * byte;
        if (bytes.substr(at, 4) == "ICCP") return std::string(bytes.substr(at + 8, length));
        at += 8 + length + length % 2;
    }
    return {};
}

}  // namespace

StatedColors statedColors(std::string_view bytes) {
    try {
        if (bytes.starts_with("\x89PNG")) return pngColors(bytes);
        if (bytes.starts_with("\xff\xd8")) return {jpegProfile(bytes)};
        if (isWebp(bytes)) return {webpProfile(bytes)};
        if (isTiff(bytes)) return {tiffProfile(bytes)};
    } catch (const InputError&) {
        return {};
    }
    return {};
}

}  // namespace raywalk::codecs
