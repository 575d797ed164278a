#pragma once

#include <string>
#include <string_view>

namespace raywalk {

// For the sources in folders named "absent", which stand in for those that need an optional library.
[[nodiscard]] inline std::string needsLibrary(std::string_view what, std::string_view library) {
    return std::string(what).append(" the library ").append(library).append(", which this raywalk was built without");
}

}  // namespace raywalk
