#include "core/input_file.h"

#include "core/error.h"
#include "core/platform_files.h"

namespace raywalk {

InputFile::InputFile(const std::filesystem::path& file)
    : stream_(openToRead(file), [](std::FILE* stream) { return std::fclose(stream); }) {}

std::uint64_t InputFile::size() const {
    return sizeOf(stream_.get());
}

bool InputFile::readAt(std::uint64_t offset, std::span<std::byte> into) {
    return seekTo(stream_.get(), offset) && std::fread(into.data(), 1, into.size(), stream_.get()) == into.size();
}

std::string InputFile::textAt(std::uint64_t offset, std::size_t count) {
    std::string text(count, '\0');
    text.resize(seekTo(stream_.get(), offset) ? std::fread(text.data(), 1, count, stream_.get()) : 0);
    return text;
}

std::string startOfFile(const std::filesystem::path& file, std::size_t count) {
    try {
        return InputFile(file).textAt(0, count);
    } catch (const InputError&) {
        return {};
    }
}

}  // namespace raywalk
