#include <png.h>
#include <zlib.h>

#include "core/error.h"
#include "image/codecs.h"

namespace raywalk::codecs {
namespace {

struct PngWriter {
    PngWriter() = default;
    PngWriter(const PngWriter&) = delete;
    PngWriter& operator=(const PngWriter&) = delete;
    ~PngWriter() { png_destroy_write_struct(&png, &info); }

    static void fail(png_structp /*png*/, png_const_charp cause) {
        throw DeviceError(std::string("a PNG cannot be encoded: ") + cause);
    }
    static void append(png_structp png, png_bytep data, std::size_t length) {
        static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(data), length);
    }

    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, nullptr);
    png_infop info = png_create_info_struct(png);
};

}  // namespace

std::string encodePng(const Image8& ldr, std::string_view comment, bool withAlpha) {
    std::string bytes;
    const PngWriter writer;
    if (writer.info == nullptr) throw std::bad_alloc();
    png_set_write_fn(writer.png, &bytes, PngWriter::append, nullptr);
    png_set_IHDR(writer.png, writer.info, ldr.size.width, ldr.size.height, 8,
                 withAlpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    // With the defaults, writing a simple scene's picture takes longer than tracing it.
    png_set_filter(writer.png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_set_compression_strategy(writer.png, Z_RLE);
    std::string key = "Comment";
    std::string text(comment);
    const png_text chunk{PNG_TEXT_COMPRESSION_NONE, key.data(), text.data()};
    if (!text.empty()) png_set_text(writer.png, writer.info, &chunk, 1);
    png_write_info(writer.png, writer.info);
    if (!withAlpha) png_set_filler(writer.png, 0, PNG_FILLER_AFTER);
    for (int y = 0; y < ldr.size.height; ++y) png_write_row(writer.png, &ldr.at(0, y).r);
    png_write_end(writer.png, nullptr);
    return bytes;
}

}  // namespace raywalk::codecs
