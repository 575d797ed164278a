#include "formats/zip/archive.h"

#include <algorithm>

#include <fmt/core.h>
#include <zip.h>

#include "formats/text/text_reader.h"

namespace raywalk {

ZipArchive::ZipArchive(std::string_view content) : handle_(nullptr, zip_discard) {
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t* const source = zip_source_buffer_create(content.data(), content.size(), 0, &error);
    if (source != nullptr) handle_.reset(zip_open_from_source(source, ZIP_RDONLY, &error));
    const std::string cause = zip_error_strerror(&error);
    zip_error_fini(&error);
    if (!handle_) {
        zip_source_free(source);
        throw InputError("cannot be unpacked: " + cause);
    }
    const std::size_t limit = std::min(kUnpackedBytes + kUnpackedBytesPerByte * content.size(), limits::kFileBytes);
    for (zip_int64_t member = 0; member < zip_get_num_entries(handle_.get(), 0); ++member) {
        zip_stat_t facts;
        if (zip_stat_index(handle_.get(), member, 0, &facts) != 0)
            throw InputError(fmt::format("cannot be unpacked: {}", zip_strerror(handle_.get())));
        if (facts.size > limit - unpackedBytes_)
            throw InputError(fmt::format("unpacks to too much; the limit for this file is {} MiB", limit >> 20));
        unpackedBytes_ += facts.size;
        sizes_.push_back(facts.size);
        names_.push_back(slashedMemberName(facts.name));
    }
}

std::string ZipArchive::read(std::size_t member) const {
    const auto failure = [&](std::string_view cause) {
        return InputError(fmt::format("{} cannot be unpacked: {}", quote(names_[member]), cause));
    };
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen_index(handle_.get(), member, 0), zip_fclose);
    if (!file) throw failure(zip_strerror(handle_.get()));
    // In pieces, since the stated size may be false. Reaching the end checks the CRC.
    constexpr std::size_t kPiece = 1 << 20;
    std::string content;
    for (zip_int64_t found = 1; found > 0;) {
        const std::size_t start = content.size();
        if (start > sizes_[member]) throw failure("it is longer than the archive says");
        content.resize(start + std::min(kPiece, sizes_[member] - start + 1));
        found = zip_fread(file.get(), &content[start], content.size() - start);
        if (found < 0) throw failure(zip_file_strerror(file.get()));
        content.resize(start + found);
    }
    return content;
}

}  // namespace raywalk
