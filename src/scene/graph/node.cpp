#include "scene/graph/node.h"

#include <algorithm>

#include "scene/animation/rig.h"
#include "scene/graph/part_tree.h"

namespace raywalk {

Aabb ModelUse::bounds() const {
    if (!clip) return parts.empty() ? model->bounds : PartTree(*model).bounds(kNoNode, parts);
    const ModelPose pose(*model, *clip, seconds);
    if (std::ranges::none_of(parts, &PartOverride::reshapes)) return pose.bounds();
    return PartTree(*model).bounds(kNoNode, parts, &pose);
}

void Node::setMaterial(std::uint32_t index) {
    material = index;
    if (auto* use = std::get_if<ModelUse>(&shape)) use->materials.clear();
}

void shiftMaterials(ModelUse& use, std::uint32_t first) {
    for (std::uint32_t& material : use.materials) material += first;
    for (PartOverride& edit : use.parts) {
        if (edit.material) *edit.material += first;
    }
    if (use.firstVariantMaterial) *use.firstVariantMaterial += first;
}

Aabb shapeBounds(const Shape& shape) {
    return std::visit([](const auto& own) { return own.bounds(); }, shape);
}

Aabb objectBounds(const Node& object) {
    return object.hidden ? Aabb{} : transformBounds(object.transform.matrix(), shapeBounds(object.shape));
}

}  // namespace raywalk
