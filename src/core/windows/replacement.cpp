#include "core/platform_replacement.h"

#include <cstddef>
#include <cstring>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "core/error.h"
#include "core/platform.h"
#include "core/platform_paths.h"
#include "core/stopwatch.h"
#include "core/temporary_files.h"
#include "core/windows/security.h"

namespace raywalk {
namespace {

using std::filesystem::path;

std::string machineName() {
    return environmentVariable("COMPUTERNAME").value_or("");
}

// Sharing nothing fails while anyone has the file open.
void removeUnlessHeld(const path& file) {
    (void)win32::openFile(file, DELETE, FILE_FLAG_DELETE_ON_CLOSE | FILE_FLAG_OPEN_REPARSE_POINT, OPEN_EXISTING, 0);
}

bool hasAttribute(const path& file, DWORD attribute) {
    const DWORD attributes = GetFileAttributesW(file.c_str());
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & attribute) != 0;
}

// One step, which leaves readers of the old file their content. NTFS has it; FAT and most servers do not.
bool renameAsPosix(const path& from, const path& to) {
    struct Request {  // FILE_RENAME_INFO, whose Flags older headers lack.
        DWORD flags;
        HANDLE folder;
        DWORD nameBytes;
        wchar_t name[1];
    };
    // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): they lack this name too.
    constexpr auto kFileRenameInfoEx = FILE_INFO_BY_HANDLE_CLASS(22);
    constexpr DWORD kReplaceIfExists = 1, kPosixSemantics = 2;
    const std::wstring& name = to.native();
    std::vector<Request> requests(2 + name.size() * sizeof(wchar_t) / sizeof(Request));
    requests[0] = {kReplaceIfExists | kPosixSemantics, nullptr, DWORD(name.size() * sizeof(wchar_t)), {}};
    std::memcpy(reinterpret_cast<char*>(requests.data()) + offsetof(Request, name), name.c_str(),
                (name.size() + 1) * sizeof(wchar_t));
    const win32::Handle file = win32::openFile(from, DELETE);
    return file && SetFileInformationByHandle(file.get(), kFileRenameInfoEx, requests.data(),
                                              DWORD(requests.size() * sizeof(Request)));
}

// A name beside the file's, such as "picture (new).png", that no sweep takes.
path freeNameBeside(const path& file, std::string_view label) {
    for (int number = 1;; ++number) {
        const std::string mark = number == 1 ? std::string(label) : fmt::format("{} {}", label, number);
        const path name =
            file.parent_path() / fmt::format("{} ({}){}", file.stem().string(), mark, file.extension().string());
        if (GetFileAttributesW(name.c_str()) == INVALID_FILE_ATTRIBUTES) return name;
    }
}

// Returns Windows' error. Where the system cannot replace an open file, it can still move that aside.
DWORD replace(const path& from, const path& to) {
    if (renameAsPosix(from, to) || MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING)) return NO_ERROR;
    const DWORD error = GetLastError();
    const path aside = freeNameBeside(to, "old");
    if (!MoveFileW(to.c_str(), aside.c_str())) return error;
    if (!MoveFileW(from.c_str(), to.c_str())) {
        MoveFileW(aside.c_str(), to.c_str());
        return error;
    }
    DeleteFileW(aside.c_str());
    return NO_ERROR;
}

}  // namespace

bool isWriteProtected(const path& file) {
    if (hasAttribute(file, FILE_ATTRIBUTE_DIRECTORY)) return false;
    return hasAttribute(file, FILE_ATTRIBUTE_READONLY) ||
           (!win32::openFile(file, FILE_WRITE_DATA) && GetLastError() == ERROR_ACCESS_DENIED);
}

Replacement::Replacement(path file) : file_(std::move(file)), target_(absolutePath(file_)) {
    win32::Handle old = win32::openFile(target_, 0, FILE_FLAG_BACKUP_SEMANTICS);
    if (!old && (GetLastError() == ERROR_CANT_RESOLVE_FILENAME || GetLastError() == ERROR_INVALID_NAME))
        fail(int(GetLastError()));
    if (hasAttribute(target_, FILE_ATTRIBUTE_DIRECTORY) || (old && GetFileType(old.get()) != FILE_TYPE_DISK))
        throw InputError({file_}, "cannot be written: it is not an ordinary file");
    if (isWriteProtected(target_)) throw InputError({file_}, "cannot be written: it is write-protected");
    if (old && hasAttribute(target_, FILE_ATTRIBUTE_REPARSE_POINT)) {
        const std::wstring linked = win32::textFrom(
            [&](wchar_t* text, DWORD size) { return GetFinalPathNameByHandleW(old.get(), text, size, 0); });
        if (!linked.empty()) target_ = linked;
    }
    sweepTemporaryFiles(machineName(), target_.parent_path(), removeUnlessHeld);
    createTemporary(old != nullptr);
}

Replacement::~Replacement() {
    CloseHandle(win32::handleOf(descriptor_));
    if (!temporary_.empty()) DeleteFileW(temporary_.c_str());
}

// It has the old file's rights from the start. It is open without the right to delete, which ffmpeg would not share.
void Replacement::createTemporary(bool isPrivate) {
    win32::Security rights = isPrivate ? win32::securityOf(target_, DACL_SECURITY_INFORMATION) : win32::Security();
    temporary_ = target_.parent_path() / newTemporaryName(machineName(), file_.extension());
    win32::Handle handle = win32::openFile(temporary_, GENERIC_WRITE, 0, CREATE_NEW, win32::kShareAll,
                                           rights.empty() ? nullptr : rights.data());
    if (!handle) fail(int(GetLastError()));
    descriptor_ = reinterpret_cast<std::intptr_t>(handle.release());
}

void Replacement::write(std::string_view bytes) {
    if (!win32::writeFully(win32::handleOf(descriptor_), bytes)) fail(int(GetLastError()));
}

void Replacement::commit() {
    // An old file must outlive a power cut.
    const bool replaces = GetFileAttributesW(target_.c_str()) != INVALID_FILE_ATTRIBUTES;
    if (replaces && !FlushFileBuffers(win32::handleOf(descriptor_))) fail(int(GetLastError()));
    // Virus scanners, indexers and viewers hold files for moments.
    const Stopwatch waiting;
    DWORD error = NO_ERROR;
    while ((error = replace(temporary_, target_)) != NO_ERROR) {
        const bool isHeld = error == ERROR_SHARING_VIOLATION || error == ERROR_ACCESS_DENIED;
        if (!isHeld || waiting.seconds() > kSecondsToWaitForHolder) break;
        Sleep(50);
    }
    if (error == NO_ERROR) return temporary_.clear();
    const path kept = freeNameBeside(target_, "new");
    if (!replaces || !MoveFileW(temporary_.c_str(), kept.c_str())) fail(int(error));
    temporary_.clear();
    throw InputError({file_}, "cannot be replaced, since another program holds it open; the new one is kept as " +
                                  kept.filename().string());
}

void Replacement::fail(int error) const {
    const std::string cause = error == ERROR_PATH_NOT_FOUND  ? "its folder does not exist"
                              : error == ERROR_ACCESS_DENIED ? "its folder takes no new files"
                                                             : win32::errorText(DWORD(error));
    const std::string message = located({file_}, "cannot be written: " + cause);
    for (const int ofTheDisk : {ERROR_DISK_FULL, ERROR_HANDLE_DISK_FULL, ERROR_DISK_QUOTA_EXCEEDED,
                                ERROR_FILE_TOO_LARGE, ERROR_IO_DEVICE, ERROR_CRC}) {
        if (error == ofTheDisk) throw DeviceError(message);
    }
    throw InputError(message);
}

}  // namespace raywalk
