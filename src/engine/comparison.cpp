#include "engine/comparison.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <json/value.h>

#include "core/printable.h"
#include "core/text.h"
#include "engine/json_text.h"

namespace raywalk {
namespace {

constexpr std::string_view kReportHead = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>raywalk diff</title>
<style>
:root { color-scheme: light dark; font-family: system-ui, sans-serif; }
body { max-width: 100rem; margin: 1rem auto; padding: 0 1rem; }
details { margin: 0.5rem 0; padding: 0.4rem 0.8rem; border-left: 0.4rem solid #d33; }
details.passed { border-color: #2a5; }
summary { cursor: pointer; overflow-wrap: anywhere; }
div { display: flex; gap: 0.5rem; margin-top: 0.5rem; }
figure { flex: 1; margin: 0; overflow-wrap: anywhere; }
img { width: 100%; image-rendering: pixelated; }
</style>
)";

std::string htmlText(std::string_view text) {
    std::string escaped;
    for (const char character : printable(text)) {
        const bool special = std::string_view("<>&\"'").find(character) != std::string_view::npos;
        escaped += special ? fmt::format("&#{};", int(character)) : std::string(1, character);
    }
    return escaped;
}

std::string base64(std::string_view bytes) {
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        const std::string_view group = bytes.substr(at, 3);
        unsigned bits = 0;
        for (std::size_t byte = 0; byte < group.size(); ++byte) bits |= (group[byte] & 255u) << (16 - 8 * byte);
        for (std::size_t digit = 0; digit < 4; ++digit) {
            text += digit <= group.size() ? kDigits[bits >> (18 - 6 * digit) & 63] : '=';
        }
    }
    return text;
}

std::string comparisonHtml(const ImageComparison& comparison) {
    std::string html =
        fmt::format("<details {}><summary>{}</summary><div>\n", comparison.passed ? "class=\"passed\"" : "open",
                    htmlText(comparisonLine(comparison)));
    for (std::size_t index = 0; index < comparison.pngs.size() && comparison.error.empty(); ++index) {
        html +=
            fmt::format("<figure><img alt=\"\" src=\"data:image/png;base64,{}\"><figcaption>{}</figcaption></figure>\n",
                        base64(comparison.pngs[index]), htmlText(index < 2 ? comparison.labels[index] : "difference"));
    }
    return html + "</div></details>\n";
}

}  // namespace

std::string comparisonLine(const ImageComparison& comparison) {
    const ImageDiff& diff = comparison.diff;
    const std::string name = printable(comparison.name);
    if (!comparison.error.empty()) return fmt::format("ERROR  {}: {}", name, printable(comparison.error));
    if (diff.worstError == 0) return fmt::format("ok     {}: identical", name);
    return fmt::format("{:<6} {}: mean error {:.3f}, PSNR {:.1f} dB, {} ({:.3f}%), worst {} at {},{}",
                       comparison.passed ? "ok" : "DIFFER", name, diff.meanError, diff.psnr,
                       counted(diff.outlierPixels, "outlier"), 100 * diff.outlierShare, diff.worstError,
                       diff.worstPixel.x, diff.worstPixel.y);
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
        const ImageDiff& diff = comparison.diff;
        entry["mean_error"] = diff.meanError;
        entry["psnr"] = std::isfinite(diff.psnr) ? Json::Value(diff.psnr) : Json::Value();
        entry["outliers"] = Json::UInt64(diff.outlierPixels);
        entry["outlier_share"] = diff.outlierShare;
        entry["worst_error"] = diff.worstError;
        for (const int coordinate : {diff.worstPixel.x, diff.worstPixel.y}) entry["worst_pixel"].append(coordinate);
    }
    return jsonText(list);
}

std::string comparisonsHtml(std::span<const ImageComparison> comparisons) {
    std::string html = fmt::format("{}<h1>{} of {} pass</h1>\n", kReportHead,
                                   std::ranges::count(comparisons, true, &ImageComparison::passed), comparisons.size());
    for (const bool passed : {false, true}) {
        for (const ImageComparison& comparison : comparisons) {
            if (comparison.passed == passed) html += comparisonHtml(comparison);
        }
    }
    return html + "</html>\n";
}

}  // namespace raywalk
