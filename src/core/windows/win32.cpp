#include "core/windows/win32.h"

#include <algorithm>
#include <array>

#include <shlobj.h>

namespace raywalk::win32 {

Handle openFile(const std::filesystem::path& file, DWORD access, DWORD flags, DWORD disposition, DWORD share,
                PSECURITY_DESCRIPTOR security) {
    SECURITY_ATTRIBUTES attributes{sizeof(attributes), security, FALSE};
    HANDLE handle = CreateFileW(file.c_str(), access, share, &attributes, disposition, flags, nullptr);
    return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

bool writeFully(HANDLE file, std::string_view bytes) {
    constexpr std::size_t kPieceBytes = 1 << 20;  // Network drives and pipes refuse very large writes.
    for (DWORD written = 0; !bytes.empty(); bytes.remove_prefix(written)) {
        if (!WriteFile(file, bytes.data(), DWORD(std::min(bytes.size(), kPieceBytes)), &written, nullptr)) return false;
    }
    return true;
}

std::string readToEnd(HANDLE file, std::size_t maxBytes) {
    std::string bytes;
    std::array<char, 1 << 16> piece{};
    // A pipe's end is a failure; reading nothing means only that its writer wrote nothing.
    const bool isPipe = GetFileType(file) == FILE_TYPE_PIPE;
    for (DWORD count = 0; ReadFile(file, piece.data(), DWORD(piece.size()), &count, nullptr) && (count > 0 || isPipe);)
        bytes.append(piece.data(), std::min<std::size_t>(count, maxBytes - bytes.size()));
    return bytes;
}

std::wstring wide(std::string_view text, UINT codePage) {
    std::wstring result(text.size(), L'\0');
    result.resize(MultiByteToWideChar(codePage, 0, text.data(), int(text.size()), result.data(), int(result.size())));
    return result;
}

std::string narrow(std::wstring_view text) {
    std::string result(3 * text.size(), '\0');
    result.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), int(text.size()), result.data(), int(result.size()),
                                      nullptr, nullptr));
    return result;
}

std::string errorText(DWORD error) {
    // The C library's words, so that the most common message reads alike on every system.
    if (error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND) return "No such file or directory";
    std::wstring text(512, L'\0');
    constexpr DWORD kFlags = FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
    text.resize(FormatMessageW(kFlags, nullptr, error, 0, text.data(), DWORD(text.size()), nullptr));
    text.resize(text.find_last_not_of(L". \r\n") + 1);
    return text.empty() ? "error " + std::to_string(error) : narrow(text);
}

std::filesystem::path knownFolder(const KNOWNFOLDERID& folder) {
    wchar_t* name = nullptr;
    std::filesystem::path found = SUCCEEDED(SHGetKnownFolderPath(folder, 0, nullptr, &name)) ? name : L"";
    CoTaskMemFree(name);
    return found;
}

}  // namespace raywalk::win32
