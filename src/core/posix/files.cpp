#include "core/platform_files.h"

#include <cerrno>
#include <cstring>

#include <sys/stat.h>

#include "core/error.h"

namespace raywalk {

std::FILE* openToRead(const std::filesystem::path& file) {
    // Opening a pipe would wait for its writer, and opening a device may start it.
    struct stat status{};
    if (stat(file.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) {
        throw InputError({file}, S_ISDIR(status.st_mode) ? "cannot be read: it is a folder"
                                                         : "cannot be read: it is not an ordinary file");
    }
    std::FILE* const stream = std::fopen(file.c_str(), "rbe");
    if (stream == nullptr) throw InputError({file}, std::string("cannot be read: ") + std::strerror(errno));
    return stream;
}

bool seekTo(std::FILE* stream, std::uint64_t offset) {
    return fseeko(stream, off_t(offset), SEEK_SET) == 0;
}

std::uint64_t sizeOf(std::FILE* stream) {
    struct stat status{};
    return fstat(fileno(stream), &status) == 0 ? std::uint64_t(status.st_size) : 0;
}

FileStamp stampOf(const std::filesystem::path& file) {
    std::error_code missing;
    const auto written = last_write_time(file, missing).time_since_epoch().count();
    return missing ? FileStamp() : FileStamp{std::int64_t(written), file_size(file, missing)};
}

}  // namespace raywalk
