#include "core/platform_paths.h"

namespace raywalk {

bool isAbsolute(const std::filesystem::path& path) {
    return path.is_absolute();
}

std::filesystem::path absolutePath(const std::filesystem::path& path) {
    std::error_code failure;
    const std::filesystem::path whole = absolute(path, failure);
    return failure ? path : whole;
}

std::filesystem::path normalPath(const std::filesystem::path& path) {
    return absolutePath(path).lexically_normal();
}

std::filesystem::path realPath(const std::filesystem::path& path) {
    std::error_code failure;
    const std::filesystem::path real = weakly_canonical(absolutePath(path), failure);
    return failure ? normalPath(path) : real;
}

std::string nameFrom(const std::filesystem::path& folder, const std::filesystem::path& file) {
    return file.lexically_proximate(folder).string();
}

std::string usableName(const std::filesystem::path& /*folder*/, std::string_view name) {
    return std::string(name);
}

std::vector<std::string> expandedArgument(const std::string& argument) {
    return {argument};
}

}  // namespace raywalk
