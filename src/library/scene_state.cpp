#include "library/scene_state.h"

#include <algorithm>
#include <utility>

#include "engine/truth/part_ids.h"
#include "formats/setup/defaults.h"
#include "scene/animation/rig.h"

namespace raywalk::api {
namespace {

void dropKeys(raywalk::Scene& scene, Channel::Target target, ItemId item,
              std::initializer_list<std::string_view> keys) {
    eraseChannels(scene, [&](const Channel& channel) {
        return channel.target == target && channel.item == item && std::ranges::count(keys, channel.key) > 0;
    });
}

// A copy of the model whose clips leave the camera's `keys` alone; null if they do so already.
std::shared_ptr<const Model> withFreeCameras(const Model& model, std::initializer_list<std::string_view> keys) {
    if (!model.rig || model.rig->cameras.empty()) return nullptr;
    const auto isFreed = [&](const Channel& channel) {
        return channel.target == Channel::Target::Camera && std::ranges::count(keys, channel.key) > 0;
    };
    const bool places = std::ranges::count(keys, "eye") + std::ranges::count(keys, "up") > 0;
    const auto isKeyed = [&](const Clip& clip) { return std::ranges::any_of(clip.channels, isFreed); };
    if (!places && std::ranges::none_of(model.rig->clips, isKeyed)) return nullptr;
    Rig rig = *model.rig;
    if (places) rig.cameras.clear();
    for (Clip& clip : rig.clips) std::erase_if(clip.channels, isFreed);
    const auto freed = std::make_shared<Model>(model);
    freed->rig = std::make_shared<const Rig>(std::move(rig));
    return freed;
}

}  // namespace

std::uint32_t SceneContent::takeIds(ItemId item, std::size_t count, bool areParts) {
    library::require(lastId_ + count <= kLastId, "the scene has had 16,777,216 nodes and parts, and has no more ids");
    const std::uint32_t first = lastId_ + 1;
    lastId_ += std::uint32_t(count);
    owners_[first] = {item, count, areParts};
    return first;
}

std::uint32_t SceneContent::idOf(std::size_t index) {
    const ItemId item = loaded.scene.nodes.idAt(index);
    std::uint32_t& id = ids_[item].own;
    if (id == 0) id = takeIds(item, 1, false);
    return id;
}

std::uint32_t SceneContent::firstPartIdOf(std::size_t index) {
    const std::size_t count = partIdCount(loaded.scene.nodes[index]);
    if (count == 0) return 0;
    const ItemId item = loaded.scene.nodes.idAt(index);
    std::uint32_t& first = ids_[item].firstPart;
    // set() may have given the object another model.
    if (first == 0 || owners_.at(first).count != count) owners_.erase(std::exchange(first, takeIds(item, count, true)));
    return first;
}

std::vector<std::uint32_t> SceneContent::ids() {
    std::vector<std::uint32_t> all(settle().nodes.size());
    for (std::size_t index = 0; index < all.size(); ++index)
        all[index] = loaded.scene.nodes[index].isGroup() ? 0 : idOf(index);
    return all;
}

std::vector<std::uint32_t> SceneContent::firstPartIds() {
    std::vector<std::uint32_t> all(settle().nodes.size());
    for (std::size_t index = 0; index < all.size(); ++index) all[index] = firstPartIdOf(index);
    return all;
}

SceneContent::Numbering SceneContent::numbering() {
    Numbering all{.lastId = lastId_};
    for (std::size_t index = 0; index < settle().nodes.size(); ++index) {
        if (!loaded.scene.nodes[index].isGroup()) all.objects.push_back(ids_[loaded.scene.nodes.idAt(index)]);
    }
    return all;
}

void SceneContent::renumber(const Numbering& numbering) {
    const Collection<raywalk::Node>& nodes = loaded.scene.nodes;
    library::require(objectNumber(nodes, nodes.size()) == numbering.objects.size(),
                     "the scene's files have changed since it was stored");
    lastId_ = numbering.lastId;
    auto ids = numbering.objects.begin();
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        if (nodes[index].isGroup()) continue;
        const auto [own, firstPart] = ids_[nodes.idAt(index)] = *ids++;
        if (own != 0) owners_[own] = {nodes.idAt(index), 1, false};
        if (firstPart != 0) owners_[firstPart] = {nodes.idAt(index), partIdCount(nodes[index]), true};
    }
}

ObjectPart SceneContent::find(std::uint32_t id) const {
    if (const auto next = owners_.upper_bound(id); next != owners_.begin()) {
        const auto& [first, owner] = *std::prev(next);
        const auto index = id - first < owner.count ? loaded.scene.nodes.indexOf(owner.item) : std::nullopt;
        if (index && !owner.areParts) return {*index};
        if (index && partIdCount(loaded.scene.nodes[*index]) == owner.count) return {*index, id - first};
    }
    throw InputError(fmt::format("node {} has been removed from its scene", id));
}

std::size_t SceneContent::objectOf(std::uint32_t id, std::string_view action) const {
    const ObjectPart part = find(id);
    if (part.entry == kNoNode) return part.node;
    throw InputError(fmt::format("node {} is a part of a model, and only a whole object can be {}", id, action));
}

void SceneContent::remove(std::uint32_t id) {
    const std::size_t index = objectOf(id, "removed; hide the part instead");
    loaded.scene.nodes.edit(index).hidden = true;  // Or the camera would go on framing it.
    const ItemId item = loaded.scene.nodes.idAt(index);
    removed_.insert(item);
    owners_.erase(id);
    owners_.erase(ids_.extract(item).mapped().firstPart);
    noteGarbage();
    noteWork(2);  // So that at most half of the list is removed nodes.
}

void SceneContent::noteWork(std::size_t work) {
    work_ += work;
    if (work_ >= loaded.scene.nodes.size()) settle();
}

raywalk::Scene& SceneContent::settle() {
    work_ = 0;
    if (!std::exchange(hasGarbage_, false)) return loaded.scene;
    if (!removed_.empty()) {
        const std::optional<ClipInfo> playing = playingClip();
        loaded.scene.nodes.eraseIds([&](ItemId item) { return removed_.contains(item); });
        eraseChannels(loaded.scene, [&](const Channel& channel) { return removed_.contains(channel.item); });
        removed_ = {};
        keepPlaying(playing);
    }
    materials.freeUnused(loaded.scene);
    models.keepOnly(loaded.scene.nodes);
    return loaded.scene;
}

std::optional<ClipInfo> SceneContent::playingClip() const {
    const std::optional<int> clip = loaded.scene.settings.clipTime.clip;
    if (!clip) return std::nullopt;
    const std::vector<ClipInfo> clips = clipsOf(loaded.scene);
    return std::size_t(*clip) < clips.size() ? std::optional(clips[*clip]) : std::nullopt;
}

void SceneContent::keepPlaying(const std::optional<ClipInfo>& clip) {
    if (!clip) return;
    const std::vector<ClipInfo> clips = clipsOf(loaded.scene);
    const auto same = std::ranges::find_if(clips, [&](const ClipInfo& each) {
        return each.model == clip->model && each.index == clip->index && each.included == clip->included;
    });
    ClipTime& clipTime = loaded.scene.settings.clipTime;
    clipTime = same == clips.end() ? ClipTime{} : ClipTime{int(same - clips.begin()), clipTime.seconds};
}

void freeCamera(SceneState& state, std::initializer_list<std::string_view> keys) {
    raywalk::Scene& scene = state.loaded.scene;
    dropKeys(scene, Channel::Target::Camera, 0, keys);
    std::unordered_map<std::shared_ptr<const Model>, std::shared_ptr<const Model>> freed;
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        const auto* use = std::get_if<ModelUse>(&scene.nodes[index].shape);
        if (use == nullptr || !use->model->rig) continue;
        const auto [entry, isNew] = freed.try_emplace(use->model);
        if (isNew) entry->second = withFreeCameras(*use->model, keys);
        if (!entry->second) continue;
        std::get<ModelUse>(scene.nodes.edit(index).shape).model = entry->second;
        state.noteGarbage();
    }
}

void freeNode(raywalk::Scene& scene, std::size_t index, std::initializer_list<std::string_view> keys) {
    dropKeys(scene, Channel::Target::Node, scene.nodes.idAt(index), keys);
}

raywalk::Camera& SceneContent::touchCamera() {
    if (framed) loaded.scene.camera = sceneAt(std::nullopt).camera;
    framed.reset();
    return loaded.scene.camera;
}

raywalk::Scene SceneContent::sceneAt(std::optional<raywalk::Size> size) {
    raywalk::Scene scene = settle();
    if (size && *size != scene.settings.size) scene.settings.rows.reset();
    scene.settings.size = size.value_or(scene.settings.size);
    if (!framed) return scene;
    raywalk::Scene framing = *framed;
    framing.settings.size = scene.settings.size;
    frameScene(framing);
    scene.camera = framing.camera;
    return scene;
}

}  // namespace raywalk::api
