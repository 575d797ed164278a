#include "core/text.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include <fmt/core.h>
#include <cctype>

namespace raywalk {

std::string_view nearestWord(std::string_view word, std::span<const std::string_view> known) {
    constexpr std::size_t kLongestWord = 64;
    const std::string wanted = lowerCase(word.substr(0, kLongestWord));
    const auto edits = [&](std::string_view candidate) {
        std::vector<std::size_t> row(wanted.size() + 1);
        std::iota(row.begin(), row.end(), 0);
        for (const char letter : candidate.substr(0, kLongestWord)) {
            std::size_t diagonal = row[0]++;
            for (std::size_t column = 1; column < row.size(); ++column) {
                const std::size_t replaced = diagonal + (wanted[column - 1] == letter ? 0 : 1);
                diagonal = row[column];
                row[column] = std::min({replaced, row[column] + 1, row[column - 1] + 1});
            }
        }
        return row.back();
    };
    return std::ranges::min(known, {}, edits);
}

std::string shellWord(std::string_view text, System system) {
    const std::string_view plainMarks = system == System::Windows ? "_-+=./:\\" : "_-+=./,:@";
    const auto isPlain = [&](unsigned char letter) {
        return (letter < 128 && std::isalnum(letter) != 0) || plainMarks.find(char(letter)) != std::string_view::npos;
    };
    if (!text.empty() && std::ranges::all_of(text, isPlain)) return std::string(text);
    std::string word = "'";
    for (const char letter : text) {
        word += letter;
        if (letter == '\'') word += system == System::Windows ? "'" : "\\''";
        // PowerShell takes the typographic single quotes for plain ones.
        for (const std::string_view curly : {"\u2018", "\u2019", "\u201a", "\u201b"}) {
            if (system == System::Windows && word.ends_with(curly)) word += curly;
        }
    }
    return word + "'";
}

void appendUtf8(std::string& text, char32_t code) {
    if ((code >= 0xd800 && code <= 0xdfff) || code > 0x10ffff) code = 0xfffd;
    const int following = int(code >= 0x80) + int(code >= 0x800) + int(code >= 0x10000);
    text += char(following == 0 ? code : 0xff80u >> following | code >> 6 * following);
    for (int shift = 6 * following - 6; shift >= 0; shift -= 6) text += char(0x80 | (code >> shift & 0x3f));
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string durationText(double seconds) {
    if (seconds < 60) return fmt::format("{:.{}f} s", seconds, seconds < 1 ? 2 : seconds < 10 ? 1 : 0);
    const auto whole = std::int64_t(std::min(seconds, 1e15));
    if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
    return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

std::string sortingKey(std::string_view name) {
    constexpr std::size_t kDigits = 20;
    std::string key;
    for (std::size_t at = 0; at < name.size();) {
        const std::size_t digits = std::min(name.find_first_not_of("0123456789", at), name.size()) - at;
        if (digits > 0) key.append(kDigits - std::min(digits, kDigits), '0');
        key += lowerCase(name.substr(at, std::max<std::size_t>(digits, 1)));
        at += std::max<std::size_t>(digits, 1);
    }
    return key.append(1, '\0').append(name);
}

}  // namespace raywalk
