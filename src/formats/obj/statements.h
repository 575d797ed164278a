#pragma once

#include "formats/text/text_reader.h"

namespace raywalk::obj {

// The statements of an OBJ or MTL file: lines that are not blank or comments, joined where they end in a backslash.
class Statements : public TextReader {
public:
    using TextReader::TextReader;

    // The next statement's keyword; empty at the end.
    std::string_view next();

    // Drops a comment at the end of a statement. Only for statements of numbers, as a name may hold a #.
    void dropComment();

    // The rest of the line. It may hold blanks, and a # too, as in "Material #25": only a lone # starts a comment.
    [[nodiscard]] std::string_view name() const;

private:
    std::string joined_;
};

// A name without a comment that touches its #, for a second try.
[[nodiscard]] std::string_view beforeComment(std::string_view name);

}  // namespace raywalk::obj
