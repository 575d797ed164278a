#pragma once

#include <array>
#include <string>

#include "image/compare.h"

namespace raywalk {

struct Comparison {
    std::string name;
    std::array<std::string, 2> labels;  // Of the two pictures.
    ImageDiff diff;
    bool passed = false;
    std::string error;                // If not empty, why nothing was compared.
    int errorStatus = 0;              // The exit status that goes with it.
    std::array<std::string, 3> pngs;  // Both pictures and the heat map, for the HTML report.
};

[[nodiscard]] std::string comparisonLine(const Comparison& comparison);
[[nodiscard]] std::string comparisonsJson(std::span<const Comparison> comparisons);
// One page that needs no other file.
[[nodiscard]] std::string comparisonsHtml(std::span<const Comparison> comparisons);

}  // namespace raywalk
