#include "image/image_file.h"
#include "image/ktx2_file.h"
#include "support/catch.h"
#include "support/messages.h"

namespace raywalk::test {
namespace {

Image8 pixelsOf(const Ktx2File& file) {
    return decodeStoredImage(file.bytes(), "a.ktx2").ldr;
}

Image8 uastcPixels(int code, int bitsWithHints, const std::vector<std::pair<std::uint64_t, int>>& fields) {
    return pixelsOf({.level = uastcBlock(code, bitsWithHints, fields)});
}

const std::string kSolidBlock = uastcBlock(0x17, 5, {{10, 8}, {20, 8}, {30, 8}, {40, 8}});

TEST_CASE("KTX2: ETC1S blocks follow their predictions, history and runs") {
    const Image8 image = pixelsOf(etc1sFile(false));
    REQUIRE(image.size == Size{16, 7});
    const Rgba8 darkA(124, 157, 0, 255);
    const Rgba8 darkB(226, 136, 0, 255);
    const Rgba8 lightB(255, 194, 53, 255);
    std::vector<Rgba8> corners(8);
    for (int block = 0; block < 8; ++block) corners[block] = image.at(block % 4 * 4, block / 4 * 4);
    CHECK(corners == std::vector{darkA, lightB, darkB, darkB, darkA, darkA, darkB, lightB});
    CHECK(image.at(1, 6) == Rgba8(130, 163, 0, 255));
    CHECK(image.at(2, 6) == Rgba8(134, 167, 2, 255));
    CHECK(image.at(3, 6) == Rgba8(140, 173, 8, 255));
}

TEST_CASE("KTX2: a second ETC1S slice is alpha or green") {
    Ktx2File file = etc1sFile(true);
    CHECK(pixelsOf(file).at(15, 6) == Rgba8(255, 194, 53, 173));
    file.channelIds = {3, 4};
    CHECK(pixelsOf(file).at(0, 0) == Rgba8(124, 173, 0, 255));
}

TEST_CASE("KTX2: UASTC blends its endpoints, and an anchor's weight is a bit shorter") {
    // Mode 1: red rises from 0 to 255 and green falls, with weights of 21, 43, 64 and 0.
    const Image8 image = uastcPixels(0x35, 21, {{0xff00, 16}, {0x00ff, 16}, {0x4040, 16}, {1, 1}, {2, 2}, {3, 2}});
    CHECK(image.at(0, 0) == Rgba8(84, 171, 64, 255));
    CHECK(image.at(1, 0) == Rgba8(171, 84, 64, 255));
    CHECK(image.at(2, 0) == Rgba8(255, 0, 64, 255));
    CHECK(image.at(3, 3) == Rgba8(0, 255, 64, 255));
    // Mode 18: five bits are repeated to make eight.
    CHECK(uastcPixels(0x09, 19, {{0b10110, 5}}).at(0, 0) == Rgba8(0b10110101, 0, 0, 255));
}

// The levels are those of the specification's tables. Each block's weights are 0, so it shows the low endpoints.
TEST_CASE("KTX2: UASTC's trits and quints are unquantized") {
    CHECK(uastcPixels(0x01, 19, {{1 + 2 * 9 + 2 * 81, 8}, {0, 2}, {16, 12}, {63, 12}, {0, 12}}).at(0, 0) ==
          Rgba8(33, 129, 2, 255));
    CHECK(uastcPixels(0x02, 20, {{1 + 2 * 9, 8}, {2 * 3, 5}, {3, 8}, {8, 8}, {14, 8}, {1, 8}}).at(0, 0) ==
          Rgba8(234, 76, 113, 244));
    CHECK(uastcPixels(0x1b, 22, {{1 + 3 * 25, 7}, {2 * 5, 7}, {4, 10}, {31, 10}, {18, 10}}).at(0, 0) ==
          Rgba8(17, 131, 75, 255));
}

TEST_CASE("KTX2: UASTC's subsets follow their patterns") {
    // Mode 7, pattern 0: the second row is the second subset.
    const Image8 two = uastcPixels(0x07, 20, {{0, 5}, {4, 7}, {0, 7}, {2, 7}, {0, 7}, {2, 18}, {5, 18}});
    CHECK(two.at(0, 0) == Rgba8(58, 0, 0, 255));
    CHECK(two.at(3, 1) == Rgba8(177, 0, 0, 255));
    CHECK(two.at(0, 2) == two.at(0, 0));
    // Mode 3, pattern 4: the columns are of the subsets 1, 1, 2 and 0.
    const Image8 three = uastcPixels(0x03, 20, {{4, 4}, {2, 8}, {3, 8}, {0, 13}, {2, 12}, {3, 12}, {1, 12}});
    CHECK(three.at(3, 2).r == 116);
    CHECK(three.at(1, 2).r == 163);
    CHECK(three.at(2, 2).r == 255);
}

TEST_CASE("KTX2: UASTC's second plane weighs one channel") {
    // Mode 13, with blue apart; and mode 17, luminance with alpha apart.
    const Image8 color = uastcPixels(0x1f, 28, {{2, 2}, {0xff00'ff00'ff00'ff00, 64}, {0b10, 2}, {0b01, 2}});
    CHECK(color.at(1, 0) == Rgba8(0, 0, 255, 0));
    CHECK(color.at(2, 0) == Rgba8(255, 255, 0, 255));
    const Image8 grey = uastcPixels(0x25, 29, {{10, 8}, {20, 8}, {30, 8}, {40, 8}, {0, 2}, {3, 2}, {0, 2}});
    CHECK(grey.at(1, 0) == Rgba8(20, 20, 20, 30));
}

TEST_CASE("KTX2: a UASTC block that is not valid is magenta") {
    CHECK(uastcPixels(0x45, 7, {}).at(1, 1) == Rgba8(255, 0, 255, 255));
    CHECK(uastcPixels(0x1d, 20, {{30, 5}}).at(1, 1) == Rgba8(255, 0, 255, 255));
}

TEST_CASE("KTX2: channel layouts, swizzles and Zstandard") {
    const auto texel = [](int channelId) {
        const Ktx2File file{.size = {5, 3}, .channelIds = {channelId}, .level = std::string(16, '\0') + kSolidBlock};
        CHECK(pixelsOf(file) == pixelsOf(file.withZstandard()));
        return pixelsOf(file).at(4, 2);
    };
    CHECK(texel(0) == Rgba8(10, 20, 30, 255));
    CHECK(texel(3) == Rgba8(10, 20, 30, 40));
    CHECK(texel(4) == Rgba8(10, 10, 10, 255));
    CHECK(texel(5) == Rgba8(10, 40, 0, 255));
    CHECK(texel(6) == Rgba8(10, 20, 0, 255));
    CHECK(pixelsOf({.key = "KTXswizzle", .value = "a0r1", .level = kSolidBlock}).at(0, 0) == Rgba8(40, 0, 10, 255));
}

TEST_CASE("KTX2: plain bytes, in any orientation") {
    CHECK(pixelsOf({.size = {1, 1}, .vkFormat = 50, .level = "abcd"}).at(0, 0) == Rgba8('c', 'b', 'a', 'd'));
    CHECK(pixelsOf({.size = {1, 2}, .vkFormat = 23, .level = "abcdef"}).at(0, 1) == Rgba8('d', 'e', 'f', 255));
    const Ktx2File upward{.size = {2, 2}, .vkFormat = 9, .key = "KTXorientation", .value = "ru", .level = "abcd"};
    CHECK(pixelsOf(upward.withZstandard()).at(0, 0) == Rgba8('c', 'c', 'c', 255));
}

TEST_CASE("KTX2: what cannot be read is refused with its cause") {
    const auto refusal = [](const Ktx2File& file) { return refusalOf([&] { return pixelsOf(file); }); };
    CHECK(refusal({.faces = 6}) == Holding{"a.ktx2: is not a readable KTX2 image: it is a cube map"});
    CHECK(refusal({.vkFormat = 145}) == Holding{"VkFormat 145"});
    CHECK(refusal({.size = {20'000, 4}}) == Holding{"20000 x 4"});
    CHECK(refusal(Ktx2File{.size = {16'000, 16'000}, .level = kSolidBlock}.withZstandard()) == Holding{"do not match"});
    CHECK(refusal({.supercompression = 2, .level = kSolidBlock}) == Holding{"Zstandard data is damaged"});
    Ktx2File tall = etc1sFile(false);
    tall.size.height = 16'000;
    CHECK(refusal(tall) == Holding{"ends too soon"});
    const std::string whole = etc1sFile(true).bytes();
    for (std::size_t length = 0; length < whole.size(); ++length)
        REQUIRE(refusalOf([&] { return decodeImage(whole.substr(0, length), "cut"); }) == Holding{"cut: "});
}

}  // namespace
}  // namespace raywalk::test
