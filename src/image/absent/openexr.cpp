#include "core/absent_library.h"
#include "core/error.h"
#include "image/codecs.h"

namespace raywalk::codecs {

Size exrSize(std::string_view /*bytes*/, const std::filesystem::path& name) {
    throw InputError({name}, needsLibrary("EXR files need", "OpenEXR"));
}

StoredImage decodeExr(std::string_view bytes, const std::filesystem::path& name) {
    return Image8(exrSize(bytes, name));
}

void checkExrIsBuiltIn(const std::filesystem::path& name) {
    (void)exrSize({}, name);
}

std::string encodeExr(const ImageF& /*hdr*/, const ExrLayers& /*layers*/, std::string_view /*comment*/) {
    throw InputError(needsLibrary("EXR files need", "OpenEXR"));
}

}  // namespace raywalk::codecs
