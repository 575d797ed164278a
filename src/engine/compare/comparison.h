#pragma once

#include <array>
#include <string>

#include "engine/compare/noise_verdict.h"
#include "image/compare.h"

namespace raywalk {

// What two pictures without noise must meet to pass.
struct DiffLimits {
    double maxMeanError = 1;  // Out of 255.
    double maxOutlierFraction = 0.005;
    double minPsnr = 0;
    CompareOptions compare;

    [[nodiscard]] bool allow(const ImageDiff& diff) const {
        return diff.meanError <= maxMeanError && diff.outlierFraction <= maxOutlierFraction && diff.psnr >= minPsnr;
    }
};

struct JudgedDiff : ImageDiff {
    std::optional<NoiseVerdict> noise{};  // Only of noisy pictures.
};

// The user's limits, which hold for the plain figures. Where none is given, a noisy picture has the test against noise,
// and any other has DiffLimits' default.
struct GivenLimits {
    std::optional<double> maxMeanError;
    std::optional<double> maxOutlierFraction;
    std::optional<double> minPsnr;
    std::optional<int> outlierLevels;

    [[nodiscard]] CompareOptions compareOptions() const {
        return {outlierLevels.value_or(CompareOptions().outlierLevels)};
    }
    [[nodiscard]] bool allow(const JudgedDiff& diff) const;
};

struct ImageComparison {
    std::string name;
    std::array<std::string, 2> labels;  // Of the two pictures.
    JudgedDiff diff;
    bool passed = false;
    std::string error;                // If not empty, why nothing was compared.
    std::array<std::string, 3> pngs;  // Both pictures and the heat map, for the HTML report.
};

[[nodiscard]] std::string noiseText(const NoiseVerdict& noise);
[[nodiscard]] std::string comparisonLine(const ImageComparison& comparison);
[[nodiscard]] std::string comparisonsJson(std::span<const ImageComparison> comparisons);
// One page that needs no other file, and holds no absolute path.
[[nodiscard]] std::string comparisonsHtml(std::span<const ImageComparison> comparisons);

}  // namespace raywalk
