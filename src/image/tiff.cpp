// A TIFF file's first image. Grey and RGB samples keep their depth, and Lab becomes sRGB; libtiff turns the other kinds
// into 8-bit RGBA.
#include <algorithm>
#include <array>
#include <cstring>

#include <fmt/core.h>
#include <glm/gtc/packing.hpp>

#include "core/limits.h"
#include "image/codecs.h"
#include "image/levels.h"
#include "image/srgb.h"
#include "image/tiff_file.h"

namespace raywalk::codecs {
namespace {

int tiffSide(const TiffFile& file, std::uint32_t tag, std::uint32_t absent = 0) {
    return int(std::min<std::uint32_t>(file.field(tag, absent), std::numeric_limits<int>::max()));
}

struct TiffLayout {
    explicit TiffLayout(const TiffFile& file)
        : size{tiffSide(file, TIFFTAG_IMAGEWIDTH), tiffSide(file, TIFFTAG_IMAGELENGTH)},
          samples(file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1)),
          bits(file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1)),
          format(file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT)),
          photometric(
              file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, samples < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB)),
          orientationTag(file.field<std::uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT)),
          inPlanes(file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_SEPARATE),
          tiled(TIFFIsTiled(file.handle()) != 0),
          chunk(tiled ? Size{tiffSide(file, TIFFTAG_TILEWIDTH), tiffSide(file, TIFFTAG_TILELENGTH)}
                      : Size{size.width, std::min(tiffSide(file, TIFFTAG_ROWSPERSTRIP, ~0u), size.height)}) {
        std::uint16_t count = 0;
        const std::uint16_t* extras = nullptr;
        TIFFGetField(file.handle(), TIFFTAG_EXTRASAMPLES, &count, &extras);
        premultiplied = count > 0 && extras[0] == EXTRASAMPLE_ASSOCALPHA;
    }

    [[nodiscard]] int colorSamples() const { return photometric == PHOTOMETRIC_RGB ? 3 : 1; }
    [[nodiscard]] bool isGreyOrRgb() const { return photometric <= PHOTOMETRIC_RGB && samples >= colorSamples(); }

    [[nodiscard]] bool isLab() const {
        return (photometric == PHOTOMETRIC_CIELAB || photometric == PHOTOMETRIC_ICCLAB) && samples >= 3;
    }

    [[nodiscard]] Orientation orientation() const {
        static constexpr auto kByTag = std::to_array<Orientation>({{false, false, false},
                                                                   {true, false, false},
                                                                   {true, true, false},
                                                                   {false, true, false},
                                                                   {false, false, true},
                                                                   {false, true, true},
                                                                   {true, true, true},
                                                                   {true, false, true}});
        return kByTag[std::clamp(orientationTag, 1, 8) - 1];
    }

    Size size;
    int samples, bits, format, photometric, orientationTag;
    bool inPlanes, tiled;
    Size chunk;  // A tile or a strip.
    bool premultiplied = false;
};

// Reads one tile or strip. Sample i of a pixel goes to channel i, through `convert`.
template <typename Sample, typename Pixel, typename Convert>
void readTiffChunk(const TiffFile& file, const TiffLayout& layout, ivec2 corner, int plane, Image<Pixel>& image,
                   Convert convert) {
    TIFF* const tiff = file.handle();
    const int stride = layout.inPlanes ? 1 : layout.samples;
    const int rows = std::min(layout.chunk.height, layout.size.height - corner.y);
    const int columns = std::min(layout.chunk.width, layout.size.width - corner.x);
    const std::size_t count = std::size_t(layout.tiled ? layout.chunk.height : rows) * layout.chunk.width * stride;
    const auto samples = std::make_unique_for_overwrite<Sample[]>(count);
    const auto length = tmsize_t(count * sizeof(Sample));
    const tmsize_t found =
        layout.tiled
            ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, corner.x, corner.y, 0, plane), samples.get(), length)
            : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, corner.y, plane), samples.get(), length);
    if (found != length) file.fail();
    for (int y = 0; y < rows; ++y) {
        for (int x = 0; x < columns; ++x) {
            const Sample* const from = &samples[(std::size_t(y) * layout.chunk.width + x) * stride];
            Pixel& pixel = image.at(corner.x + x, corner.y + y);
            for (int i = 0; i < std::min(stride, 4); ++i) pixel[plane + i] = convert(from[i]);
        }
    }
}

// As RGBA, with alpha as the file has it.
template <typename Sample, typename Channel, typename Convert>
Image<glm::vec<4, Channel>> readTiffSamples(const TiffFile& file, const TiffLayout& layout, Channel white,
                                            Convert convert) {
    using Pixel = glm::vec<4, Channel>;
    Image<Pixel> image(layout.size, Pixel(white));
    for (int plane = 0; plane < (layout.inPlanes ? std::min(layout.samples, 4) : 1); ++plane) {
        for (int y = 0; y < layout.size.height; y += layout.chunk.height) {
            for (int x = 0; x < layout.size.width; x += layout.chunk.width)
                readTiffChunk<Sample>(file, layout, {x, y}, plane, image, convert);
        }
    }
    if (layout.photometric == PHOTOMETRIC_RGB || layout.isLab()) return image;
    for (Pixel& pixel : image.pixels) {
        const auto grey = Channel(layout.photometric == PHOTOMETRIC_MINISWHITE ? white - pixel.x : pixel.x);
        pixel = {grey, grey, grey, pixel.y};
    }
    return image;
}

template <typename Level>
void divideByAlpha(Image<glm::vec<4, Level>>& image) {
    constexpr std::uint32_t kWhite = std::numeric_limits<Level>::max();
    for (auto& pixel : image.pixels) {
        if (pixel.a == 0 || pixel.a == kWhite) continue;
        for (int i = 0; i < 3; ++i) pixel[i] = Level(std::min((pixel[i] * kWhite + pixel.a / 2) / pixel.a, kWhite));
    }
}

// Signed samples are moved up by half their range.
template <typename Sample, typename Level>
Image<glm::vec<4, Level>> readTiffLevels(const TiffFile& file, const TiffLayout& layout) {
    const auto sign = Sample(layout.format == SAMPLEFORMAT_INT ? 1u << (layout.bits - 1) : 0);
    auto image = readTiffSamples<Sample>(file, layout, std::numeric_limits<Level>::max(), [&](Sample sample) {
        return Level((sample ^ sign) >> 8 * (sizeof(Sample) - sizeof(Level)));
    });
    if (layout.premultiplied) divideByAlpha(image);
    return image;
}

Image<vec4> readTiffFloats(const TiffFile& file, const TiffLayout& layout) {
    if (layout.bits == 16) return readTiffSamples<std::uint16_t>(file, layout, 1.0f, glm::unpackHalf1x16);
    if (layout.bits == 32) return readTiffSamples<float>(file, layout, 1.0f, [](float value) { return value; });
    if (layout.bits != 64) file.fail(fmt::format("its floats have {} bits; expected 16, 32 or 64", layout.bits));
    return readTiffSamples<double>(file, layout, 1.0f, [](double value) { return float(value); });
}

StoredImage readTiffLight(const TiffFile& file, const TiffLayout& layout) {
    const Image<vec4> values = readTiffFloats(file, layout);
    StoredImage image(ImageF(layout.size));
    if (layout.samples > layout.colorSamples()) image.alpha = Image<float>(layout.size);
    for (std::size_t at = 0; at < values.pixels.size(); ++at) {
        const vec4 value = values.pixels[at];
        image.hdr.pixels[at] = vec3(value) * (layout.premultiplied ? 1 : value.a);
        if (!image.alpha.empty()) image.alpha.pixels[at] = value.a;
    }
    return image;
}

// CIE 1976 L*a*b* under D50, as Photoshop writes it. libtiff's own conversion has another white and another curve.
vec3 srgbFromLab(vec3 lab) {
    const auto expand = [](float t) { return t > 6.0f / 29 ? t * t * t : 108.0f / 841 * (t - 4.0f / 29); };
    const float y = (lab.x + 16) / 116;
    const vec3 xyz(0.96422f * expand(y + lab.y / 500), expand(y), 0.82521f * expand(y - lab.z / 200));
    // With Bradford's adaptation to D65.
    const mat3 rgbFromXyz(3.1338561f, -0.9787684f, 0.0719453f, -1.6168667f, 1.9161415f, -0.2289914f, -0.4906146f,
                          0.0334540f, 1.4052427f);
    const vec3 linear = glm::clamp(rgbFromXyz * xyz, 0.0f, 1.0f);
    return {srgbFromLinear(linear.r), srgbFromLinear(linear.g), srgbFromLinear(linear.b)};
}

// a* and b* are signed, or in ICC's form have 128 added.
template <typename Level>
Image<glm::vec<4, Level>> readTiffLab(const TiffFile& file, const TiffLayout& layout) {
    constexpr Level kFull = std::numeric_limits<Level>::max();
    constexpr Level kHalf = kFull / 2 + 1;
    const bool isIcc = layout.photometric == PHOTOMETRIC_ICCLAB;
    const auto chroma = [&](Level level) { return (float(isIcc ? level : level ^ kHalf) - kHalf) * 128 / kHalf; };
    auto image = readTiffSamples<Level>(file, layout, kFull, [](Level level) { return level; });
    for (auto& pixel : image.pixels) {
        const vec3 srgb = srgbFromLab({100 * float(pixel.x) / kFull, chroma(pixel.y), chroma(pixel.z)});
        pixel = {glm::round(srgb * float(kFull)), pixel.w};
    }
    return image;
}

// Palettes, YCbCr, CMYK, and fewer than 8 bits.
Image8 readTiffAsRgba(const TiffFile& file, const TiffLayout& layout) {
    std::vector<std::uint32_t> words(layout.size.area());
    // Asking for the file's own orientation leaves the rows as they are stored.
    if (TIFFReadRGBAImageOriented(file.handle(), layout.size.width, layout.size.height, words.data(),
                                  layout.orientationTag, 1) == 0) {
        file.fail();
    }
    Image8 image(layout.size);
    std::ranges::transform(words, image.pixels.begin(), [](std::uint32_t word) {
        return Rgba8(TIFFGetR(word), TIFFGetG(word), TIFFGetB(word), TIFFGetA(word));
    });
    divideByAlpha(image);
    return image;
}

StoredImage readTiffPixels(const TiffFile& file, const TiffLayout& layout) {
    if (layout.isLab() && layout.bits == 8) return readTiffLab<std::uint8_t>(file, layout);
    if (layout.isLab() && layout.bits == 16) return storedLevels(readTiffLab<std::uint16_t>(file, layout));
    if (!layout.isGreyOrRgb()) return readTiffAsRgba(file, layout);
    if (layout.format == SAMPLEFORMAT_IEEEFP) return readTiffLight(file, layout);
    if (layout.bits == 8) return readTiffLevels<std::uint8_t, std::uint8_t>(file, layout);
    if (layout.bits == 16) return storedLevels(readTiffLevels<std::uint16_t, std::uint16_t>(file, layout));
    if (layout.bits == 32) return storedLevels(readTiffLevels<std::uint32_t, std::uint16_t>(file, layout));
    return readTiffAsRgba(file, layout);
}

}  // namespace

// Lab samples become sRGB as they are decoded, and floats are linear.
std::string tiffProfile(std::string_view bytes) {
    const TiffFile file(bytes, {});
    if (file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB) >= PHOTOMETRIC_CIELAB ||
        file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT) == SAMPLEFORMAT_IEEEFP)
        return {};
    std::uint32_t length = 0;
    const char* profile = nullptr;
    return TIFFGetField(file.handle(), TIFFTAG_ICCPROFILE, &length, &profile) != 0 ? std::string(profile, length) : "";
}

Size tiffSize(std::string_view bytes, const std::filesystem::path& name) {
    const TiffLayout layout{TiffFile(bytes, name)};
    return layout.orientation().upright(layout.size);
}

StoredImage decodeTiff(std::string_view bytes, const std::filesystem::path& name) {
    const TiffFile file(bytes, name);
    const TiffLayout layout(file);
    const Size chunk = layout.chunk;
    if (std::min(chunk.width, chunk.height) < 1 || std::max(chunk.width, chunk.height) > limits::kTextureSide ||
        chunk.area() * layout.samples * layout.bits / 8 > limits::kFileBytes) {
        file.fail(fmt::format("it is stored in pieces of {} x {} pixels with {} samples each", chunk.width,
                              chunk.height, layout.samples));
    }
    return upright(readTiffPixels(file, layout), layout.orientation());
}

}  // namespace raywalk::codecs
