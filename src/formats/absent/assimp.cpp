#include "formats/assimp/assimp.h"

#include "core/absent_library.h"
#include "core/error.h"

namespace raywalk {

LoadedScene loadWithAssimp(const std::filesystem::path& file, std::string_view /*content*/, LoadContext& /*context*/,
                           assimp::Format /*format*/) {
    throw InputError({file}, needsLibrary("FBX, Collada, 3DS and IFC files need", "assimp"));
}

}  // namespace raywalk
