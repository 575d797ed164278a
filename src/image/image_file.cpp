#include "image/image_file.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>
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

struct ImageReader {
    bool (*recognises)(std::string_view);
    Size (*size)(std::string_view, const std::filesystem::path&);
    StoredImage (*decode)(std::string_view, const std::filesystem::path&);
    std::size_t maxPixelsPerByte;
};

const ImageReader& readerFor(std::string_view bytes) {
    using namespace codecs;
    constexpr std::size_t kOneColor = std::size_t(limits::kTextureSide) * limits::kTextureSide;  // In a few bytes.
    constexpr std::size_t kZstandard = 32'768;
    constexpr std::size_t kJpeg = 512;  // A bit for 8 x 8 pixels, which also bounds run lengths.
    const auto isPngOrGif = [](std::string_view file) {
        return file.starts_with("\x89PNG") || file.starts_with("GIF");
    };
    static const auto readers = std::to_array<ImageReader>({
        {isPpm, ppmSize, decodePpm, kJpeg},
        {isExr, exrSize, decodeExr, kDeflatedPixelsPerByte},
        {isRadiance, radianceSize, decodeRadiance, kJpeg},
        {isTiff, tiffSize, decodeTiff, kZstandard},
        {isWebp, webpSize, decodeWebp, kOneColor},
        {isKtx2, ktx2Size, decodeKtx2, kOneColor},
        {isPngOrGif, stbSize, decodeWithStb, kDeflatedPixelsPerByte},
        {[](std::string_view) { return true; }, stbSize, decodeWithStb, kJpeg},  // TGA has no signature.
    });
    return *std::ranges::find_if(readers, [&](const ImageReader& reader) { return reader.recognises(bytes); });
}

void makeFinite(ImageF& image) {
    for (vec3& pixel : image.pixels) {
        for (int channel = 0; channel < 3; ++channel) {
            // An infinity is a half float that overflowed.
            if (std::isinf(pixel[channel])) pixel[channel] = std::copysign(65'504.0f, pixel[channel]);
            if (std::isnan(pixel[channel])) pixel[channel] = 0;
        }
    }
}

// Renderers often leave an alpha channel that they do not use at 0.
void cleanAlpha(Image<float>& alpha) {
    for (float& value : alpha.pixels) value = value > 0 ? std::min(value, 1.0f) : 0;
    const auto isAll = [&](float level) {
        return std::ranges::all_of(alpha.pixels, [&](float value) { return value == level; });
    };
    if (isAll(0) || isAll(1)) alpha = Image<float>();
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
    const ImageReader& reader = readerFor(bytes);
    const Size size = reader.size(bytes, name);
    if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > limits::kTextureSide) {
        throw InputError({name}, fmt::format("is {} x {} pixels; expected 1 to {} each way", size.width, size.height,
                                             limits::kTextureSide));
    }
    if (size.area() > bytes.size() * reader.maxPixelsPerByte) {
        throw InputError({name}, fmt::format("claims {} x {} pixels, which its {} bytes cannot hold", size.width,
                                             size.height, bytes.size()));
    }
    return size;
}

StoredImage decodeStoredImage(std::string_view bytes, const std::filesystem::path& name) {
    (void)imageSize(bytes, name);
    StoredImage image = readerFor(bytes).decode(bytes, name);
    makeFinite(image.hdr);
    cleanAlpha(image.alpha);
    return image;
}

AnyImage decodeImage(std::string_view bytes, const std::filesystem::path& name) {
    StoredImage image = decodeStoredImage(bytes, name);
    if (image.hdr.empty()) return std::move(image.ldr);
    return std::move(image.hdr);
}

AnyImage readImage(const std::filesystem::path& file) {
    return decodeImage(readFile(file), file);
}

ImageFormat imageFormatFor(const std::filesystem::path& file) {
    const std::string extension = lowerCase(file.extension().string());
    if (extension == ".png") return ImageFormat::Png;
    if (extension == ".jpg" || extension == ".jpeg") return ImageFormat::Jpeg;
    if (extension == ".ppm") return ImageFormat::Ppm;
    if (extension == ".exr") {
        codecs::checkExrIsBuiltIn(file);
        return ImageFormat::Exr;
    }
    if (extension == ".hdr") return ImageFormat::Hdr;
    throw InputError({file}, "has no picture's extension; expected .png, .jpg, .ppm, .exr or .hdr");
}

std::string encodeRgbaPng(const Image8& ldr, std::string_view comment) {
    return codecs::encodePng(ldr, comment, true);
}

Image8 overWhite(Image8 ldr) {
    for (Rgba8& pixel : ldr.pixels) pixel = Rgba8(glm::mix(vec3(255), vec3(pixel), float(pixel.a) / 255) + 0.5f, 255);
    return ldr;
}

std::string encodeImage(const Image8& ldr, ImageFormat format, std::string_view comment) {
    if (isHdr(format)) return encodeImage(hdrFromLdr(ldr), format, {}, comment);
    if (format == ImageFormat::Png) return codecs::encodePng(ldr, comment, false);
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
