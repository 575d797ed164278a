#include "core/platform_files.h"

#include <fcntl.h>
#include <io.h>

#include "core/error.h"
#include "core/windows/win32.h"

namespace raywalk {

std::FILE* openToRead(const std::filesystem::path& file) {
    win32::Handle handle = win32::openFile(file, GENERIC_READ);
    if (!handle) {
        const DWORD error = GetLastError();
        std::error_code unknown;
        throw InputError(
            {file}, "cannot be read: " + (is_directory(file, unknown) ? "it is a folder" : win32::errorText(error)));
    }
    if (GetFileType(handle.get()) != FILE_TYPE_DISK)
        throw InputError({file}, "cannot be read: it is not an ordinary file");
    const int descriptor = _open_osfhandle(reinterpret_cast<std::intptr_t>(handle.release()), _O_RDONLY);
    std::FILE* const stream = descriptor < 0 ? nullptr : _fdopen(descriptor, "rb");
    if (stream == nullptr) throw InputError({file}, "cannot be read: too many files are open");
    return stream;
}

bool seekTo(std::FILE* stream, std::uint64_t offset) {
    return _fseeki64(stream, std::int64_t(offset), SEEK_SET) == 0;
}

std::uint64_t sizeOf(std::FILE* stream) {
    const std::int64_t size = _filelengthi64(_fileno(stream));
    return size < 0 ? 0 : std::uint64_t(size);
}

// MinGW's last_write_time() has whole seconds.
FileStamp stampOf(const std::filesystem::path& file) {
    const win32::Handle handle = win32::openFile(file, FILE_READ_ATTRIBUTES);
    BY_HANDLE_FILE_INFORMATION facts{};
    if (!handle || !GetFileInformationByHandle(handle.get(), &facts)) return {};
    const auto joined = [](DWORD high, DWORD low) { return std::uint64_t(high) << 32 | low; };
    return {std::int64_t(joined(facts.ftLastWriteTime.dwHighDateTime, facts.ftLastWriteTime.dwLowDateTime)),
            joined(facts.nFileSizeHigh, facts.nFileSizeLow)};
}

}  // namespace raywalk
