#include "core/error.h"

namespace raywalk {

std::string located(const Location& where, std::string_view message) {
    std::string text = where.file.string();
    if (where.line > 0) text.append(":").append(std::to_string(where.line));
    return text.append(": ").append(message);
}

}  // namespace raywalk
