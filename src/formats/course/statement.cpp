#include "formats/course/statement.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/text.h"

namespace raywalk::course {
namespace {

// "//" begins a comment only at the start of a word, since faces use it too.
std::string_view withoutSlashComment(std::string_view line) {
    for (std::size_t at = line.find("//"); at != std::string_view::npos; at = line.find("//", at + 2)) {
        if (at == 0 || line[at - 1] == ' ' || line[at - 1] == '\t') return line.substr(0, at);
    }
    return line;
}

bool isMeantAsNumber(std::string_view word) {
    word.remove_prefix(std::min(word.find_first_not_of("+-."), word.size()));
    if (word.empty()) return false;
    if (word.front() >= '0' && word.front() <= '9') return true;
    const std::string name = lowerCase(word);
    return name == "nan" || name == "inf" || name == "infinity";
}

std::string alternatives(std::initializer_list<std::size_t> counts) {
    std::string text;
    for (const std::size_t& count : counts) {
        if (!text.empty()) text += &count == counts.end() - 1 ? " or " : ", ";
        text += std::to_string(count);
    }
    return text;
}

}  // namespace

bool StatementReader::next() {
    while (text.nextLine()) {
        text.setRest(withoutSlashComment(text.rest()));
        keyword_ = text.word();
        if (!keyword_.empty()) return true;
    }
    return false;
}

std::string_view StatementReader::numberWord() {
    return isMeantAsNumber(text.peek()) ? text.word() : std::string_view();
}

Arguments StatementReader::arguments(std::initializer_list<std::size_t> counts) {
    Arguments found{.line = text.lineNumber()};
    for (std::string_view word = numberWord(); !word.empty(); word = numberWord(), ++found.count) {
        const float value = text.toNumber(word, "a number");
        if (found.count < found.values.size()) found.values[found.count] = value;
    }
    if (std::ranges::find(counts, found.count) == counts.end()) {
        text.fail(fmt::format("{} has {} number{}{}; expected {}", quote(keyword_), found.count,
                              found.count == 1 ? "" : "s", text.peek().empty() ? "" : " before " + quote(text.peek()),
                              alternatives(counts)));
    }
    // A mistyped number can leave a shorter form of the statement, which would pass unnoticed.
    if (const std::string_view word = text.word(); found.count < std::max(counts) && parseNumber(text.peek())) {
        warn(found.line, fmt::format("{} is no number, so the numbers after it are ignored", quote(word)));
    }
    return found;
}

void StatementReader::warn(std::size_t line, std::string_view message) {
    report_.warnings.push_back(located(at(line), message));
}

void StatementReader::warnOnce(const std::string& message) {
    if (warned_.insert(message).second) warn(text.lineNumber(), message);
}

}  // namespace raywalk::course
