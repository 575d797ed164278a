#include "library/scene_state.h"
#include "scene/edits.h"
#include "scene/rig.h"
#include "scene/tree.h"

namespace raywalk::api {
namespace {

raywalk::Node nodeInWorld(SceneState& state, std::uint32_t id) {
    return locked(state, [&] { return inWorld(state.loaded.scene.nodes, state.indexOf(id)); });
}

template <typename Change>
void changeNode(SceneState& state, std::uint32_t id, const Change& change) {
    locked(state, [&] { change(state.loaded.scene.nodes.edit(state.indexOf(id))); });
}

template <typename Change>
void changeTransform(SceneState& state, std::uint32_t id, const Change& change) {
    locked(state, [&] {
        const std::size_t index = state.indexOf(id);
        raywalk::Node object = inWorld(state.loaded.scene.nodes, index);
        change(object.transform);
        object.hidden = false;
        if (const Aabb bounds = objectBounds(object); !bounds.empty()) {
            for (const vec3 corner : {bounds.lower, bounds.upper})
                library::requireNumbers(library::arrayOf(corner), "the node's bounds");
        }
        setWorldTransform(state.loaded.scene.nodes, index, object.transform);
    });
}

}  // namespace

std::string Node::name() const {
    return nodeInWorld(*scene_, id_).name;
}

void Node::setName(const std::string& name) {
    changeNode(*scene_, id_, [&](raywalk::Node& node) { node.name = name; });
}

bool Node::visible() const {
    return !nodeInWorld(*scene_, id_).hidden;
}

void Node::setVisible(bool visible) {
    changeNode(*scene_, id_, [&](raywalk::Node& node) { node.hidden = !visible; });
}

// It takes the place of the last that it was given, unless another node shares that, so that a loop adds no more.
void Node::setMaterial(const Material& material) {
    const raywalk::Material own = materialOf(material);
    changeNode(*scene_, id_, [&](raywalk::Node& node) {
        raywalk::Scene& scene = scene_->loaded.scene;
        const auto usesIt = [&](const raywalk::Node& other) {
            const auto* use = std::get_if<ModelUse>(&other.shape);
            if (use != nullptr && std::ranges::count(use->parts, node.material, &PartEdit::material) > 0) return true;
            if (use != nullptr && !use->materials.empty())
                return use->firstVariantMaterial || std::ranges::count(use->materials, node.material) > 0;
            return &other != &node && other.material == node.material;
        };
        if (node.material >= scene.materials.size() || std::ranges::any_of(scene.nodes, usesIt)) {
            node.material = std::uint32_t(scene.materials.size());
            scene.materials.push_back(own);
        }
        scene.materials.set(node.material, own);
        if (auto* use = std::get_if<ModelUse>(&node.shape)) use->materials.clear();
    });
}

Vec3 Node::translation() const {
    return library::arrayOf(nodeInWorld(*scene_, id_).transform.translation);
}

void Node::setTranslation(const Vec3& translation) {
    changeTransform(*scene_, id_, [&](Transform& transform) {
        transform.translation = library::vectorOf(translation, "translation");
    });
}

std::array<float, 4> Node::rotation() const {
    const glm::quat quaternion = glm::normalize(nodeInWorld(*scene_, id_).transform.rotation.quaternion());
    return {quaternion.x, quaternion.y, quaternion.z, quaternion.w};
}

void Node::setRotation(const std::array<float, 4>& rotation) {
    library::requireNumbers(rotation, "rotation");
    const glm::quat quaternion(rotation[3], rotation[0], rotation[1], rotation[2]);
    library::require(glm::length(quaternion) > 1e-12f, "rotation: a quaternion cannot be zero");
    changeTransform(*scene_, id_, [&](Transform& transform) { transform.rotation = Rotation(quaternion); });
}

Vec3 Node::scale() const {
    return library::arrayOf(nodeInWorld(*scene_, id_).transform.scale);
}

void Node::setScale(const Vec3& scale) {
    const vec3 factors = library::vectorOf(scale, "scale");
    library::require(glm::clamp(glm::abs(factors), 1 / kMaxScale, kMaxScale) == glm::abs(factors),
                     "scale: each factor must be from 1e-9 to 1e9 in size");
    changeTransform(*scene_, id_, [&](Transform& transform) { transform.scale = factors; });
}

Mat4 Node::matrix() const {
    return library::rowsOf(nodeInWorld(*scene_, id_).transform.matrix());
}

void Node::setMatrix(const Mat4& matrix) {
    const mat4 affine = library::affineOf(matrix, "matrix");
    const Transform whole{.translation = affine[3], .base = OptionalMatrix(mat4(mat3(affine)))};
    const Transform apart = decomposed(whole);
    const mat3 shear = mat3(apart.matrix()) - mat3(affine);
    const bool shears = !(glm::length(shear * vec3(1, 0.7f, 0.4f)) < 1e-5f * glm::length(apart.scale));
    changeTransform(*scene_, id_, [&](Transform& transform) { transform = shears ? whole : apart; });
}

}  // namespace raywalk::api
