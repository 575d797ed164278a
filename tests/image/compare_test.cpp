#include "image/compare.h"

#include <array>
#include <cmath>

#include "support/catch.h"
#include "support/messages.h"

namespace raywalk::test {
namespace {

TEST_CASE("the figures of a comparison are those worked out by hand") {
    const Image8 grey({4, 2}, {100, 100, 100, 255});
    Image8 other = grey;
    other.at(3, 1).g = 130;
    other.at(0, 0).r = 94;
    const ImageDiff diff = compare(grey, other);
    CHECK(diff.meanError == Approx(36.0 / 24));
    CHECK(diff.psnr == Approx(10 * std::log10(255.0 * 255 / (936.0 / 24))));
    CHECK(diff.outlierPixels == 1);
    CHECK(diff.outlierFraction == 0.125);
    CHECK(diff.worstError == 30);
    CHECK(diff.worstPixel == ivec2(3, 1));
    CHECK(compare(grey, other, {.outlierLevels = 5}).outlierPixels == 2);
    CHECK(std::isinf(compare(grey, grey).psnr));
    CHECK(refusalOf([&] { return compare(grey, Image8({2, 4})); }) == Holding{"4 x 2 and 2 x 4"});
}

TEST_CASE("a heat map runs from black to white") {
    const Image8 black({2, 1}, {0, 0, 0, 255});
    Image8 other = black;
    other.at(1, 0).b = 64;
    CHECK(heatMap(black, other).pixels == std::vector<Rgba8>{{0, 0, 0, 255}, Rgba8(255)});
}

TEST_CASE("pictures are joined side by side") {
    const std::array images{Image8({1, 2}, Rgba8(200)), Image8({2, 1}, Rgba8(100))};
    const Image8 joined = sideBySide(images);
    REQUIRE(joined.size == Size{3, 2});
    CHECK(joined.at(2, 0).r == 100);
    CHECK(joined.at(2, 1).r == 0);
}

TEST_CASE("alpha is compared, and colours only as far as they show") {
    const Image8 clear({1, 1}, {0, 0, 0, 0});
    const Image8 black({1, 1}, {0, 0, 0, 255});
    CHECK(compare(clear, black).meanError == 255);
    CHECK(heatMap(clear, black).at(0, 0) == Rgba8(255));
    CHECK(compare(clear, Image8({1, 1}, {255, 0, 0, 0})).worstError == 0);
    CHECK(compare(Image8({1, 1}, {100, 0, 0, 51}), Image8({1, 1}, {0, 0, 0, 51})).worstError == 20);
    CHECK(compare(Image<vec4>({1, 1}, vec4(0)), Image<vec4>({1, 1}, {0, 0, 0, 0.2f})).worstError == 51);
    CHECK(overCheckerboard(clear).at(0, 0) == Rgba8(204, 204, 204, 255));
    CHECK(overCheckerboard(black) == black);
}

}  // namespace
}  // namespace raywalk::test
