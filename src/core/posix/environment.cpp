#include "core/platform.h"

#include <cstdlib>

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

std::filesystem::path homeFolder() {
    return environmentVariable("HOME").value_or("");
}

std::chrono::nanoseconds monotonicTime() {
    return std::chrono::steady_clock::now().time_since_epoch();
}

bool hasVulkanLoader() {
    return true;  // The program is linked to it.
}

}  // namespace raywalk
