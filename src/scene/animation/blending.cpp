#include "scene/animation/blending.h"

#include <algorithm>

#include "scene/geometry/reshaping.h"

namespace raywalk {
namespace {

Transform blendedTransform(const Transform& from, const Transform& to, float fraction) {
    if (from == to) return from;
    if (from.base != to.base) return transformOf(from.matrix() + fraction * (to.matrix() - from.matrix()));
    return {glm::mix(from.translation, to.translation, fraction),
            Rotation(glm::slerp(glm::normalize(from.rotation.quaternion()), glm::normalize(to.rotation.quaternion()),
                                fraction)),
            glm::mix(from.scale, to.scale, fraction), from.base};
}

void blendParts(std::vector<PartOverride>& parts, const std::vector<PartOverride>& others, float fraction) {
    for (const PartOverride& other : others) {
        const auto place = std::ranges::lower_bound(parts, other.entry, {}, &PartOverride::entry);
        if (place == parts.end() || place->entry != other.entry) parts.insert(place, {other.entry});
    }
    for (PartOverride& part : parts) {
        const auto other = std::ranges::find(others, part.entry, &PartOverride::entry);
        part.transform =
            blendedTransform(part.transform, other == others.end() ? Transform{} : other->transform, fraction);
    }
}

void blendModel(ModelUse& use, const ModelUse& other, float fraction) {
    if (!haveSameTriangles(*use.model, *other.model)) return;
    if (use.clip == other.clip) use.seconds = std::max(glm::mix(use.seconds, other.seconds, fraction), 0.0f);
    if (use.model->nodes.size() == other.model->nodes.size()) blendParts(use.parts, other.parts, fraction);
    if (use.model == other.model || use.model->rig) return;
    std::vector<vec3> vertices = verticesOf(*use.model);
    const std::vector<vec3> ends = verticesOf(*other.model);
    if (vertices == ends) return;
    for (std::size_t i = 0; i < vertices.size(); ++i) vertices[i] = glm::mix(vertices[i], ends[i], fraction);
    use = {.model = reshapedModel(*use.model, vertices), .materials = use.materials, .parts = use.parts};
}

}  // namespace

Scene blendedScene(Scene scene, const Scene& other, std::span<const std::size_t> partners, float fraction) {
    scene.camera = blendedCamera(scene.camera, other.camera, fraction);
    ClipTime& clipTime = scene.settings.clipTime;
    if (clipTime.clip == other.settings.clipTime.clip)
        clipTime.seconds = std::max(glm::mix(clipTime.seconds, other.settings.clipTime.seconds, fraction), 0.0f);
    for (std::size_t index = 0; index < partners.size(); ++index) {
        if (partners[index] >= other.nodes.size() || scene.nodes[index] == other.nodes[partners[index]]) continue;
        const Node& partner = other.nodes[partners[index]];
        Node& node = scene.nodes.edit(index);
        node.transform = blendedTransform(node.transform, partner.transform, fraction);
        auto* use = std::get_if<ModelUse>(&node.shape);
        const auto* otherUse = std::get_if<ModelUse>(&partner.shape);
        if (use != nullptr && otherUse != nullptr) blendModel(*use, *otherUse, fraction);
    }
    for (std::size_t index = 0; scene.lights.size() == other.lights.size() && index < scene.lights.size(); ++index) {
        Light light = scene.lights[index];
        light.position = glm::mix(light.position, other.lights[index].position, fraction);
        scene.lights.set(index, std::move(light));
    }
    return scene;
}

}  // namespace raywalk
