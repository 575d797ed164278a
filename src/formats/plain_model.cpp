#include "formats/plain_model.h"

namespace raywalk {

LoadedScene plainModel(Mesh mesh, const std::filesystem::path& file) {
    LoadedScene loaded{.wantsCamera = true, .wantsLight = true};
    loaded.scene.materials.push_back(
        {.name = "default", .kind = MaterialKind::Pbr, .color = vec3(mesh.colors.empty() ? 0.7f : 1.0f)});
    loaded.scene.nodes.push_back(
        {.name = file.stem().string(), .shape = ModelUse{makeModel(std::move(mesh), file), {0}}});
    return loaded;
}

}  // namespace raywalk
