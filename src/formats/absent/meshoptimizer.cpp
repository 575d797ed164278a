#include "core/absent_library.h"
#include "formats/gltf/meshopt.h"

namespace raywalk::gltf {

std::string decodeMeshopt(const Property& view, std::string_view /*compressed*/, std::size_t /*maxBytes*/) {
    meshoptExtension(view).fail(needsLibrary("this compressed data needs", "meshoptimizer"));
}

}  // namespace raywalk::gltf
