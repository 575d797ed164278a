#pragma once

#include <vector>

#include "core/windows/win32.h"

namespace raywalk::win32 {

// The bytes of a self-relative security descriptor.
using Security = std::vector<std::uint64_t>;

// Empty if the file or folder is missing, or its file system has none.
[[nodiscard]] inline Security securityOf(const std::filesystem::path& file, SECURITY_INFORMATION parts) {
    DWORD size = 0;
    GetFileSecurityW(file.c_str(), parts, nullptr, 0, &size);
    Security security((size + sizeof(std::uint64_t) - 1) / sizeof(std::uint64_t));
    return size > 0 && GetFileSecurityW(file.c_str(), parts, security.data(), size, &size) ? security : Security();
}

}  // namespace raywalk::win32
