#include "core/platform_private.h"

#include <array>

#include "core/error.h"
#include "core/hash.h"
#include "core/windows/security.h"

#include <sddl.h>

namespace raywalk {
namespace {

using LocalMemory = std::unique_ptr<void, decltype(&LocalFree)>;

PSID userSid() {
    struct User {
        TOKEN_USER facts;
        std::array<char, SECURITY_MAX_SID_SIZE> sid;
    };
    static User user{};
    [[maybe_unused]] static const bool isKnown = [] {
        HANDLE token = nullptr;
        DWORD size = 0;
        OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token);
        const win32::Handle closed(token);
        if (!GetTokenInformation(token, TokenUser, &user, sizeof(user), &size))
            throw DeviceError("Windows does not tell who the user is: " + win32::errorText(GetLastError()));
        return true;
    }();
    return user.facts.User.Sid;
}

std::wstring userSidText() {
    wchar_t* text = nullptr;
    if (!ConvertSidToStringSidW(userSid(), &text)) throw std::bad_alloc();
    const LocalMemory freed(text, LocalFree);
    return text;
}

// All rights for the user and the system, handed down to what is inside, and none from the folder above.
LocalMemory privateSecurity() {
    const std::wstring text = L"D:P(A;OICI;FA;;;SY)(A;OICI;FA;;;" + userSidText() + L")";
    PSECURITY_DESCRIPTOR security = nullptr;
    if (!ConvertStringSecurityDescriptorToSecurityDescriptorW(text.c_str(), SDDL_REVISION_1, &security, nullptr))
        throw std::bad_alloc();
    return {security, LocalFree};
}

// The system and the administrators can read anything, as the superuser can elsewhere.
bool isTrusted(PSID sid) {
    return EqualSid(sid, userSid()) || IsWellKnownSid(sid, WinLocalSystemSid) ||
           IsWellKnownSid(sid, WinBuiltinAdministratorsSid) || IsWellKnownSid(sid, WinCreatorOwnerSid);
}

bool isOwnFolder(const std::filesystem::path& folder) {
    const DWORD kind = GetFileAttributesW(folder.c_str()) & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT);
    win32::Security security = win32::securityOf(folder, OWNER_SECURITY_INFORMATION);
    PSID owner = nullptr;
    BOOL isDefault = FALSE;
    return kind == FILE_ATTRIBUTE_DIRECTORY && !security.empty() &&
           GetSecurityDescriptorOwner(security.data(), &owner, &isDefault) && owner != nullptr && isTrusted(owner);
}

[[noreturn]] void failToMake(const std::filesystem::path& file, const std::string& cause) {
    throw InputError({file}, "cannot be made: " + cause);
}

}  // namespace

void makePrivateFolder(const std::filesystem::path& folder) {
    std::error_code failure;
    create_directories(folder.parent_path(), failure);
    if (failure) failToMake(folder, failure.message());
    const LocalMemory security = privateSecurity();
    SECURITY_ATTRIBUTES attributes{sizeof(attributes), security.get(), FALSE};
    if (!CreateDirectoryW(folder.c_str(), &attributes) && GetLastError() != ERROR_ALREADY_EXISTS)
        failToMake(folder, win32::errorText(GetLastError()));
    if (!isOwnFolder(folder)) throw InputError({folder}, "is not a folder of your own");
    if (!isPrivateFile(folder) && !SetFileSecurityW(folder.c_str(), DACL_SECURITY_INFORMATION, security.get()))
        failToMake(folder, win32::errorText(GetLastError()));
}

bool isPrivateFolder(const std::filesystem::path& folder) {
    return isOwnFolder(folder) && isPrivateFile(folder);
}

std::filesystem::path userTemporaryFolder() {
    const std::filesystem::path folder =
        win32::textFrom([](wchar_t* text, DWORD size) { return GetTempPathW(size, text); });
    return folder / ("raywalk-" + digestOf(win32::narrow(userSidText())));
}

void makePrivateFile(const std::filesystem::path& file) {
    const LocalMemory security = privateSecurity();
    if (!win32::openFile(file, GENERIC_WRITE, 0, OPEN_ALWAYS, win32::kShareAll, security.get()))
        failToMake(file, win32::errorText(GetLastError()));
    // It fails only where files have no rights, as on FAT.
    if (!isPrivateFile(file)) SetFileSecurityW(file.c_str(), DACL_SECURITY_INFORMATION, security.get());
}

bool isPrivateFile(const std::filesystem::path& file) {
    win32::Security security = win32::securityOf(file, DACL_SECURITY_INFORMATION);
    ACL* list = nullptr;
    BOOL isPresent = FALSE, isDefault = FALSE;
    if (security.empty() || !GetSecurityDescriptorDacl(security.data(), &isPresent, &list, &isDefault)) return false;
    if (!isPresent || list == nullptr) return false;  // No list lets everyone in.
    for (DWORD index = 0; index < list->AceCount; ++index) {
        void* found = nullptr;
        if (!GetAce(list, index, &found)) return false;
        auto& entry = *static_cast<ACCESS_ALLOWED_ACE*>(found);
        if (entry.Header.AceType == ACCESS_DENIED_ACE_TYPE) continue;
        if (entry.Header.AceType != ACCESS_ALLOWED_ACE_TYPE || !isTrusted(&entry.SidStart)) return false;
    }
    return true;
}

// A lock keeps others from its bytes, so it is on one far past the file's end. Where there are no locks, files are
// free.
FileLock::FileLock(const std::filesystem::path& file) : descriptor_(-1) {
    win32::Handle handle = win32::openFile(file, GENERIC_READ | GENERIC_WRITE);
    if (!handle) return;
    if (!LockFile(handle.get(), 0, 1 << 30, 1, 0) && GetLastError() == ERROR_LOCK_VIOLATION) return;
    descriptor_ = reinterpret_cast<std::intptr_t>(handle.release());
}

FileLock::~FileLock() {
    if (held()) CloseHandle(win32::handleOf(descriptor_));
}

}  // namespace raywalk
