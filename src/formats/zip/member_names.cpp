#include <algorithm>
#include <filesystem>

#include "core/platform_paths.h"
#include "core/text.h"
#include "formats/zip/archive.h"

namespace raywalk {

std::string slashedMemberName(std::string_view name) {
    std::string slashed(name);
    std::ranges::replace(slashed, '\\', '/');
    return slashed.erase(0, slashed.find_first_not_of('/'));
}

std::string memberKey(std::string_view path) {
    return std::filesystem::path(lowerCase(usableName({}, slashedMemberName(path))))
        .lexically_normal()
        .generic_string();
}

}  // namespace raywalk
