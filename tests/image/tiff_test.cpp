#include <tiffio.h>

#include <functional>

#include "core/files.h"
#include "image/image_file.h"
#include "support/catch.h"
#include "support/folders.h"
#include "support/messages.h"

namespace raywalk::test {
namespace {

struct TiffRecipe {
    Size size{20, 18};
    int samples = 3;
    int photometric = PHOTOMETRIC_RGB;
    int compression = COMPRESSION_NONE;
    int extraSample = -1;
    int orientation = ORIENTATION_TOPLEFT;
    bool tiled = false;
    bool inPlanes = false;
    const char* mode = "w";
};

void setTiffFields(TIFF* tiff, const TiffRecipe& recipe) {
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, recipe.size.width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, recipe.size.height);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, recipe.samples);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, recipe.photometric);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, recipe.compression);
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, recipe.orientation);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, recipe.inPlanes ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    const auto extra = std::uint16_t(recipe.extraSample);
    if (recipe.extraSample >= 0) TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &extra);
    TIFFSetField(tiff, recipe.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, 16);
    if (recipe.tiled) TIFFSetField(tiff, TIFFTAG_TILEWIDTH, 16);
}

template <typename Sample>
std::string tiffBytes(const TiffRecipe& recipe, const std::function<double(int x, int y, int sample)>& value) {
    const ScratchFolder folder;
    TIFF* const tiff = TIFFOpen((folder.path() / "a.tif").string().c_str(), recipe.mode);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, int(8 * sizeof(Sample)));
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, std::is_integral_v<Sample> ? SAMPLEFORMAT_UINT : SAMPLEFORMAT_IEEEFP);
    setTiffFields(tiff, recipe);
    const int width = recipe.tiled ? 16 : recipe.size.width;
    const int stride = recipe.inPlanes ? 1 : recipe.samples;
    const auto write = recipe.tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
    std::uint32_t chunk = 0;
    for (int plane = 0; plane < recipe.samples; plane += stride) {
        for (int top = 0; top < recipe.size.height; top += 16) {
            for (int left = 0; left < recipe.size.width; left += width) {
                std::vector<Sample> data(stride * width * (recipe.tiled ? 16 : std::min(16, recipe.size.height - top)));
                for (int i = 0; i < int(data.size()); ++i)
                    data[i] = Sample(value(left + i / stride % width, top + i / stride / width, plane + i % stride));
                write(tiff, chunk++, data.data(), tmsize_t(data.size() * sizeof(Sample)));
            }
        }
    }
    TIFFClose(tiff);
    return readFile(folder.path() / "a.tif");
}

template <typename Sample>
StoredImage throughTiff(const TiffRecipe& recipe, const std::function<double(int x, int y, int sample)>& value) {
    return decodeStoredImage(tiffBytes<Sample>(recipe, value), "a.tif");
}

double placeAsColor(int x, int y, int sample) {
    return sample == 0 ? x : sample == 1 ? y : 51;
}

TEST_CASE("TIFF: strips, tiles, planes, byte orders and compression give the same pixels") {
    Image8 expected({20, 18});
    for (int i = 0; i < 20 * 18; ++i) expected.pixels[i] = Rgba8(i % 20, i / 20, 51, 255);
    for (const TiffRecipe& recipe :
         {TiffRecipe{},
          {.compression = COMPRESSION_LZW, .tiled = true},
          {.compression = COMPRESSION_ADOBE_DEFLATE, .inPlanes = true, .mode = "wb"},
          {.compression = COMPRESSION_PACKBITS, .tiled = true, .inPlanes = true, .mode = "w8"}}) {
        CHECK(throughTiff<std::uint8_t>(recipe, placeAsColor).ldr == expected);
        const StoredImage deep =
            throughTiff<std::uint16_t>(recipe, [](int x, int y, int i) { return 256 * placeAsColor(x, y, i) + 7; });
        CHECK(deep.ldr == expected);
        CHECK(deep.lowBytes.at(19, 17) == Rgba8(7, 7, 7, 255));
        CHECK(throughTiff<float>(recipe, placeAsColor).hdr.at(19, 17) == vec3(19, 17, 51));
    }
}

TEST_CASE("TIFF: grey, alpha and ink") {
    const auto texel = [](const TiffRecipe& recipe) {
        return throughTiff<std::uint8_t>(recipe, placeAsColor).ldr.at(10, 5);
    };
    CHECK(texel({.samples = 1, .photometric = PHOTOMETRIC_MINISWHITE}) == Rgba8(245, 245, 245, 255));
    CHECK(texel({.samples = 2, .photometric = PHOTOMETRIC_MINISBLACK, .extraSample = EXTRASAMPLE_UNASSALPHA}) ==
          Rgba8(10, 10, 10, 5));
    CHECK(texel({.samples = 4, .extraSample = EXTRASAMPLE_UNASSALPHA}) == Rgba8(10, 5, 51, 51));
    CHECK(texel({.samples = 4, .extraSample = EXTRASAMPLE_ASSOCALPHA}) == Rgba8(50, 25, 255, 51));
    CHECK(texel({.samples = 4, .photometric = PHOTOMETRIC_SEPARATED}) == Rgba8(196, 200, 163, 255));
    const StoredImage light = throughTiff<double>({.samples = 4, .extraSample = EXTRASAMPLE_UNASSALPHA},
                                                  [](int, int, int sample) { return sample == 3 ? 0.25 : 8; });
    CHECK(light.hdr.at(0, 0) == vec3(2));
    CHECK(light.alpha.at(0, 0) == 0.25f);
}

TEST_CASE("TIFF: Lab is relative to D50") {
    const auto texel = [](int photometric, glm::ivec3 stored) {
        return throughTiff<std::uint8_t>({.photometric = photometric}, [&](int, int, int i) { return stored[i]; })
            .ldr.at(0, 0);
    };
    CHECK(texel(PHOTOMETRIC_CIELAB, {255, 0, 0}) == Rgba8(255));
    CHECK(texel(PHOTOMETRIC_ICCLAB, {128, 128, 128}) == Rgba8(119, 119, 119, 255));  // L* of 50.2 is 18.6 %.
    // sRGB's blue is 29.6, 68.3, -112.0.
    const glm::ivec3 blue = texel(PHOTOMETRIC_CIELAB, {75, 68, 256 - 112});
    CHECK((blue.r < 4 && blue.g < 4 && blue.b > 252));
}

TEST_CASE("TIFF: the first stored pixel goes to the corner that the orientation names") {
    const std::vector<ivec2> corners{{0, 0}, {19, 0}, {19, 17}, {0, 17}, {0, 0}, {17, 0}, {17, 19}, {0, 19}};
    for (int tag = 1; tag <= 8; ++tag) {
        const auto first = [](int x, int y, int sample) { return x + y + sample == 0 ? 255 : 0; };
        const Image8 rgb = throughTiff<std::uint8_t>({.orientation = tag}, first).ldr;
        const Image8 ink =
            throughTiff<std::uint8_t>({.samples = 4, .photometric = PHOTOMETRIC_SEPARATED, .orientation = tag}, first)
                .ldr;
        CHECK(rgb.size.width == (tag <= 4 ? 20 : 18));
        CHECK(rgb.at(corners[tag - 1].x, corners[tag - 1].y).r == 255);
        CHECK(ink.at(corners[tag - 1].x, corners[tag - 1].y).r == 0);
    }
}

TEST_CASE("TIFF: damage is refused, and never reaches the handlers that print") {
    std::string bytes = tiffBytes<std::uint8_t>({.compression = COMPRESSION_ADOBE_DEFLATE}, placeAsColor);
    static int printed = 0;
    const TIFFErrorHandler count = [](const char*, const char*, va_list) { ++printed; };
    const TIFFErrorHandler onError = TIFFSetErrorHandler(count);
    const TIFFErrorHandler onWarning = TIFFSetWarningHandler(count);
    const auto refusal = [](const std::string& file) {
        return refusalOf([&] { return decodeImage(file, "bad.tif"); });
    };
    CHECK(refusal(bytes.substr(0, 100)) == Holding{"bad.tif: is not a readable TIFF image"});
    CHECK(refusal(bytes.replace(8, 20, 20, 'x')) == Holding{"bad.tif: is not a readable TIFF image"});
    CHECK(printed == 0);
    TIFFSetErrorHandler(onError);
    TIFFSetWarningHandler(onWarning);
}

}  // namespace
}  // namespace raywalk::test
