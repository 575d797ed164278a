#include "formats/obj/statements.h"

namespace raywalk::obj {
namespace {

constexpr std::string_view kSpaces = " \t";

std::string_view endingBefore(std::string_view text, std::size_t end) {
    text = text.substr(0, end);
    return text.substr(0, text.find_last_not_of(kSpaces) + 1);
}

// A name such as C:\parts\ ends in a backslash too.
bool continues(std::string_view line) {
    if (!line.ends_with('\\') || line.find('#') != std::string_view::npos) return false;
    const std::string_view lastWord = line.substr(line.find_last_of(kSpaces) + 1);
    return lastWord.find_first_not_of("0123456789+-.eE/") == lastWord.size() - 1;
}

}  // namespace

std::string_view Statements::next() {
    while (nextLine()) {
        std::string_view line = rest();
        if (line.starts_with("\xEF\xBB\xBF")) {  // Left where files were joined.
            setRest(line.substr(3));
            line = rest();
        }
        if (line.empty() || line.front() == '#') continue;
        if (continues(line)) {
            joined_.clear();
            while (line.ends_with('\\')) {
                joined_.append(line.substr(0, line.size() - 1)).push_back(' ');
                line = nextLine() ? rest() : std::string_view();
            }
            setRest(joined_.append(line));
        }
        if (const std::string_view keyword = word(); !keyword.empty()) return keyword;
    }
    return {};
}

void Statements::dropComment() {
    const std::string_view text = rest();
    std::size_t mark = text.find('#');
    // Older Windows programs print NaN as 1.#QNAN, which must not be read as 1.
    while (mark != std::string_view::npos && text.substr(0, mark).ends_with("1.")) mark = text.find('#', mark + 1);
    setRest(text.substr(0, mark));
}

std::string_view Statements::name() const {
    const std::string_view text = rest();
    const auto blankAt = [&](std::size_t at) { return at >= text.size() || text[at] == ' ' || text[at] == '\t'; };
    for (std::size_t at = text.find('#'); at != std::string_view::npos; at = text.find('#', at + 1)) {
        if ((at == 0 || blankAt(at - 1)) && blankAt(at + 1)) return endingBefore(text, at);
    }
    return text;
}

std::string_view beforeComment(std::string_view name) {
    const std::size_t mark = name.find('#');
    const bool isNumbered =
        mark != std::string_view::npos && mark + 1 < name.size() && name[mark + 1] >= '0' && name[mark + 1] <= '9';
    return isNumbered ? name : endingBefore(name, mark);
}

}  // namespace raywalk::obj
