#include "core/platform.h"

#include <cstdlib>

#include <malloc.h>

namespace raywalk {

std::optional<std::string> environmentVariable(const char* name) {
    const char* value = std::getenv(name);
    if (value == nullptr || *value == '\0') return std::nullopt;
    return value;
}

void setEnvironmentVariable(const char* name, const std::string& value) {
    if (value.empty()) {
        unsetenv(name);
    } else {
        setenv(name, value.c_str(), 1);
    }
}

namespace {

std::filesystem::path xdgFolder(const char* variable, const char* inHome) {
    // The XDG specification says to ignore a relative path.
    const std::filesystem::path chosen = environmentVariable(variable).value_or("");
    if (chosen.is_absolute()) return chosen / "raywalk";
    const auto home = environmentVariable("HOME");
    return home ? std::filesystem::path(*home) / inHome / "raywalk" : std::filesystem::path();
}

}  // namespace

std::filesystem::path cacheFolder() {
    return xdgFolder("XDG_CACHE_HOME", ".cache");
}

std::filesystem::path stateFolder() {
    return xdgFolder("XDG_STATE_HOME", ".local/state");
}

void returnFreedMemory() {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

std::filesystem::path interfaceFontFile() {
    for (const char* file :
         {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
          "/usr/share/fonts/TTF/DejaVuSans.ttf", "/usr/share/fonts/truetype/noto/NotoSans-Regular.ttf",
          "/usr/share/fonts/noto/NotoSans-Regular.ttf"}) {
        std::error_code unknown;
        if (std::filesystem::is_regular_file(file, unknown)) return file;
    }
    return {};
}

}  // namespace raywalk
