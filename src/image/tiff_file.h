#pragma once

#include <tiffio.h>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace raywalk::codecs {

// libtiff's handle on bytes in memory. It prints nothing, and keeps the library's first error for fail().
class TiffFile {
public:
    TiffFile(std::string_view bytes, std::filesystem::path name);
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    [[nodiscard]] TIFF* handle() const { return handle_.get(); }

    template <typename Value>
    [[nodiscard]] Value field(std::uint32_t tag, Value absent) const {
        TIFFGetField(handle(), tag, &absent);
        return absent;
    }

    // Throws InputError.
    [[noreturn]] void fail(std::string_view cause) const;
    [[noreturn]] void fail() const { fail(error_.empty() ? "it is damaged" : error_); }

private:
    static tmsize_t read(thandle_t self, void* into, tmsize_t wanted);
    static toff_t seek(thandle_t self, toff_t offset, int from);
    static int noteError(TIFF* tiff, void* self, const char* module, const char* format, va_list values);

    std::string_view bytes_;
    std::filesystem::path name_;
    toff_t position_ = 0;
    std::string error_;
    std::unique_ptr<TIFF, decltype(&TIFFClose)> handle_{nullptr, TIFFClose};
};

}  // namespace raywalk::codecs
