#pragma once

#include <string>
#include <string_view>

namespace raywalk {

// The text as a terminal may be given it: control codes, marks that reorder text, and bytes that are not UTF-8
// become \xNN. A message of several lines keeps its breaks if asked to, with later lines indented so that they
// cannot pass for messages of their own.
[[nodiscard]] std::string printable(std::string_view text, bool keepLines = false);

}  // namespace raywalk
