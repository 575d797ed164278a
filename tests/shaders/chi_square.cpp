#include "shaders/chi_square.h"

#include <algorithm>
#include <random>

#include "pack/kernel/kernel.h"
#include "support/catch.h"

namespace raywalk::test {

// Cells that expect few draws are pooled. The limit is five deviations up, by Wilson and Hilferty's cube root.
void checkChiSquare(const std::vector<double>& drawn, const std::vector<double>& expected) {
    constexpr double kMinExpected = 10;
    double statistic = 0;
    double freedom = 0;
    double pooledDrawn = 0;
    double pooledExpected = 0;
    for (std::size_t cell = 0; cell < drawn.size(); ++cell) {
        if (expected[cell] < kMinExpected) {
            pooledDrawn += drawn[cell];
            pooledExpected += expected[cell];
        } else {
            statistic += std::pow(drawn[cell] - expected[cell], 2) / expected[cell];
            ++freedom;
        }
    }
    statistic += std::pow(pooledDrawn - pooledExpected, 2) / std::max(pooledExpected, kMinExpected);
    REQUIRE(freedom >= 8);
    const double variance = 2 / (9 * freedom);
    CHECK(statistic < freedom * std::pow(1 - variance + 5 * std::sqrt(variance), 3));
}

void checkSampler(const DirectionSampler& sample, const std::function<float(vec3)>& pdf) {
    constexpr int kBands = 12;
    constexpr int kSectors = 16;
    constexpr int kSteps = 12;
    std::vector<double> drawn(kBands * kSectors);
    std::vector<double> expected(drawn.size());
    for (int row = 0; row < kBands * kSteps; ++row) {
        // Even steps of angle, which resolve lobes at the poles.
        const double polar = kPi * (row + 0.5) / (kBands * kSteps);
        const double area = std::sin(polar) * 2 * kPi * kPi / (kBands * kSectors * kSteps * kSteps);
        for (int column = 0; column < kSectors * kSteps; ++column) {
            const double azimuth = 2 * kPi * (column + 0.5) / (kSectors * kSteps);
            const vec3 direction(std::sin(polar) * std::cos(azimuth), std::sin(polar) * std::sin(azimuth),
                                 std::cos(polar));
            expected[row / kSteps * kSectors + column / kSteps] += kDraws * area * pdf(direction);
        }
    }
    std::mt19937 bits(1);
    const auto pair = [&] { return vec2{shader::fractionOf(bits()), shader::fractionOf(bits())}; };
    for (int draw = 0; draw < kDraws; ++draw) {
        const vec2 first = pair();
        const auto direction = sample(first, pair());
        if (!direction) continue;
        const int band = int(std::acos(std::clamp(direction->z, -1.0f, 1.0f)) / kPi * kBands);
        const int sector = int(glm::fract(std::atan2(direction->y, direction->x) / (2 * kPi)) * kSectors);
        ++drawn[std::min(band, kBands - 1) * kSectors + std::min(sector, kSectors - 1)];
    }
    checkChiSquare(drawn, expected);
}

}  // namespace raywalk::test
