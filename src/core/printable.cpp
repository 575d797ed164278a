#include "core/printable.h"

#include <bit>

#include <fmt/core.h>

namespace raywalk {
namespace {

// The bytes of the harmless character that the text starts with; 0 if it starts with anything else.
std::size_t harmlessLength(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text[0]);
    if (lead < 0x80) return lead >= 0x20 && lead != 0x7f ? 1 : 0;
    const auto length = std::size_t(std::countl_one(lead));
    if (length < 2 || length > 4 || length > text.size()) return 0;
    char32_t code = lead & 0x7fu >> length;
    for (const char next : text.substr(1, length - 1)) {
        if ((next & 0xc0) != 0x80) return 0;
        code = code << 6 | char32_t(next & 0x3f);
    }
    const char32_t smallest = length == 2 ? 0xa0 : length == 3 ? 0x800 : 0x10000;
    const bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    const bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < smallest || code > 0x10ffff || reorders || surrogate ? 0 : length;
}

}  // namespace

std::string printable(std::string_view text, bool keepLines) {
    std::string shown;
    while (!text.empty()) {
        const std::size_t length = harmlessLength(text);
        if (length > 0) {
            shown += text.substr(0, length);
        } else if (keepLines && text[0] == '\n') {
            shown += "\n  ";
        } else {
            shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
        }
        text.remove_prefix(length > 0 ? length : 1);
    }
    return shown;
}

}  // namespace raywalk
