#pragma once

// Only this folder's sources include this, each on its own: windows.h defines names such as `near` and `far`.
#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include <shtypes.h>

namespace raywalk::win32 {

// Nothing that raywalk has open keeps others from reading, writing or replacing it.
inline constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

struct CloseIt {
    void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, CloseIt>;

// Null if CreateFile() fails, and GetLastError() then says why.
[[nodiscard]] Handle openFile(const std::filesystem::path& file, DWORD access, DWORD flags = 0,
                              DWORD disposition = OPEN_EXISTING, DWORD share = kShareAll,
                              PSECURITY_DESCRIPTOR security = nullptr);

// For the headers that keep a handle as a number.
[[nodiscard]] inline HANDLE handleOf(std::intptr_t number) {
    return reinterpret_cast<HANDLE>(number);  // NOLINT(performance-no-int-to-ptr)
}

[[nodiscard]] bool writeFully(HANDLE file, std::string_view bytes);
// Reads to the end, and keeps the first `maxBytes`.
[[nodiscard]] std::string readToEnd(HANDLE file, std::size_t maxBytes = SIZE_MAX);

[[nodiscard]] std::wstring wide(std::string_view text, UINT codePage = CP_UTF8);
[[nodiscard]] std::string narrow(std::wstring_view text);

// On one line, with no full stop.
[[nodiscard]] std::string errorText(DWORD error);

// The result of a call that takes a buffer and its size, and returns the text's length or else the size that it needs.
template <typename Call>
[[nodiscard]] std::wstring textFrom(const Call& call) {
    std::wstring text(MAX_PATH, L'\0');
    DWORD length = 0;
    while ((length = call(text.data(), DWORD(text.size()))) >= text.size()) text.resize(2 * std::size_t(length));
    text.resize(length);
    return text;
}

// Empty if the user has no such folder.
[[nodiscard]] std::filesystem::path knownFolder(const KNOWNFOLDERID& folder);

}  // namespace raywalk::win32
