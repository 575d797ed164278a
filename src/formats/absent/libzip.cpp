#include "core/absent_library.h"
#include "core/error.h"
#include "formats/zip/archive.h"

namespace raywalk {

ZipArchive::ZipArchive(std::string_view /*content*/) : handle_(nullptr, nullptr) {
    throw InputError(needsLibrary("unpacking it needs", "libzip"));
}

std::string ZipArchive::read(std::size_t /*member*/) const {
    return {};  // There is no such archive.
}

}  // namespace raywalk
