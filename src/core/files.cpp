#include "core/files.h"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <random>

#include <fmt/core.h>

#include "core/error.h"
#include "core/limits.h"

namespace raywalk {

std::string readFile(const std::filesystem::path& file) {
    std::error_code failure;
    const std::uintmax_t size = std::filesystem::file_size(file, failure);
    if (failure) throw InputError({file}, "cannot be read: " + failure.message());
    if (size > limits::kFileBytes) {
        throw InputError({file}, fmt::format("is {} bytes long; the limit is {}", size, limits::kFileBytes));
    }
    std::string content(size, '\0');
    std::ifstream stream(file, std::ios::binary);
    if (!stream.read(content.data(), std::streamsize(size))) {
        throw InputError({file}, fmt::format("cannot be read: {}", std::strerror(errno)));
    }
    return content;
}

void writeFile(const std::filesystem::path& file, std::string_view content) {
    const auto partial = file.parent_path() / fmt::format(".raywalk-{:08x}.tmp", std::random_device{}());
    std::ofstream stream(partial, std::ios::binary);
    if (!stream) throw InputError({file}, fmt::format("cannot be written: {}", std::strerror(errno)));
    stream.write(content.data(), std::streamsize(content.size()));
    stream.close();
    std::error_code failure;
    if (!stream) {
        const std::string cause = std::strerror(errno);
        std::filesystem::remove(partial, failure);
        throw DeviceError(located({file}, "cannot be written: " + cause));
    }
    std::filesystem::rename(partial, file, failure);
    if (failure) {
        const std::string cause = failure.message();
        std::filesystem::remove(partial, failure);
        throw InputError({file}, "cannot be written: " + cause);
    }
}

}  // namespace raywalk
