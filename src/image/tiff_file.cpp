#include "image/tiff_file.h"

#include <array>
#include <cstdio>

#include <fmt/core.h>

#include "core/error.h"
#include "core/limits.h"

namespace raywalk::codecs {

TiffFile::TiffFile(std::string_view bytes, std::filesystem::path name) : bytes_(bytes), name_(std::move(name)) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    if (!options) throw std::bad_alloc();
    const auto ignore = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), noteError, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), ignore, nullptr);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), tmsize_t(limits::kFileBytes));
    const auto write = [](thandle_t, void*, tmsize_t) { return tmsize_t(-1); };
    const auto close = [](thandle_t) { return 0; };
    const auto size = [](thandle_t self) { return toff_t(static_cast<TiffFile*>(self)->bytes_.size()); };
    handle_.reset(
        TIFFClientOpenExt("TIFF", "rm", this, read, write, seek, close, size, nullptr, nullptr, options.get()));
    if (!handle_) fail();
    error_.clear();  // The library got over it.
}

void TiffFile::fail(std::string_view cause) const {
    throw InputError({name_}, fmt::format("is not a readable TIFF image: {}", cause));
}

tmsize_t TiffFile::read(thandle_t self, void* into, tmsize_t wanted) {
    auto& file = *static_cast<TiffFile*>(self);
    if (file.position_ > file.bytes_.size()) return 0;
    const std::size_t count = file.bytes_.copy(static_cast<char*>(into), std::size_t(wanted), file.position_);
    file.position_ += count;
    return tmsize_t(count);
}

toff_t TiffFile::seek(thandle_t self, toff_t offset, int from) {
    auto& file = *static_cast<TiffFile*>(self);
    if (from != SEEK_CUR) file.position_ = from == SEEK_END ? file.bytes_.size() : 0;
    return file.position_ += offset;
}

int TiffFile::noteError(TIFF* /*tiff*/, void* self, const char* /*module*/, const char* format, va_list values) {
    std::array<char, 256> text{};
    std::vsnprintf(text.data(), text.size(), format, values);
    if (std::string& error = static_cast<TiffFile*>(self)->error_; error.empty()) error = text.data();
    return 1;  // Or the library's global handler would print it.
}

}  // namespace raywalk::codecs
