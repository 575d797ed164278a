#include "image/image_file.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <memory>

#include <fmt/core.h>
#include <stb_image.h>
#include <stb_image_write.h>

#include "core/error.h"
#include "core/files.h"
#include "core/limits.h"
#include "core/text.h"
#include "image/codecs.h"
#include "image/srgb.h"

namespace raywalk {
namespace {

constexpr int kJpegQuality = 92;  // Above 90, stb keeps colour at full resolution.

const stbi_uc* stbBytes(std::string_view bytes) {
    return reinterpret_cast<const stbi_uc*>(bytes.data());
}

int stbLength(std::string_view bytes) {
    return int(std::min<std::size_t>(bytes.size(), std::numeric_limits<int>::max()));
}

Size headerSize(std::string_view bytes, const std::filesystem::path& name) {
    if (codecs::isPpm(bytes)) return codecs::ppmSize(bytes, name);
    if (codecs::isExr(bytes)) return codecs::exrSize(bytes, name);
    Size size;
    if (stbi_info_from_memory(stbBytes(bytes), stbLength(bytes), &size.width, &size.height, nullptr) == 0) {
        throw InputError({name}, "is not a readable image; expected PNG, JPEG, PPM, TGA, BMP, GIF, HDR or EXR");
    }
    size.height = int(std::min<std::int64_t>(std::abs(std::int64_t(size.height)), 1 << 30));  // Top-down BMP.
    return size;
}

// Deflate packs 1,032 bytes into one, and a PNG's pixel can be a bit. JPEG spends a bit on 8 x 8 pixels at the least.
std::size_t maxPixelsPerByte(std::string_view bytes) {
    return bytes.starts_with("\x89PNG") || bytes.starts_with("GIF") || codecs::isExr(bytes) ? 8'256 : 512;
}

// stb takes the missing part of a file for zeros: a BMP, TGA or GIF comes out black there, and an HDR never ends.
// This notes that it asked for more, and gives it ones, which end an HDR's row.
struct StbSource {
    std::string_view unread;
    std::size_t bytesInvented = 0;

    static int read(void* self, char* into, int wanted) {
        auto& source = *static_cast<StbSource*>(self);
        if (!source.unread.empty()) {
            const std::size_t count = source.unread.copy(into, std::size_t(wanted));
            source.unread.remove_prefix(count);
            return int(count);
        }
        if (source.bytesInvented > kLongestRow) return 0;
        std::fill_n(into, wanted, 1);
        source.bytesInvented += std::size_t(wanted);
        return wanted;
    }

    static void skip(void* self, int count) {
        std::string_view& unread = static_cast<StbSource*>(self)->unread;
        unread.remove_prefix(std::min(std::size_t(count), unread.size()));
    }

    static int isAtEnd(void* self) { return int(static_cast<StbSource*>(self)->unread.empty()); }

    static constexpr std::size_t kLongestRow = std::size_t(16) * limits::kTextureSide;
};

template <typename Pixel, typename Load>
Image<Pixel> decodeWithStb(std::string_view bytes, const std::filesystem::path& name, Load load) {
    Size size;
    StbSource source{bytes};
    const stbi_io_callbacks callbacks{StbSource::read, StbSource::skip, StbSource::isAtEnd};
    errno = 0;
    const std::unique_ptr<void, decltype(&stbi_image_free)> decoded(
        load(&callbacks, &source, &size.width, &size.height, nullptr, Pixel::length()), stbi_image_free);
    // stb gives no reason, or an old one, for some of the allocations that fail.
    if (!decoded && errno == ENOMEM) throw std::bad_alloc();
    if (source.bytesInvented > 0) throw InputError({name}, "is a damaged image: the file ends before its pixels do");
    if (!decoded) {
        const char* const cause = stbi_failure_reason();
        throw InputError({name}, fmt::format("is a damaged image: {}", cause != nullptr ? cause : "unknown cause"));
    }
    Image<Pixel> image;
    image.size = size;
    const auto* const first = static_cast<const Pixel*>(decoded.get());
    image.pixels.assign(first, first + size.area());
    return image;
}

ImageF finiteLight(ImageF image) {
    for (vec3& pixel : image.pixels) {
        for (int channel = 0; channel < 3; ++channel) {
            // An infinity is a half float that overflowed.
            if (std::isinf(pixel[channel])) pixel[channel] = std::copysign(65'504.0f, pixel[channel]);
            if (std::isnan(pixel[channel])) pixel[channel] = 0;
        }
    }
    return image;
}

// A COM segment, after the JFIF segment that must come first.
void insertJpegComment(std::string& bytes, std::string_view comment) {
    constexpr std::size_t kJfifEnd = 20;
    const std::size_t length = comment.size() + 2;
    if (!comment.empty())
        bytes.insert(kJfifEnd, fmt::format("\xff\xfe{}{}{}", char(length >> 8), char(length), comment));
}

void appendEncoded(void* bytes, void* data, int length) {
    static_cast<std::string*>(bytes)->append(static_cast<const char*>(data), std::size_t(length));
}

}  // namespace

Size imageSize(std::string_view bytes, const std::filesystem::path& name) {
    refuseLfsPointer(name, bytes);
    const Size size = headerSize(bytes, name);
    if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > limits::kTextureSide) {
        throw InputError({name}, fmt::format("is {} x {} pixels; expected 1 to {} each way", size.width, size.height,
                                             limits::kTextureSide));
    }
    if (size.area() > bytes.size() * maxPixelsPerByte(bytes)) {
        throw InputError({name}, fmt::format("claims {} x {} pixels, which its {} bytes cannot hold", size.width,
                                             size.height, bytes.size()));
    }
    return size;
}

AnyImage decodeImage(std::string_view bytes, const std::filesystem::path& name) {
    (void)imageSize(bytes, name);
    if (codecs::isPpm(bytes)) return codecs::decodePpm(bytes, name);
    if (codecs::isExr(bytes)) return finiteLight(codecs::decodeExr(bytes, name));
    if (stbi_is_hdr_from_memory(stbBytes(bytes), stbLength(bytes)) != 0) {
        return finiteLight(decodeWithStb<vec3>(bytes, name, stbi_loadf_from_callbacks));
    }
    return decodeWithStb<Rgba8>(bytes, name, stbi_load_from_callbacks);
}

AnyImage readImage(const std::filesystem::path& file) {
    return decodeImage(readFile(file), file);
}

ImageFormat imageFormatFor(const std::filesystem::path& file) {
    const std::string extension = lowerCase(file.extension().string());
    if (extension == ".png") return ImageFormat::Png;
    if (extension == ".jpg" || extension == ".jpeg") return ImageFormat::Jpeg;
    if (extension == ".ppm") return ImageFormat::Ppm;
    if (extension == ".exr") return ImageFormat::Exr;
    if (extension == ".hdr") return ImageFormat::Hdr;
    throw InputError({file}, "has no picture's extension; expected .png, .jpg, .ppm, .exr or .hdr");
}

std::string encodeImage(const Image8& ldr, ImageFormat format, std::string_view comment) {
    if (isHdr(format)) return encodeImage(hdrFromLdr(ldr), format, {}, comment);
    if (format == ImageFormat::Png) return codecs::encodePng(ldr, comment);
    if (format == ImageFormat::Ppm) return codecs::encodePpm(ldr, comment);
    std::string bytes;
    if (stbi_write_jpg_to_func(appendEncoded, &bytes, ldr.size.width, ldr.size.height, 4, ldr.pixels.data(),
                               kJpegQuality) == 0) {
        throw DeviceError("a JPEG cannot be encoded");
    }
    insertJpegComment(bytes, comment);
    return bytes;
}

std::string encodeImage(const ImageF& hdr, ImageFormat format, const ExrLayers& layers, std::string_view comment) {
    if (!isHdr(format)) return encodeImage(ldrFromHdr(hdr), format, comment);
    if (format == ImageFormat::Exr) return codecs::encodeExr(hdr, layers, comment);
    std::vector<vec3> positive = hdr.pixels;  // Radiance's format has no sign.
    for (vec3& pixel : positive) pixel = glm::max(pixel, 0.0f);
    std::string bytes;
    if (stbi_write_hdr_to_func(appendEncoded, &bytes, hdr.size.width, hdr.size.height, 3,
                               reinterpret_cast<const float*>(positive.data())) == 0) {
        throw DeviceError("an HDR image cannot be encoded");
    }
    if (!comment.empty()) bytes.insert(bytes.find('\n') + 1, fmt::format("# {}\n", comment));
    return bytes;
}

void writeImage(const std::filesystem::path& file, const Image8& ldr, std::string_view comment) {
    writeFile(file, encodeImage(ldr, imageFormatFor(file), comment));
}

void writeImage(const std::filesystem::path& file, const ImageF& hdr, const ExrLayers& layers,
                std::string_view comment) {
    writeFile(file, encodeImage(hdr, imageFormatFor(file), layers, comment));
}

Image8 ldrFromHdr(const ImageF& hdr) {
    const auto level = [](float value) {
        return std::lround(255 * srgbFromLinear(value > 0 ? std::min(value, 1.0f) : 0));
    };
    Image8 ldr(hdr.size);
    std::ranges::transform(hdr.pixels, ldr.pixels.begin(),
                           [&](vec3 pixel) { return Rgba8(level(pixel.r), level(pixel.g), level(pixel.b), 255); });
    return ldr;
}

ImageF hdrFromLdr(const Image8& ldr) {
    std::array<float, 256> linear{};
    for (int level = 0; level < 256; ++level) linear[level] = linearFromSrgb(float(level) / 255);
    ImageF hdr(ldr.size);
    std::ranges::transform(ldr.pixels, hdr.pixels.begin(),
                           [&](Rgba8 pixel) { return vec3(linear[pixel.r], linear[pixel.g], linear[pixel.b]); });
    return hdr;
}

Image8 readLdrImage(const std::filesystem::path& file) {
    AnyImage image = readImage(file);
    if (const auto* hdr = std::get_if<ImageF>(&image)) return ldrFromHdr(*hdr);
    return std::get<Image8>(std::move(image));
}

bool hasImageExtension(const std::filesystem::path& file) {
    try {
        (void)imageFormatFor(file);
        return true;
    } catch (const InputError&) {
        return false;
    }
}

}  // namespace raywalk
