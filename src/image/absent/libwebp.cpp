#include "core/absent_library.h"
#include "core/error.h"
#include "image/codecs.h"

namespace raywalk::codecs {

Size webpSize(std::string_view /*bytes*/, const std::filesystem::path& name) {
    throw InputError({name}, needsLibrary("WebP files need", "libwebp"));
}

StoredImage decodeWebp(std::string_view bytes, const std::filesystem::path& name) {
    return Image8(webpSize(bytes, name));
}

}  // namespace raywalk::codecs
