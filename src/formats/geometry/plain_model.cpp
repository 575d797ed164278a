#include "formats/geometry/plain_model.h"

namespace raywalk {

Node modelObject(std::shared_ptr<const Model> model) {
    ModelUse use{std::move(model)};
    for (std::uint32_t slot = 0; slot < use.model->slotCount; ++slot) use.materials.push_back(slot);
    if (!use.model->variants.empty()) {
        use.materials = use.model->variants.front().materials;
        use.firstVariantMaterial = 0;
    }
    std::string name = use.model->file.stem().string();
    return {.name = std::move(name), .shape = std::move(use)};
}

LoadedScene plainModel(std::shared_ptr<const Model> model) {
    LoadedScene loaded{.wantsCamera = true, .wantsLight = true};
    const bool hasColors = !model->submeshes[0].mesh->colors.empty();
    loaded.scene.materials.push_back(
        {.name = "default", .kind = MaterialKind::Pbr, .color = vec3(hasColors ? 1.0f : 0.7f)});
    std::string name = model->file.stem().string();
    loaded.scene.nodes.push_back({.name = std::move(name), .shape = ModelUse{std::move(model), {0}}});
    return loaded;
}

}  // namespace raywalk
