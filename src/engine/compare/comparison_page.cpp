// The HTML report of diff.
#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "core/platform_paths.h"
#include "core/printable.h"
#include "engine/compare/comparison.h"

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

// The length of the folders with which an absolute path at the start of the text begins. A folder's name may hold
// spaces, so the disk is asked how far it goes.
std::size_t foldersLength(std::string_view text) {
    std::size_t length = 0;
    for (std::size_t slash = text.find_first_of(kSlashes); slash != text.npos;
         slash = text.find_first_of(kSlashes, slash + 1)) {
        std::error_code fault;
        const bool isOneWord = text.substr(length, slash - length).find_first_of(" \"") == text.npos;
        if (!isOneWord && !std::filesystem::is_directory(usableName({}, text.substr(0, slash)), fault)) break;
        length = slash + 1;
    }
    return length;
}

// Reports are passed around. An absolute path keeps what lies below the current folder, or else only its file's name.
std::string withoutAbsolutePaths(std::string_view text) {
    std::error_code fault;
    const std::string here = (std::filesystem::current_path(fault) / "").string();
    std::string kept;
    for (bool startsWord = true; !text.empty();) {
        const std::size_t slash =
            kSystem == System::Windows && text.substr(1).starts_with(':') ? 2 : 0;  // After a drive.
        if (startsWord && slash < text.size() && kSlashes.find(text[slash]) != kSlashes.npos) {
            text.remove_prefix(text.starts_with(here) && !fault ? here.size() : foldersLength(text));
            continue;
        }
        startsWord = std::string_view(" \"'(=\n").find(text.front()) != text.npos;
        kept += text.front();
        text.remove_prefix(1);
    }
    return kept;
}

std::string htmlText(std::string_view text) {
    std::string escaped;
    for (const char character : printable(withoutAbsolutePaths(text))) {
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
        for (std::size_t byte = 0; byte < 3; ++byte) bits = bits << 8 | (byte < group.size() ? group[byte] & 255u : 0);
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
