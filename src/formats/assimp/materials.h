#pragma once

#include <assimp/scene.h>

#include "formats/assimp/imported.h"

namespace raywalk::assimp {

// In the metal-roughness model. An embedded image has the index of its aiTexture.
[[nodiscard]] ImportedMaterial importMaterial(const aiScene& scene, const aiMaterial& source, Format format);

}  // namespace raywalk::assimp
