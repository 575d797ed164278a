#include "formats/native/print.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "core/numbers.h"

namespace raywalk::native {
namespace {

constexpr std::size_t kLineWidth = 119;
constexpr int kIndentStep = 2;

// Other bytes pass as they are, so that a name that is not UTF-8 survives.
void appendQuoted(std::string& text, std::string_view content) {
    text += '"';
    for (const char letter : content) {
        if (std::uint8_t(letter) < ' ') {
            text += fmt::format("\\u{:04x}", int(letter));
            continue;
        }
        if (letter == '"' || letter == '\\') text += '\\';
        text += letter;
    }
    text += '"';
}

bool hasEntries(const Json::Value& value) {
    return (value.isArray() || value.isObject()) && !value.empty();
}

// Gives up once the text is longer than `maxLength`.
bool appendFlat(std::string& text, const Json::Value& value, std::size_t maxLength) {
    if (value.isArray() || value.isObject()) {
        if (value.size() > kLineWidth) return false;
        text += value.isArray() ? '[' : '{';
        const char* separator = "";
        for (const auto& entry : orderedEntries(value)) {
            text += std::exchange(separator, ", ");
            if (value.isObject()) {
                appendQuoted(text, entry.name());
                text += ": ";
            }
            if (!appendFlat(text, *entry, maxLength)) return false;
        }
        text += value.isArray() ? ']' : '}';
    } else if (value.isString()) {
        appendQuoted(text, value.asString());
    } else if (value.type() == Json::realValue) {
        appendFloat(text, value.asFloat());
    } else {
        text += value.isNull() ? "null" : value.asString();
    }
    return text.size() <= maxLength;
}

}  // namespace

std::vector<Json::ValueConstIterator> orderedEntries(const Json::Value& value) {
    std::vector<Json::ValueConstIterator> entries;
    for (auto entry = value.begin(); entry != value.end(); ++entry) entries.push_back(entry);
    if (value.isObject())
        std::ranges::stable_sort(entries, {}, [](const auto& entry) { return entry->getOffsetStart(); });
    return entries;
}

std::string jsonString(const Json::Value& value, int column) {
    std::string text;
    if (appendFlat(text, value, hasEntries(value) ? kLineWidth - std::min(column, 40) : std::string::npos)) return text;
    text.clear();
    Block(text, value.isArray() ? '[' : '{').fill(value);
    return text;
}

void appendFloat(std::string& text, float value) {
    std::array<char, 32> digits{};
    char* const first = digits.data();
    char* end = std::to_chars(first, first + digits.size(), value).ptr;
    // JSON readers round to a double first, which takes 7.038531e-26 to the next float.
    double read = 0;
    readNumber(std::string_view(first, end), read);
    if (float(read) != value) end = std::to_chars(first, first + digits.size(), double(value)).ptr;
    text.append(first, end);
}

Block::Block(std::string& text, char opener, int indent)
    : text_(text), closer_(opener == '[' ? ']' : '}'), indent_(indent) {
    text_ += opener;
}

void Block::startEntry() {
    text_ += std::exchange(empty_, false) ? "\n" : ",\n";
    lineStart_ = text_.size();
    text_.append(indent_ + kIndentStep, ' ');
}

void Block::startMember(std::string_view key) {
    startEntry();
    appendQuoted(text_, key);
    text_ += ": ";
}

void Block::print(const Json::Value& value) {
    const std::size_t start = text_.size();
    if (appendFlat(text_, value, hasEntries(value) ? lineStart_ + kLineWidth : std::string::npos)) return;
    text_.resize(start);
    Block(text_, value.isArray() ? '[' : '{', indent_ + kIndentStep).fill(value);
}

void Block::fill(const Json::Value& value) {
    if (value.isObject()) {
        addMembers(value);
    } else {
        for (const Json::Value& item : value) add(item);
    }
    close();
}

void Block::add(const Json::Value& item) {
    constexpr std::size_t kMaxNumberLength = 18;
    if (item.isNumeric() && !empty_ && text_.size() + kMaxNumberLength < lineStart_ + kLineWidth) {
        text_ += ", ";
    } else {
        startEntry();
    }
    print(item);
}

void Block::add(std::string_view key, const Json::Value& value) {
    startMember(key);
    print(value);
}

void Block::addMembers(const Json::Value& object) {
    for (const auto& entry : orderedEntries(object)) add(entry.name(), *entry);
}

Block Block::open(std::string_view key, char opener) {
    startMember(key);
    return {text_, opener, indent_ + kIndentStep};
}

void Block::close() {
    if (!empty_) text_.append("\n").append(indent_, ' ');
    text_ += closer_;
}

}  // namespace raywalk::native
