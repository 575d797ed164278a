#include <set>

#include "pack/kernel/kernel.h"
#include "shaders/chi_square.h"
#include "support/catch.h"

namespace raywalk::test {

TEST_CASE("a pixel's first 64 samples fill every grid of 64 cells") {
    for (const std::uint32_t dimension : {shader::kDimPixel, shader::kDimDirection}) {
        for (int columns = 1; columns <= 64; columns *= 2) {
            std::set<std::pair<int, int>> cells;
            for (std::uint32_t sample = 0; sample < 64; ++sample) {
                const vec2 place = shader::get2D(shader::samplerFor(7, {3, 9}, sample), 5, dimension);
                cells.emplace(int(place.x * float(columns)), int(place.y * 64 / float(columns)));
            }
            CHECK(cells.size() == 64);
        }
    }
}

TEST_CASE("random numbers of different dimensions, rays and pixels are independent") {
    using Other = std::function<float(uvec2, std::uint32_t)>;
    const auto number = [](uvec2 pixel, std::uint32_t sample, std::uint32_t ray, std::uint32_t dimension) {
        return shader::get2D(shader::samplerFor(0, pixel, sample), ray, dimension).x;
    };
    const Other others[] = {
        [&](uvec2 pixel, std::uint32_t sample) { return number(pixel, sample, 0, 2); },
        [&](uvec2 pixel, std::uint32_t sample) { return number(pixel, sample, shader::childId(0, 0), 1); },
        [&](uvec2 pixel, std::uint32_t sample) { return number(pixel + uvec2(0, 1), sample, 0, 1); },
    };
    for (const Other& other : others) {
        std::vector<double> drawn(100);
        for (std::uint32_t draw = 0; draw < kDraws; ++draw) {
            const uvec2 pixel(draw, 0);
            ++drawn[10 * int(10 * number(pixel, draw % 16, 0, 1)) + int(10 * other(pixel, draw % 16))];
        }
        checkChiSquare(drawn, std::vector<double>(100, kDraws / 100.0));
    }
}

}  // namespace raywalk::test
