#pragma once

#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <pugixml.hpp>

namespace raywalk::assimp {

// In the document's order, without recursion.
[[nodiscard]] inline std::vector<pugi::xml_node> elementsNamed(pugi::xml_node root, std::string_view name) {
    std::vector<pugi::xml_node> found;
    (void)root.find_node([&](pugi::xml_node node) {
        if (node.name() == name) found.push_back(node);
        return false;
    });
    return found;
}

[[nodiscard]] inline std::string xmlText(const pugi::xml_document& document) {
    std::ostringstream text;
    document.save(text, "", pugi::format_raw);
    return std::move(text).str();
}

}  // namespace raywalk::assimp
