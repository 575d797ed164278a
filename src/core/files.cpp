#include "core/files.h"

#include <fmt/core.h>

#include "core/error.h"
#include "core/input_file.h"
#include "core/limits.h"
#include "core/platform_replacement.h"

namespace raywalk {

std::string readRawFile(const std::filesystem::path& file) {
    InputFile input(file);
    const std::uint64_t size = input.size();
    if (size > limits::kFileBytes) {
        throw InputError({file}, fmt::format("is {} bytes long; the limit is {}", size, limits::kFileBytes));
    }
    std::string content = input.textAt(0, size);
    if (content.size() != size) throw InputError({file}, "cannot be read to its end");
    return content;
}

void refuseLfsPointer(const std::filesystem::path& file, std::string_view content) {
    if (!content.starts_with("version https://git-lfs.")) return;
    throw InputError({file}, "is a Git LFS pointer, not the file itself; fetch it with git lfs pull");
}

std::string readFile(const std::filesystem::path& file) {
    std::string content = readRawFile(file);
    refuseLfsPointer(file, content);
    return content;
}

void writeFile(const std::filesystem::path& file, std::string_view content) {
    Replacement replacement(file);
    replacement.write(content);
    replacement.commit();
}

void checkWritable(const std::filesystem::path& file, std::span<const std::filesystem::path> inputs) {
    if (file.empty()) return;
    std::error_code ignored;
    for (const std::filesystem::path& input : inputs) {
        if (std::filesystem::equivalent(file, input, ignored)) {
            throw InputError({file}, "is one of the inputs, so it is not overwritten; choose another name");
        }
    }
    const Replacement trial(file);
}

}  // namespace raywalk
