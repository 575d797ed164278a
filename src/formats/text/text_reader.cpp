#include "formats/text/text_reader.h"

#include <cmath>

#include <fmt/core.h>

#include "core/limits.h"
#include "core/numbers.h"
#include "core/printable.h"

namespace raywalk {
namespace {

bool isBlank(char c) {
    return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}

std::string_view withoutLeadingBlanks(std::string_view text) {
    while (!text.empty() && isBlank(text.front())) text.remove_prefix(1);
    return text;
}

std::string_view firstWord(std::string_view text) {
    text = withoutLeadingBlanks(text);
    std::size_t length = 0;
    while (length < text.size() && !isBlank(text[length])) ++length;
    return text.substr(0, length);
}

// readNumber() takes no plus sign.
template <typename Number>
std::optional<Number> parseWholeWord(std::string_view word) {
    if (word.size() > 1 && word[0] == '+' && word[1] != '-') word.remove_prefix(1);
    Number value{};
    if (word.empty() || readNumber(word, value) != word.size()) return std::nullopt;
    return value;
}

}  // namespace

std::string_view plainText(std::string_view content, const std::filesystem::path& file) {
    const bool marked = content.starts_with("\xFF\xFE") || content.starts_with("\xFE\xFF");
    const bool everyOtherZero = content.size() >= 4 && (content[0] == 0) != (content[1] == 0) &&
                                (content[0] == 0) == (content[2] == 0) && (content[1] == 0) == (content[3] == 0);
    if (marked || everyOtherZero) throw InputError({file, 1}, "the file is UTF-16 text; save it as UTF-8");
    if (content.starts_with("\xEF\xBB\xBF")) content.remove_prefix(3);
    return content;
}

std::string quote(std::string_view text) {
    constexpr std::size_t kMaxLength = 60;
    return fmt::format("\"{}{}\"", printable(text.substr(0, kMaxLength)), text.size() > kMaxLength ? "..." : "");
}

std::optional<double> parseNumber(std::string_view word) {
    const auto value = parseWholeWord<double>(word);
    return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<std::int64_t> parseInteger(std::string_view word) {
    if (const auto plain = parseWholeWord<std::int64_t>(word)) return plain;
    const auto real = parseNumber(word);
    if (!real || *real != std::floor(*real) || std::abs(*real) > 0x1p53) return std::nullopt;
    return std::int64_t(*real);
}

TextReader::TextReader(std::string_view content, std::filesystem::path file, char comment)
    : file_(std::move(file)), later_(plainText(content, file_)), comment_(comment) {}

bool TextReader::nextLine() {
    line_ = {};
    if (later_.empty()) return false;
    std::size_t length = 0;
    while (length < later_.size() && later_[length] != '\n' && later_[length] != '\r') ++length;
    line_ = later_.substr(0, length);
    later_.remove_prefix(length);
    if (later_.starts_with('\r')) later_.remove_prefix(1);
    if (later_.starts_with('\n')) later_.remove_prefix(1);
    if (comment_ != '\0') line_ = line_.substr(0, line_.find(comment_));
    ++lineNumber_;
    return true;
}

std::string_view TextReader::word() {
    line_ = withoutLeadingBlanks(line_);
    const std::string_view found = firstWord(line_);
    line_.remove_prefix(found.size());
    return found;
}

std::string_view TextReader::peek() const {
    return firstWord(line_);
}

bool TextReader::seekWord() {
    while ((line_ = withoutLeadingBlanks(line_)).empty()) {
        if (!nextLine()) return false;
    }
    return true;
}

std::size_t TextReader::wordsLeft() const {
    std::size_t words = 0;
    bool inWord = false;
    for (const char letter : line_) {
        words += std::size_t(!inWord && !isBlank(letter));
        inWord = !isBlank(letter);
    }
    return words;
}

std::string_view TextReader::rest() const {
    std::string_view text = withoutLeadingBlanks(line_);
    while (!text.empty() && isBlank(text.back())) text.remove_suffix(1);
    return text;
}

vec3 TextReader::vector(std::string_view what) {
    return {number(what), number(what), number(what)};  // Braces evaluate from the left.
}

vec3 TextReader::point(glm::dvec3 origin) {
    const auto coordinate = [this] { return toDouble(word(), "a coordinate"); };
    return glm::dvec3{coordinate(), coordinate(), coordinate()} - origin;
}

double TextReader::toDouble(std::string_view text, std::string_view what) const {
    const auto value = parseNumber(text);
    if (!value) failExpecting(what, text);
    if (std::abs(*value) > 1.0000001 * limits::kCoordinate) {
        fail(fmt::format("{} is too large for {}; the limit is {:g}", quote(text), what, limits::kCoordinate));
    }
    return *value;
}

std::int64_t TextReader::toInteger(std::string_view text, std::string_view what) const {
    const auto value = parseInteger(text);
    if (!value && parseNumber(text)) fail(fmt::format("expected {}, a whole number, but found {}", what, quote(text)));
    if (!value) failExpecting(what, text);
    return *value;
}

void TextReader::fail(std::string_view message) const {
    throw InputError(where(), message);
}

void TextReader::failExpecting(std::string_view what, std::string_view found) const {
    if (found.empty()) fail(fmt::format("expected {}, but the {} ends", what, later_.empty() ? "file" : "line"));
    const std::size_t comma = found.find(',');
    const bool decimalComma = comma != std::string_view::npos && parseNumber(found.substr(0, comma));
    fail(fmt::format("expected {}, but found {}{}", what, quote(found),
                     decimalComma ? "; numbers take a decimal point, and no comma" : ""));
}

}  // namespace raywalk
