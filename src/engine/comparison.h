#pragma once

#include <array>
#include <string>

#include "image/compare.h"

namespace raywalk {

// What two pictures must meet to pass.
struct DiffLimits {
    double maxMeanError = 1;  // Out of 255.
    double maxOutlierShare = 0.005;
    double minPsnr = 0;
    CompareOptions compare;

    [[nodiscard]] bool allow(const ImageDiff& diff) const {
        return diff.meanError <= maxMeanError && diff.outlierShare <= maxOutlierShare && diff.psnr >= minPsnr;
    }
};

struct ImageComparison {
    std::string name;
    std::array<std::string, 2> labels;  // Of the two pictures.
    ImageDiff diff;
    bool passed = false;
    std::string error;                // If not empty, why nothing was compared.
    std::array<std::string, 3> pngs;  // Both pictures and the heat map, for the HTML report.
};

[[nodiscard]] std::string comparisonLine(const ImageComparison& comparison);
[[nodiscard]] std::string comparisonsJson(std::span<const ImageComparison> comparisons);
// One page that needs no other file.
[[nodiscard]] std::string comparisonsHtml(std::span<const ImageComparison> comparisons);

}  // namespace raywalk
