#include <utility>

#include "engine/truth/part_ids.h"
#include "library/scene_state.h"
#include "scene/animation/rig.h"
#include "scene/graph/edits.h"
#include "scene/graph/part_overrides.h"
#include "scene/graph/tree.h"
#include "scene/graph/visibility.h"

namespace raywalk::api {
namespace {

raywalk::Node nodeInWorld(SceneState& state, std::uint32_t id) {
    return locked(state, [&] {
        const raywalk::Scene& scene = state.loaded.scene;
        return inWorld(posedNodes(scene, scene.settings.clipTime), state.find(id));
    });
}

template <typename Change>
void changePartTransform(raywalk::Scene& scene, ObjectPart part, std::initializer_list<std::string_view> keys,
                         const Change& change) {
    const Transform world = inWorld(posedNodes(scene, scene.settings.clipTime), part.node).transform;
    ModelUse& use = std::get<ModelUse>(scene.nodes.edit(part.node).shape);
    Transform transform = partTransform(use, world, part.entry);
    change(transform);
    setPartTransform(use, world, part.entry, transform);
    eraseChannels(scene, [&](const Channel& channel) {
        constexpr std::string_view kParts = "parts.";
        const std::string_view key = channel.key;
        if (channel.item != scene.nodes.idAt(part.node) || !key.starts_with(kParts)) return false;
        const std::size_t dot = key.rfind('.');
        const std::string_view name = key.substr(kParts.size(), dot - kParts.size());
        return std::ranges::count(keys, key.substr(dot + 1)) > 0 &&
               std::ranges::count(entriesCalled(*use.model, name), part.entry) > 0;
    });
}

template <typename Change>
void changeTransform(SceneState& state, std::uint32_t id, std::initializer_list<std::string_view> keys,
                     const Change& change) {
    locked(state, [&] {
        raywalk::Scene& scene = state.loaded.scene;
        const ObjectPart part = state.find(id);
        if (part.entry != kNoNode) return changePartTransform(scene, part, keys, change);
        const std::size_t index = part.node;
        // The node at rest, in its groups as they are posed.
        const Transform parent = parentTransform(posedNodes(scene, scene.settings.clipTime), index);
        raywalk::Node object = scene.nodes[index];
        object.transform = combined(parent, object.transform);
        change(object.transform);
        object.hidden = false;
        if (const Aabb bounds = objectBounds(object); !bounds.empty()) {
            for (const vec3 corner : {bounds.lower, bounds.upper})
                library::requireNumbers(library::arrayOf(corner), "the node's bounds");
        }
        const Transform local = relativeTo(parent, object.transform, scene.nodes[index].transform);
        if (local != scene.nodes[index].transform) scene.nodes.edit(index).transform = local;
        freeNode(scene, index, keys);
    });
}

}  // namespace

Scene Node::scene() const {
    return Scene(scene_);
}

std::vector<Node> Node::parts() const {
    return locked(*scene_, [&] {
        const auto [index, entry] = scene_->find(id_);
        std::vector<Node> parts;
        const std::size_t count = entry == kNoNode ? partIdCount(scene_->loaded.scene.nodes[index]) : 0;
        const std::uint32_t first = scene_->firstPartIdOf(index);
        parts.reserve(count);
        for (std::uint32_t node = 0; node < count; ++node) parts.push_back(Node(scene_, first + node));
        return parts;
    });
}

std::string Node::name() const {
    return nodeInWorld(*scene_, id_).name;
}

void Node::setName(const std::string& name) {
    locked(*scene_, [&] { scene_->loaded.scene.nodes.edit(scene_->objectOf(id_, "renamed")).name = name; });
}

bool Node::visible() const {
    return !nodeInWorld(*scene_, id_).hidden;
}

void Node::setVisible(bool visible) {
    locked(*scene_, [&] { setHidden(scene_->loaded.scene, std::array{scene_->find(id_)}, !visible); });
}

std::vector<Material> Node::materials() const {
    return locked(*scene_, [&] {
        const raywalk::Scene& scene = scene_->loaded.scene;
        const auto [object, entry] = scene_->find(id_);
        const raywalk::Node& node = scene.nodes[object];
        std::set<std::uint32_t> indices(node.slotMaterials().begin(), node.slotMaterials().end());
        if (indices.empty()) indices.insert(node.material);
        if (entry != kNoNode) indices.clear();
        if (const auto* use = std::get_if<ModelUse>(&node.shape)) {
            for (const PartOverride& edit : use->parts) {
                if (edit.material && (entry == kNoNode || entry == edit.entry)) indices.insert(*edit.material);
            }
        }
        std::vector<Material> all;
        all.reserve(indices.size());
        for (const std::uint32_t index : indices) all.push_back(fieldsOf(scene.materials[index]));
        return all;
    });
}

// It takes the place of the last that it was given, unless another node shares that, so that a loop adds no more.
void Node::setMaterial(const Material& material) {
    const raywalk::Material own = materialOf(material);
    locked(*scene_, [&] {
        raywalk::Scene& scene = scene_->loaded.scene;
        const auto [object, entry] = scene_->find(id_);
        raywalk::Node& node = scene.nodes.edit(object);
        auto* use = std::get_if<ModelUse>(&node.shape);
        if (entry != kNoNode) {
            if (!changePart(node, entry, &PartOverride::material, scene_->materials.add(scene, own))) return;
            scene_->noteGarbage();
            return scene_->noteWork(1);
        }
        std::size_t uses = 0;
        for (const raywalk::Node& each : scene.nodes)
            library::forEachMaterialOf(each, [&](std::uint32_t index) { uses += index == node.material ? 1 : 0; });
        if (uses == 1 && node.slotMaterials().empty()) {
            scene.materials.set(node.material, own);
        } else {
            node.setMaterial(scene_->materials.add(scene, own));
            scene_->noteGarbage();
        }
        if (use == nullptr) return;
        for (PartOverride& edit : use->parts) edit.material.reset();
    });
}

Vec3 Node::translation() const {
    return library::arrayOf(nodeInWorld(*scene_, id_).transform.translation);
}

void Node::setTranslation(const Vec3& translation) {
    changeTransform(*scene_, id_, {"translate"}, [&](Transform& transform) {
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
    changeTransform(*scene_, id_, {"rotate", "quaternion"},
                    [&](Transform& transform) { transform.rotation = Rotation(quaternion); });
}

Vec3 Node::scale() const {
    return library::arrayOf(nodeInWorld(*scene_, id_).transform.scale);
}

void Node::setScale(const Vec3& scale) {
    const vec3 factors = library::vectorOf(scale, "scale");
    library::require(glm::clamp(glm::abs(factors), 1 / kMaxScale, kMaxScale) == glm::abs(factors),
                     "scale: each factor must be from 1e-9 to 1e9 in size");
    changeTransform(*scene_, id_, {"scale"}, [&](Transform& transform) { transform.scale = factors; });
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
    changeTransform(*scene_, id_, {"translate", "rotate", "quaternion", "scale"},
                    [&](Transform& transform) { transform = shears ? whole : apart; });
}

}  // namespace raywalk::api
