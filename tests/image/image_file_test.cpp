#include "image/image_file.h"

#include <png.h>
#include <webp/encode.h>

#include "image/compare.h"
#include "support/catch.h"
#include "support/folders.h"
#include "support/messages.h"

namespace raywalk::test {
namespace {

using namespace std::string_literals;

Image8 colorRamp() {
    Image8 image({31, 17});
    for (int y = 0; y < 17; ++y) {
        for (int x = 0; x < 31; ++x) image.at(x, y) = Rgba8(8 * x, 15 * y, 100, 255);
    }
    return image;
}

Image8 decodedLdr(std::string_view bytes) {
    return std::get<Image8>(decodeImage(bytes, "a.ppm"));
}

std::string imageRefusal(std::string_view bytes) {
    return refusalOf([&] { return decodeImage(bytes, "bad.img"); });
}

TEST_CASE("PNG and PPM keep every level, and JPEG nearly") {
    const ScratchFolder folder;
    const Image8 ramp = colorRamp();
    for (const char* name : {"a.png", "b.PPM"}) {
        writeImage(folder.path() / name, ramp);
        CHECK(std::get<Image8>(readImage(folder.path() / name)) == ramp);
    }
    CHECK(compare(decodedLdr(encodeImage(ramp, ImageFormat::Jpeg)), ramp).meanError < 1.5);
    CHECK(refusalOf([&] { writeImage(folder.path() / "a.tiff", ramp); }) == Holding{"expected .png"});
}

TEST_CASE("EXR keeps light exactly, and HDR to its eight bits") {
    ImageF light({3, 2}, vec3(0.5f, 0.25f, 1));
    light.at(2, 1) = {100'000, 70'000, 123'456};
    CHECK(std::get<ImageF>(decodeImage(encodeImage(light, ImageFormat::Exr), "a")) == light);
    const ImageF radiance = std::get<ImageF>(decodeImage(encodeImage(light, ImageFormat::Hdr), "a"));
    CHECK(radiance.at(0, 0) == light.at(0, 0));
    CHECK(radiance.at(2, 1).z == Approx(123'456).epsilon(1.0 / 128));
}

TEST_CASE("EXR layers get their own channels and leave the picture alone") {
    const ImageF light({2, 2}, vec3(1, 2, 3));
    const Image<float> zeros({2, 2});
    const std::string bytes =
        encodeImage(light, ImageFormat::Exr, {{{"albedo.R", zeros}, {"normal.Z", zeros}, {"depth.Z", zeros}}});
    for (const char* channel : {"albedo.R", "normal.Z", "depth.Z"}) CHECK(bytes.find(channel) != std::string::npos);
    CHECK(std::get<ImageF>(decodeImage(bytes, "a")) == light);
}

TEST_CASE("light that is not finite does not leave an EXR file") {
    const ImageF light({1, 1}, vec3(kInfinity, std::numeric_limits<float>::quiet_NaN(), 1));
    CHECK(std::get<ImageF>(decodeImage(encodeImage(light, ImageFormat::Exr), "a")).at(0, 0) == vec3(65'504, 0, 1));
}

TEST_CASE("PPM is read however it was saved") {
    Image8 expected({2, 1});
    expected.pixels = {{255, 0, 51, 255}, {0, 255, 0, 255}};
    CHECK(decodedLdr("P3 2 1 255 255 0 51 0 255 0") == expected);
    CHECK(decodedLdr("\xEF\xBB\xBFP3\r\n# note\r\n2\t1\r\n\r\n5 # most\r\n5 0 1\r\n0 5 0\r\n") == expected);
    CHECK(decodedLdr("P6\r\n2 1\r\n255\r\n\xFF\0\x33\0\xFF\0"s) == expected);
    CHECK(decodedLdr("P6 2 1 65535\n\xFF\xFF\0\0\x33\x33\0\0\xFF\xFF\0\0"s) == expected);
    CHECK(decodedLdr("P5 1 1 255\n\n").at(0, 0) == Rgba8(10, 10, 10, 255));
}

TEST_CASE("16-bit PNG and PGM keep their low bytes, unless 8 bits hold them") {
    const auto throughPng = [](std::uint16_t level) {
        png_image png{.version = PNG_IMAGE_VERSION, .width = 1, .height = 1, .format = PNG_FORMAT_LINEAR_Y};
        std::string bytes(200, '\0');
        png_alloc_size_t length = bytes.size();
        REQUIRE(png_image_write_to_memory(&png, bytes.data(), &length, 0, &level, 0, nullptr) != 0);
        return decodeStoredImage(bytes, "a.png");
    };
    for (const StoredImage& image : {throughPng(0x1234), decodeStoredImage("P2 1 1 65535 4660", "a.pgm")}) {
        CHECK(image.ldr == Image8({1, 1}, {0x12, 0x12, 0x12, 255}));
        CHECK(image.lowBytes == Image8({1, 1}, {0x34, 0x34, 0x34, 255}));
    }
    CHECK(throughPng(0x1212).lowBytes.empty());
}

TEST_CASE("lossless WebP keeps every level and its alpha") {
    Image8 ramp = colorRamp();
    ramp.at(3, 2).a = 77;
    std::uint8_t* encoded = nullptr;
    const std::size_t length = WebPEncodeLosslessRGBA(&ramp.pixels[0].r, 31, 17, 4 * 31, &encoded);
    const std::string bytes(encoded, encoded + length);
    WebPFree(encoded);
    CHECK(decodedLdr(bytes) == ramp);
    CHECK(imageRefusal(bytes.substr(0, length / 2)) == Holding{"bad.img: is a damaged"});
}

TEST_CASE("a Radiance file's rows may be runs or plain, and a run must fit its row") {
    using namespace std::string_literals;
    const std::string start = "#?RADIANCE\n\n-Y 2 +X 8\n\2\2\0\x08"s;
    std::string rows =
        "\x85\1\3\2\3\4"
        "\x88\0"
        "\x88\x10"
        "\x88\x89"s;
    for (int x = 0; x < 8; ++x) rows += "\x80\0\0\x81"s;
    const ImageF image = decodeStoredImage(start + rows, "a.hdr").hdr;
    CHECK(image.at(4, 0) == vec3(2, 0, 32));
    CHECK(image.at(7, 0) == vec3(8, 0, 32));
    CHECK(image.at(7, 1) == vec3(1, 0, 0));
    CHECK_THROWS_AS(decodeStoredImage(start + "\x89" + rows.substr(1), "a.hdr"), InputError);
    CHECK_THROWS_AS(decodeStoredImage(start + rows.substr(0, rows.size() - 1), "a.hdr"), InputError);
}

TEST_CASE("a Radiance file may run any way, and its exposure is undone") {
    const auto reds = [](const std::string& header) {
        std::string bytes = "#?RADIANCE\n" + header + "\n";
        for (char red = 1; red <= 6; ++red) bytes += {red, 0, 0, char(136)};
        std::vector<float> values;
        const ImageF image = decodeStoredImage(bytes, "a.hdr").hdr;
        values.reserve(6);
        for (const vec3 pixel : image.pixels) values.push_back(pixel.r);
        return values;
    };
    CHECK(reds("\n-Y 2 +X 3") == std::vector<float>{1, 2, 3, 4, 5, 6});
    CHECK(reds("\r\n+Y 2 +X 3\r") == std::vector<float>{4, 5, 6, 1, 2, 3});
    CHECK(reds("\n-Y 2 -X 3") == std::vector<float>{3, 2, 1, 6, 5, 4});
    CHECK(reds("\n+X 2 +Y 3") == std::vector<float>{3, 6, 2, 5, 1, 4});
    CHECK(reds("EXPOSURE=  2\nEXPOSURE=0\nEXPOSURE=2e0\n\n-Y 2 +X 3").at(0) == 0.25f);
    CHECK(imageRefusal("#?RADIANCE\n\n-Y 2 +Y 3\n") == Holding{"expected a size"});
}

TEST_CASE("damaged images are refused with their cause") {
    CHECK(imageRefusal("") == Holding{"bad.img: is not a readable image"});
    CHECK(imageRefusal("P3\n1 1\n255\n1 two 3\n") == Holding{"bad.img:4: expected a level"});
    CHECK(imageRefusal("P6 4 4 255\nabc") == Holding{"ends before its 4 x 4 pixels"});
    CHECK(imageRefusal("P3 1 1 0 0 0 0") == Holding{"maximum level is 0"});
    for (const ImageFormat format : {ImageFormat::Png, ImageFormat::Exr}) {
        const std::string whole = encodeImage(colorRamp(), format);
        CHECK(imageRefusal(whole.substr(0, whole.size() - 40)) == Holding{"bad.img: is "});
    }
}

TEST_CASE("an image that was cut short is refused, wherever the cut is") {
    const std::string tga = "\0\0\2\0\0\0\0\0\0\0\0\0\x10\0\x10\0\x18\0"s + std::string(16 * 16 * 3, 'x');
    CHECK(decodedLdr(tga).at(15, 15) == Rgba8('x', 'x', 'x', 255));
    ImageF light({16, 4});
    for (std::size_t pixel = 0; pixel < light.pixels.size(); ++pixel) light.pixels[pixel] = vec3(float(pixel));
    for (const std::string& whole :
         {tga, encodeImage(light, ImageFormat::Hdr), encodeImage(light, ImageFormat::Jpeg)}) {
        for (std::size_t length = 0; length < whole.size() * 9 / 10; ++length) {
            REQUIRE(imageRefusal(whole.substr(0, length)) == Holding{"bad.img: "});
        }
    }
}

TEST_CASE("a header that lies is refused before any pixel is made") {
    CHECK(imageRefusal("P6 2000000 2000000 255\n") == Holding{"2000000 x 2000000"});
    CHECK(imageRefusal("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 16000 +X 16000\nabcd") == Holding{"cannot hold"});
    std::string png = encodeImage(colorRamp(), ImageFormat::Png);
    png[18] = png[22] = 0x3E;  // The third bytes of the width and the height.
    CHECK(imageRefusal(png) == Holding{"cannot hold"});
    std::string jpeg = encodeImage(colorRamp(), ImageFormat::Jpeg);
    const std::size_t frame = jpeg.find("\xFF\xC0");
    jpeg[frame + 5] = jpeg[frame + 7] = 0x3E;
    CHECK(imageRefusal(jpeg) == Holding{"cannot hold"});
}

TEST_CASE("the sRGB curve goes both ways") {
    CHECK(ldrFromHdr(ImageF({1, 1}, vec3(0.5f, -1, 7))).at(0, 0) == Rgba8(188, 0, 255, 255));
    CHECK(ldrFromHdr(hdrFromLdr(colorRamp())) == colorRamp());
}

}  // namespace
}  // namespace raywalk::test
