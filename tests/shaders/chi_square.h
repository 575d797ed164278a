#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/math.h"

// Pearson's chi-square test, which holds a sampler to its own pdf.
namespace raywalk::test {

inline constexpr int kDraws = 20'000;

void checkChiSquare(const std::vector<double>& drawn, const std::vector<double>& expected);

using DirectionSampler = std::function<std::optional<vec3>(vec2, vec2)>;

// Over cells of the sphere. A sampler may lose samples, as many as its pdf falls short of 1.
void checkSampler(const DirectionSampler& sample, const std::function<float(vec3)>& pdf);

}  // namespace raywalk::test
