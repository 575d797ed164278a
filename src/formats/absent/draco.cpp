#include "core/absent_library.h"
#include "formats/gltf/draco_mesh.h"

namespace raywalk::gltf {

DracoMesh decodeDraco(const Document& /*document*/, const Property& /*primitive*/, const Property& extension,
                      bool /*asPoints*/) {
    extension.fail(needsLibrary("this compressed mesh needs", "Draco"));
}

}  // namespace raywalk::gltf
