#include "core/absent_library.h"
#include "core/error.h"
#include "image/codecs.h"

namespace raywalk::codecs {

Size tiffSize(std::string_view /*bytes*/, const std::filesystem::path& name) {
    throw InputError({name}, needsLibrary("TIFF files need", "libtiff"));
}

StoredImage decodeTiff(std::string_view bytes, const std::filesystem::path& name) {
    return Image8(tiffSize(bytes, name));
}

std::string tiffProfile(std::string_view /*bytes*/) {
    return {};
}

}  // namespace raywalk::codecs
