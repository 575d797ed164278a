#include "engine/compare/comparison.h"

#include <cmath>

#include <fmt/core.h>
#include <json/value.h>

#include "core/printable.h"
#include "core/text.h"
#include "engine/output/json_text.h"

namespace raywalk {
namespace {

Json::Value noiseJson(const NoiseVerdict& noise) {
    Json::Value entry;
    entry["mean_error"] = noise.meanError;
    entry["outliers"] = Json::UInt64(noise.outlierPixels);
    Json::Value& bias = entry["bias"];
    if (!noise.bias) return entry;
    bias["levels"] = noise.bias->levels;
    bias["z"] = noise.bias->z;
    const Rect region = noise.bias->region;
    for (const int number : {region.x, region.y, region.width, region.height}) bias["region"].append(number);
    return entry;
}

}  // namespace

bool GivenLimits::allow(const JudgedDiff& diff) const {
    constexpr DiffLimits kDefaults;
    if (diff.psnr < minPsnr.value_or(kDefaults.minPsnr)) return false;
    bool meanHolds = diff.meanError <= maxMeanError.value_or(kDefaults.maxMeanError);
    bool outliersHold = diff.outlierFraction <= maxOutlierFraction.value_or(kDefaults.maxOutlierFraction);
    if (const auto& noise = diff.noise) {
        // A user who has set any limit has said what is close enough, so the test can only pardon.
        const bool anyGiven = maxMeanError || maxOutlierFraction || minPsnr || outlierLevels;
        if (!maxMeanError) meanHolds = (anyGiven && meanHolds) || (!noise->bias && !noise->hasTooMuchError);
        if (!maxOutlierFraction && !outlierLevels)
            outliersHold = (anyGiven && outliersHold) || !noise->hasTooManyOutliers;
    }
    return meanHolds && outliersHold;
}

std::string noiseText(const NoiseVerdict& noise) {
    if (const auto& bias = noise.bias) {
        return fmt::format("{:.2f} levels too {} in the {}x{} pixels at {},{} (z = {:.1f})", std::abs(bias->levels),
                           bias->levels > 0 ? "high" : "low", bias->region.width, bias->region.height, bias->region.x,
                           bias->region.y, bias->z);
    }
    if (noise.hasTooManyOutliers) return counted(noise.outlierPixels, "outlier") + " beyond the noise";
    if (noise.hasTooMuchError) return fmt::format("mean error {:.3f} beyond the noise", noise.meanError);
    return "within the noise";
}

std::string comparisonLine(const ImageComparison& comparison) {
    const JudgedDiff& diff = comparison.diff;
    const std::string name = printable(comparison.name);
    if (!comparison.error.empty()) return fmt::format("ERROR  {}: {}", name, printable(comparison.error));
    if (diff.worstError == 0 && comparison.passed) return fmt::format("ok     {}: identical", name);
    return fmt::format("{:<6} {}: mean error {:.3f}, PSNR {:.1f} dB, {} ({:.3f}%), worst {} at {},{}{}",
                       comparison.passed ? "ok" : "DIFFER", name, diff.meanError, diff.psnr,
                       counted(diff.outlierPixels, "outlier"), 100 * diff.outlierFraction, diff.worstError,
                       diff.worstPixel.x, diff.worstPixel.y, diff.noise ? "; " + noiseText(*diff.noise) : "");
}

std::string comparisonsJson(std::span<const ImageComparison> comparisons) {
    Json::Value list(Json::arrayValue);
    for (const ImageComparison& comparison : comparisons) {
        Json::Value& entry = list.append({});
        entry["name"] = comparison.name;
        entry["passed"] = comparison.passed;
        if (!comparison.error.empty()) {
            entry["error"] = comparison.error;
            continue;
        }
        const JudgedDiff& diff = comparison.diff;
        entry["noise"] = diff.noise ? noiseJson(*diff.noise) : Json::Value();
        entry["mean_error"] = diff.meanError;
        entry["psnr"] = std::isfinite(diff.psnr) ? Json::Value(diff.psnr) : Json::Value();
        entry["outliers"] = Json::UInt64(diff.outlierPixels);
        entry["outlier_share"] = diff.outlierFraction;
        entry["worst_error"] = diff.worstError;
        for (const int coordinate : {diff.worstPixel.x, diff.worstPixel.y}) entry["worst_pixel"].append(coordinate);
    }
    return jsonText(list);
}

}  // namespace raywalk
