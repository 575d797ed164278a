#include "scene/animation/posing.h"

#include <algorithm>
#include <set>
#include <utility>

#include "scene/animation/rig.h"
#include "scene/animation/values.h"
#include "scene/graph/tree.h"

namespace raywalk {
namespace {

constexpr int kBoundsSteps = 128;

template <typename Item>
void applyChannel(Collection<Item>& items, std::size_t index, std::string_view key, std::span<const float> value) {
    if (index >= items.size()) return;
    Item item = items[index];
    setValue(item, key, value);
    items.set(index, std::move(item));
}

// Null if the number is that of a model's clip, or of none.
const Clip* sceneClip(const Scene& scene, std::size_t number) {
    if (number < scene.clips.size()) return &scene.clips[number];
    const std::vector<ClipInfo> clips = scene.includedClips.empty() ? std::vector<ClipInfo>() : clipsOf(scene);
    return number < clips.size() && clips[number].included ? &scene.includedClips[clips[number].index] : nullptr;
}

// A track holds its last key, so no time is too late.
void applyChannels(Scene& scene, const Clip& clip, float seconds) {
    ChannelTargets targets(scene);
    std::vector<float> value;
    for (const Channel& channel : clip.channels) {
        const std::optional<std::size_t> index = targets.indexOf(channel);
        if (!index) continue;
        value = channel.valueAt(std::max(seconds, 0.0f), std::move(value));
        if (channel.target == Channel::Target::Node) applyChannel(scene.nodes, *index, channel.key, value);
        if (channel.target == Channel::Target::Light) applyChannel(scene.lights, *index, channel.key, value);
        if (channel.target == Channel::Target::Material) applyChannel(scene.materials, *index, channel.key, value);
        if (channel.target == Channel::Target::Camera) setValue(scene.camera, channel.key, value);
    }
}

// Sets the values of a scene's clip, or starts a model's on its objects.
void applyClip(Scene& scene, ClipTime clipTime) {
    if (!clipTime.clip) return;
    if (const Clip* own = sceneClip(scene, *clipTime.clip)) return applyChannels(scene, *own, clipTime.seconds);
    const std::vector<ClipInfo> clips = clipsOf(scene);
    if (std::size_t(*clipTime.clip) >= clips.size()) return;
    const ClipInfo& clip = clips[*clipTime.clip];
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        const auto* use = std::get_if<ModelUse>(&scene.nodes[index].shape);
        if (use == nullptr || use->model != clip.model) continue;
        auto& played = std::get<ModelUse>(scene.nodes.edit(index).shape);
        played.clip = clip.index;
        played.seconds = std::clamp(clipTime.seconds, 0.0f, clip.seconds);
    }
}

vec3 unitOrDown(vec3 direction) {
    return direction == vec3(0) ? vec3(0, 0, -1) : vec3(glm::normalize(glm::dvec3(direction)));
}

// What one object's clip does besides moving its meshes.
class PlayingObject {
public:
    PlayingObject(const ModelUse& use, const Transform& world)
        : use_(use), rig_(*use.model->rig), world_(world.matrix()), pose_(*use.model, *use.clip, use.seconds) {}

    void changeMaterials(Collection<Material>& materials) const {
        const std::vector<MaterialVariant>& variants = use_.model->variants;
        for (const Channel& channel : channels()) {
            for (std::uint32_t slot = 0; channel.target == Channel::Target::Material && slot < use_.materials.size();
                 ++slot) {
                const std::uint32_t own = variants.empty() ? slot : variants[use_.variant].materials.at(slot);
                if (own == channel.item)
                    applyChannel(materials, use_.materials[slot], channel.key, channel.valueAt(pose_.seconds()));
            }
        }
    }

    // `taken` marks the lights that another node has moved.
    void moveLights(Collection<Light>& lights, std::vector<bool>& taken) const {
        for (const auto& [node, source, rest] : rig_.lights) {
            std::size_t index = 0;
            const auto matches = [&](const Light& light) {
                return light.name == rest.name && light.source.index() == rest.source.index() &&
                       standsAt(rest.position, rest.direction, light.position, light.direction);
            };
            while (index < lights.size() && (taken[index] || !matches(lights[index]))) ++index;
            if (index == lights.size()) continue;
            taken[index] = true;
            Light light = lights[index];
            if (light.intensity == 0) light.intensity = rest.intensity;  // It is hidden at rest.
            const mat4 matrix = world_ * pose_.modelFromNode(node);
            if (matrix * 0.0f == mat4(0)) {
                light.position = matrix[3];
                light.direction = turned(node, rest.direction, {0, 0, -1});
            }
            applyOwn(light, Channel::Target::Light, source);
            if (pose_.isHidden(node)) light.intensity = 0;
            lights.set(index, std::move(light));
        }
    }

    bool moveCamera(Camera& camera) const {
        for (const auto& [node, source, rest] : rig_.cameras) {
            const mat4 matrix = world_ * pose_.modelFromNode(node);
            if (!standsAt(rest.eye, rest.lookAt - rest.eye, camera.eye, camera.lookAt - camera.eye) ||
                matrix * 0.0f != mat4(0))
                continue;
            camera.lookAt = vec3(matrix[3]) +
                            glm::distance(camera.eye, camera.lookAt) * turned(node, rest.lookAt - rest.eye, {0, 0, -1});
            camera.eye = matrix[3];
            camera.up = turned(node, rest.up, {0, 1, 0});
            applyOwn(camera, Channel::Target::Camera, source);
            return true;
        }
        return false;
    }

private:
    [[nodiscard]] const std::vector<Channel>& channels() const { return rig_.clips[*use_.clip].channels; }

    // Where the node has taken a direction of the rest pose. That is one of its own axes: `usual` in glTF and Collada,
    // and another in FBX.
    [[nodiscard]] vec3 turned(std::uint32_t node, vec3 atRest, vec3 usual) const {
        mat3 axes(1);
        for (std::uint32_t link = node; link != kNoNode; link = use_.model->nodes[link].parent)
            axes = mat3(use_.model->nodes[link].transform.matrix()) * axes;
        vec3 own = usual;
        for (int axis = 0; axis < 3 && axes * usual != vec3(0); ++axis) {
            const float cosine = glm::dot(unitOrDown(axes[axis]), unitOrDown(atRest));
            if (axes[axis] != vec3(0) && std::abs(cosine) > 0.9999f) own = mat3(cosine < 0 ? -1 : 1)[axis];
        }
        return unitOrDown(mat3(world_ * pose_.modelFromNode(node)) * own);
    }

    template <typename Item>
    void applyOwn(Item& item, Channel::Target target, std::uint32_t index) const {
        for (const Channel& channel : channels()) {
            if (channel.target == target && channel.item == index)
                setValue(item, channel.key, channel.valueAt(pose_.seconds()));
        }
    }

    [[nodiscard]] bool standsAt(vec3 restPoint, vec3 restDirection, vec3 point, vec3 direction) const {
        return glm::distance(transformPoint(world_, restPoint), point) <=
                   1e-5f * (glm::length(point) + glm::length(world_[3])) &&
               glm::distance(unitOrDown(mat3(world_) * restDirection), unitOrDown(direction)) < 1e-4f;
    }

    const ModelUse& use_;
    const Rig& rig_;
    mat4 world_;
    ModelPose pose_;
};

// Calls visit(PlayingObject) for each posed object for which wanted(rig, clip) holds.
template <typename Wanted, typename Visit>
void forEachPlaying(const Collection<Node>& nodes, const Wanted& wanted, const Visit& visit) {
    forEachObject(nodes, [&](std::size_t, const Node& object, const Transform& world) {
        const auto* use = std::get_if<ModelUse>(&object.shape);
        if (use != nullptr && use->clip && wanted(*use->model->rig, *use->clip)) visit(PlayingObject(*use, world));
    });
}

}  // namespace

std::vector<ClipInfo> clipsOf(const Scene& scene) {
    std::vector<ClipInfo> clips;
    ChannelTargets targets(scene);
    const auto addAll = [&](const std::vector<Clip>& own, bool included) {
        for (std::uint32_t index = 0; index < own.size(); ++index) {
            ClipInfo& info = clips.emplace_back(ClipInfo{own[index].name, 0, nullptr, index, included});
            for (const Channel& channel : own[index].channels) {
                if (targets.indexOf(channel)) info.seconds = std::max(info.seconds, channel.lastKeySeconds());
            }
        }
    };
    addAll(scene.clips, false);
    std::set<const Model*> seen;
    for (const Node& node : scene.nodes) {
        const auto* use = std::get_if<ModelUse>(&node.shape);
        if (use == nullptr || !use->model || !use->model->rig || !seen.insert(use->model.get()).second) continue;
        std::uint32_t index = 0;
        for (const Clip& clip : use->model->rig->clips) clips.push_back({clip.name, clip.seconds, use->model, index++});
    }
    addAll(scene.includedClips, true);
    for (std::size_t index = 0; index < clips.size(); ++index) {
        if (clips[index].name.empty()) clips[index].name = "animation " + std::to_string(index);
    }
    return clips;
}

std::vector<std::string> clipNames(const Scene& scene) {
    std::vector<std::string> names;
    for (ClipInfo& clip : clipsOf(scene)) names.push_back(std::move(clip.name));
    return names;
}

Scene posedScene(Scene scene, ClipTime clipTime) {
    const Camera camera = scene.camera;
    applyClip(scene, clipTime);
    scene.camera = camera;
    std::vector<bool> taken(scene.lights.size());
    const auto changesMore = [](const Rig& rig, std::uint32_t clip) {
        return !rig.lights.empty() ||
               std::ranges::count(rig.clips[clip].channels, Channel::Target::Material, &Channel::target) > 0;
    };
    forEachPlaying(scene.nodes, changesMore, [&](const PlayingObject& object) {
        object.changeMaterials(scene.materials);
        object.moveLights(scene.lights, taken);
    });
    return scene;
}

Collection<Node> posedNodes(const Scene& scene, ClipTime clipTime) {
    const Clip* clip = clipTime.clip ? sceneClip(scene, *clipTime.clip) : nullptr;
    if (clip == nullptr) return scene.nodes;
    Collection<Node> nodes = scene.nodes;
    ItemFinder finder(scene.nodes);
    for (const Channel& channel : clip->channels) {
        if (channel.target != Channel::Target::Node) continue;
        if (const auto index = finder.indexOf(channel.item))
            setValue(nodes.edit(*index), channel.key, channel.valueAt(clipTime.seconds));
    }
    return nodes;
}

Camera posedCamera(const Scene& scene, ClipTime clipTime, Camera camera) {
    if (!clipTime.clip) return camera;
    Scene posed = scene;
    posed.camera = camera;
    applyClip(posed, clipTime);
    if (posed.camera != camera) return posed.camera.eye == posed.camera.lookAt ? camera : posed.camera;
    bool moved = false;
    const auto hasCameras = [&](const Rig& rig, std::uint32_t) { return !moved && !rig.cameras.empty(); };
    forEachPlaying(posed.nodes, hasCameras, [&](const PlayingObject& object) { moved = object.moveCamera(camera); });
    return camera;
}

Aabb boundsOverClip(const Scene& scene, std::optional<int> clip) {
    const std::vector<ClipInfo> clips = clip ? clipsOf(scene) : std::vector<ClipInfo>();
    if (!clip || std::size_t(*clip) >= clips.size()) return sceneBounds(scene);
    Aabb bounds;
    for (int step = 0; step <= kBoundsSteps; ++step) {
        Scene posed = scene;
        applyClip(posed, {clip, clips[*clip].seconds * float(step) / kBoundsSteps});
        bounds.add(sceneBounds(posed));
    }
    return bounds;
}

std::optional<std::size_t> ChannelTargets::indexOf(const Channel& channel) {
    switch (channel.target) {
        case Channel::Target::Node: return nodes_.indexOf(channel.item);
        case Channel::Target::Light: return lights_.indexOf(channel.item);
        case Channel::Target::Material: return materials_.indexOf(channel.item);
        case Channel::Target::Camera: break;
    }
    return 0;
}

void adoptIncludedClips(Scene& scene) {
    const std::vector<ClipInfo> clips = clipsOf(scene);
    if (std::optional<int>& chosen = scene.settings.clipTime.clip; chosen && std::size_t(*chosen) < clips.size()) {
        const ClipInfo& clip = clips[*chosen];
        if (clip.included) chosen = int(scene.clips.size() + clip.index);
        if (clip.model) *chosen += int(scene.includedClips.size());
    }
    for (Clip& clip : std::exchange(scene.includedClips, {})) scene.clips.push_back(std::move(clip));
}

}  // namespace raywalk
