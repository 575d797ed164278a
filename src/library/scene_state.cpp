#include "library/scene_state.h"

#include "formats/defaults.h"

namespace raywalk::api {

std::uint32_t SceneState::idOf(std::size_t index) {
    const ItemId item = loaded.scene.nodes.idAt(index);
    const auto [entry, isNew] = ids_.try_emplace(item, std::uint32_t(places_.size() + 1));
    if (isNew) {
        library::require(places_.size() < 1 << 24, "the scene has had 16,777,216 nodes, and has no more ids");
        places_.push_back({item, index});
    }
    return entry->second;
}

std::vector<std::uint32_t> SceneState::ids() {
    std::vector<std::uint32_t> all(loaded.scene.nodes.size());
    for (std::size_t index = 0; index < all.size(); ++index)
        all[index] = loaded.scene.nodes[index].isGroup() ? 0 : idOf(index);
    return all;
}

std::size_t SceneState::indexOf(std::uint32_t id) {
    const Collection<raywalk::Node>& nodes = loaded.scene.nodes;
    Place& place = places_.at(id - 1);
    if (place.index >= nodes.size() || nodes.idAt(place.index) != place.item)
        place.index = nodes.indexOf(place.item).value_or(SIZE_MAX);
    if (place.index == SIZE_MAX) throw InputError(fmt::format("node {} has been removed from its scene", id));
    return place.index;
}

raywalk::Camera& SceneState::touchCamera() {
    if (framed) loaded.scene.camera = sceneAt(std::nullopt).camera;
    framed.reset();
    return loaded.scene.camera;
}

raywalk::Scene SceneState::sceneAt(std::optional<raywalk::Size> size) const {
    raywalk::Scene scene = loaded.scene;
    if (size && *size != scene.settings.size) scene.settings.rows.reset();
    scene.settings.size = size.value_or(scene.settings.size);
    if (!framed) return scene;
    raywalk::Scene framing = *framed;
    framing.settings.size = scene.settings.size;
    frameScene(framing);
    scene.camera = framing.camera;
    return scene;
}

raywalk::Material materialOf(const Material& material) {
    for (const auto& [share, name] : {std::pair{material.metallic, "metallic"},
                                      {material.roughness, "roughness"},
                                      {material.transmission, "transmission"}})
        library::require(share >= 0 && share <= 1, fmt::format("{} is {}; expected a number from 0 to 1", name, share));
    library::require(material.ior >= 1 && material.ior <= 100,
                     fmt::format("ior is {}; expected a number from 1 to 100", material.ior));
    const vec3 color = library::vectorOf(material.color, "color");
    const vec3 emission = library::vectorOf(material.emission, "emission");
    library::require(glm::min(glm::min(color, emission), 0.0f) == vec3(0), "color and emission cannot be negative");
    return {
        .name = material.name,
        .kind = MaterialKind::Pbr,
        .color = color,
        .emission = emission,
        .ior = material.ior,
        .pbr = {.metallic = material.metallic, .roughness = material.roughness, .transmission = material.transmission}};
}

}  // namespace raywalk::api
