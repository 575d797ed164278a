// Only the part of the scene that a path names is turned into JSON and read back, so meshes and images stay shared.
#include "formats/native/set.h"

#include <algorithm>

#include <fmt/core.h>

#include "formats/native/fields.h"
#include "formats/native/json_path.h"
#include "formats/native/print.h"
#include "formats/setup/choices.h"
#include "formats/text/text_reader.h"
#include "scene/animation/posing.h"
#include "scene/graph/part_tree.h"
#include "scene/graph/tree.h"
#include "scene/sun.h"

namespace raywalk {
namespace native {
namespace {

bool isMeshKey(std::string_view key) {
    return std::ranges::count(meshKeys(), key) > 0;
}

// The writer packs a long list into lines of text, where an index would name a line. A path into one needs its items.
void unpackList(Json::Value& mesh, const Model& model, std::string_view path) {
    const std::string key(takeSegment(path));
    if (path.empty() || !isSingleMesh(model) || !mesh.isMember(key) || !mesh[key].isArray() || !mesh[key][0].isString())
        return;
    std::vector<double> numbers;
    for (const Json::Value& line : mesh[key]) {
        const std::string text = line.asString();
        for (TextReader words(text, {}); words.seekWord();) numbers.push_back(parseNumber(words.word()).value_or(0));
    }
    const Mesh& own = *model.submeshes[0].mesh;
    const std::size_t group =
        numbers.size() / (key == "triangles" || key == "slots" ? own.triangles.size() : own.positions.size());
    Json::Value list(Json::arrayValue);
    for (std::size_t index = 0; index < numbers.size(); ++index)
        (group == 1 ? list : list[Json::ArrayIndex(index / group)]).append(numbers[index]);
    mesh[key] = std::move(list);
}

// Null if `before` is no part of the whole.
std::shared_ptr<const Model> withSubmeshReplaced(const Model& whole, const Model& before, const Model& after) {
    if (isSingleMesh(whole) || !isSingleMesh(before)) return nullptr;
    const auto& mesh = before.submeshes[0].mesh;
    if (std::ranges::count(whole.submeshes, mesh, &Submesh::mesh) == 0) return nullptr;
    if (!isSingleMesh(after)) throw InputError("a part cannot have parts");
    std::vector<Submesh> submeshes;
    submeshes.reserve(whole.submeshes.size());
    for (const Submesh& submesh : whole.submeshes)
        submeshes.push_back({submesh.mesh == mesh ? after.submeshes[0].mesh : submesh.mesh, submesh.modelFromMesh});
    return makeModel(std::move(submeshes));
}

// The new value would have no effect while another key overrides it.
void dropOverridingKeys(Json::Value& value, std::string_view section, std::string_view path, const Scene& scene) {
    const std::string_view key = takeSegment(path);
    if (section == "sky" && key == "image" && path.empty()) value.removeMember("type");
    if (section == "sky" && key == "sun" && scene.sky.when) {
        const SunAngles sun = sunOf(scene.sky);
        value["sun"] = jsonObject({{"azimuth", sun.azimuth}, {"elevation", sun.elevation}});
        value.removeMember("when");
    }
    if (section == "camera" && (key == "fov" || key == "extent")) value.removeMember("window");
}

class Setter {
public:
    Setter(LoadedScene& loaded, std::string_view text)
        : loaded_(loaded), scene_(loaded.scene), text_(text), writing_(scene_, {}), reading_(context_, loaded, {}) {
        writing_.withDefaults = true;
        for (std::uint32_t index = 0; index < scene_.materials.size(); ++index) {
            reading_.materials.emplace(writing_.materialKeys[index], index);
        }
        for (const auto& model : writing_.meshes) reading_.meshes.emplace(writing_.meshKeys.at(model.get()), model);
    }

    void set(std::string_view path) {
        const std::size_t warningsBefore = loaded_.warnings.size();
        reading_.assignedPath = path;
        const std::string_view section = takeSegment(path);
        if (section == "materials") {
            setMaterial(path);
        } else if (section == "objects") {
            setObject(path);
        } else if (section == "meshes") {
            setMesh(path);
        } else {
            setSection(section, path);
        }
        if (!reading_.unknownKeys.empty()) throw InputError(reading_.unknownKeys.front());
        context_.textures.followProfiles(loaded_);
        checkScene(scene_, {});
        for (std::size_t index = warningsBefore; index < loaded_.warnings.size(); ++index) {
            if (loaded_.warnings[index].starts_with(": ")) loaded_.warnings[index].insert(0, "assignment");
        }
    }

    [[nodiscard]] Json::Value get(std::string_view path) {
        const std::string_view section = takeSegment(path);
        if (section == "objects") return getObject(path);
        if (section == "materials") {
            const std::string_view key = takeKey(path, reading_.materials);
            const auto known = reading_.materials.find(key);
            if (known == reading_.materials.end()) failForKey(section, key, reading_.materials);
            return valueAt(materialCodec().write(scene_.materials[known->second], writing_), path);
        }
        if (section != "meshes") return valueAt(sectionNamed(section).write(scene_, {}, writing_), path);
        const std::string_view key = takeKey(path, reading_.meshes);
        const auto known = reading_.meshes.find(key);
        if (known == reading_.meshes.end()) failForKey(section, key, reading_.meshes);
        return getMesh(*known->second, path);
    }

private:
    [[nodiscard]] Json::Value getMesh(const Model& model, std::string_view path) {
        Json::Value mesh = writeMesh(model, writing_);
        for (const std::string& key : mesh.getMemberNames()) {
            if (path.empty() || path.starts_with(key)) unpackList(mesh, model, key + ".0");
        }
        return valueAt(mesh, path);
    }

    [[nodiscard]] Json::Value getObject(std::string_view path) {
        const std::size_t index = nodeIndex(takeSegment(path));
        if (index == scene_.nodes.size()) throw InputError("there is no such object");
        const auto* use = std::get_if<ModelUse>(&scene_.nodes[index].shape);
        if (use != nullptr && use->model->file.empty() && isMeshKey(path.substr(0, path.find('.'))))
            return getMesh(*use->model, path);
        return valueAt(writeObject(inWorld(scene_.nodes, index), writing_), path);
    }

    static const Field<Scene>& sectionNamed(std::string_view key) {
        const auto& fields = sceneRecord().fields();
        const auto section = std::ranges::find(fields, key, &Field<Scene>::key);
        if (section != fields.end()) return *section;
        throw InputError(fmt::format("unknown key {}; the nearest known one is \"{}\"", quote(key),
                                     nearestWord(key, topLevelKeys())));
    }

    // The node lives until the next call.
    JsonNode changed(std::string_view name, Json::Value value, std::string_view path) {
        assignAt(value, path, text_);
        return asNode(name, std::move(value));
    }

    JsonNode asNode(std::string_view name, Json::Value value) {
        Json::Value root(Json::objectValue);
        root[std::string(name)] = std::move(value);
        return document_.emplace(std::filesystem::path(), std::move(root)).root().members().front();
    }

    // A key may have dots in it, as Blender's "Material.001" has, so the longest that fits is taken.
    template <typename Map>
    static std::string_view takeKey(std::string_view& path, const Map& known) {
        for (std::size_t end = path.size(); end != std::string_view::npos && end > 0; end = path.rfind('.', end - 1)) {
            const std::string_view key = path.substr(0, end);
            if (!known.contains(key)) continue;
            path.remove_prefix(std::min(path.size(), end + 1));
            return key;
        }
        return takeSegment(path);
    }

    template <typename Map>
    [[noreturn]] static void failForKey(std::string_view section, std::string_view key, const Map& known) {
        std::vector<std::string_view> keys;
        keys.reserve(known.size());
        for (const auto& entry : known) keys.push_back(entry.first);
        throw InputError(fmt::format("\"{}\" has no {}{}", section, quote(key),
                                     keys.empty() ? "" : "; the nearest is " + quote(nearestWord(key, keys))));
    }

    void hold(const TextureCache::Handle& image, bool holdsColors) {
        if (!image || image->file.empty()) return;
        if (holdsColors) return context_.textures.adoptColors(image);
        context_.textures.adopt(image);
    }

    void setSection(std::string_view key, std::string_view path) {
        const Field<Scene>* section = &sectionNamed(key);
        hold(scene_.sky.image, scene_.sky.srgb);
        const Scene defaults;
        Json::Value value = section->write(scene_, defaults, writing_);
        if (text_ != "null" || path == "image") dropOverridingKeys(value, key, path, scene_);
        if (key == "lights" && path.empty())
            eraseChannels(scene_, [](const Channel& channel) { return channel.target == Channel::Target::Light; });
        const JsonNode node = changed(key, std::move(value), path);
        Collection<Light> lights = scene_.lights;
        section->reset(scene_);
        if (!node.isNull()) section->read(node, scene_, reading_);
        lights.follow(scene_.lights);
        scene_.lights = std::move(lights);
        const std::string_view inner = takeSegment(path);
        if (key == "camera" && (inner.empty() || inner == "eye" || inner == "look_at")) loaded_.wantsCamera = false;
        if (key == "lights" || key == "sky" || key == "ambient") loaded_.wantsLight = false;
    }

    void setMaterial(std::string_view path) {
        const std::string_view key = takeKey(path, reading_.materials);
        const auto known = reading_.materials.find(key);
        if (known == reading_.materials.end()) {
            if (key.empty() || !path.empty()) failForKey("materials", key, reading_.materials);
            addMaterial(changed(key, {}, path), key, reading_);
            return;
        }
        const Material& old = scene_.materials[known->second];
        for (const TextureMap& map : old.maps) hold(map.image, map.srgb);
        Material material{.name = old.name};
        materialCodec().read(changed(key, materialCodec().write(old, writing_), path), material, reading_);
        scene_.materials.set(known->second, std::move(material));
    }

    [[nodiscard]] std::size_t nodeIndex(std::string_view part) const {
        const Collection<Node>& nodes = scene_.nodes;
        const std::size_t count = objectNumber(nodes, nodes.size());
        const std::optional<std::int64_t> number = parseInteger(part);
        if (number && *number >= 0 && std::size_t(*number) <= count) return nodeOfObject(nodes, std::size_t(*number));
        const auto named =
            std::ranges::find_if(nodes, [&](const Node& node) { return node.name == part && !node.isGroup(); });
        if (named != nodes.end()) return named.index();
        throw InputError(fmt::format("there is no object {} among {}, counted from 0", quote(part), count));
    }

    // The native form lists the slots' materials, and so forgets that they are the model's own.
    static void keepVariants(const Node& before, Node& now) {
        const auto* old = std::get_if<ModelUse>(&before.shape);
        auto* use = std::get_if<ModelUse>(&now.shape);
        if (!old || !use || old->model != use->model || use->firstVariantMaterial) return;
        use->firstVariantMaterial = old->firstVariantMaterial;
        chooseVariant(*use, std::exchange(use->variant, old->variant));
    }

    // An object that is given one of a mesh's keys gets a mesh of its own. Others that shared it keep the old one.
    void spellOutMesh(Json::Value& object, const Model& model, std::string_view path) {
        if (!isMeshKey(path.substr(0, path.find('.')))) return;
        Json::Value mesh = writeMesh(model, writing_);
        unpackList(mesh, model, path);
        object.removeMember("mesh");
        for (const std::string& key : mesh.getMemberNames()) addMember(object, key, std::move(mesh[key]));
    }

    // Returns whether the path names a part. A part's name may have dots in it, and several parts may share one.
    bool assignToParts(Json::Value& object, const Model& model, std::string_view path) const {
        if (takeSegment(path) != "parts" || model.file.empty()) return false;
        for (std::size_t end = path.size(); end != std::string_view::npos && end > 0; end = path.rfind('.', end - 1)) {
            const std::vector<std::uint32_t> entries = entriesCalled(model, path.substr(0, end));
            if (entries.empty()) continue;
            const std::string_view inner = path.substr(std::min(path.size(), end + 1));
            const std::vector<std::string> keys = PartTree(model).keys();
            for (const std::uint32_t entry : entries) {
                Json::Value& part = object["parts"][keys[entry]];
                if (inner == "rotate") part.removeMember("quaternion");
                assignAt(part, inner, text_);
                if (part.isNull()) object["parts"].removeMember(keys[entry]);
            }
            return true;
        }
        return false;
    }

    // An object's values are those that it has in the world, whatever groups it is in.
    void setObject(std::string_view path) {
        Collection<Node>& nodes = scene_.nodes;
        if (path.empty()) {
            nodes.clear();
            scene_.includedClips.clear();
            for (const JsonNode& item : changed("objects", {}, path).items()) addObjects(item, reading_);
            return;
        }
        const std::size_t index = nodeIndex(takeSegment(path));
        const std::size_t end = nodes.size();
        Json::Value value;
        bool isAssigned = false;
        if (index < end) {
            value = writeObject(inWorld(nodes, index), writing_);
            const ModelUse* const use = std::get_if<ModelUse>(&nodes[index].shape);
            if (use != nullptr && !use->model->file.empty())
                reading_.heldModels[{writing_.fileName(use->model->file), use->model->scene}] = use->model;
            const bool needsOwnMaterials =
                path == "file" || path == "scene" || (path == "variant" && use && !hasVariants(*use));
            if (path == "material" || path.starts_with("material.") || needsOwnMaterials)
                value.removeMember("materials");
            if (path == "file") {
                value.removeMember("scene");
                value.removeMember("variant");
                value.removeMember("parts");
            }
            if (path == "rotate") value.removeMember("quaternion");
            if (path == "clip" && text_ == "null") value.removeMember("time");
            if (use != nullptr && use->model->file.empty()) spellOutMesh(value, *use->model, path);
            isAssigned = use != nullptr && assignToParts(value, *use->model, path);
        }
        const JsonNode node =
            isAssigned ? asNode("objects", std::move(value)) : changed("objects", std::move(value), path);
        for (const std::string_view key : meshKeys()) {
            if (node.isObject() && node.find("mesh") && node.find(key))
                throw InputError(fmt::format("an object has either \"mesh\" or \"{}\" of its own", key));
        }
        if (!node.isNull()) addObjects(node, reading_);
        if (index == end) return;

        std::vector<Node> added(Collection<Node>::Iterator(&nodes, end), nodes.end());
        std::unordered_map<ItemId, std::size_t> newIndices;
        for (std::size_t each = end; each < nodes.size(); ++each) newIndices[nodes.idAt(each)] = index + each - end;
        nodes.erase(end, added.size());
        for (Node& each : added) each.depth += nodes[index].depth;
        if (!added.empty()) keepVariants(nodes[index], added[0]);
        if (!added.empty())
            added[0].transform = relativeTo(parentTransform(nodes, index), added[0].transform, nodes[index].transform);
        nodes.replace(index, 1, std::move(added));
        // The nodes of a scene that was just included have new ids in their new places.
        for (Clip& clip : scene_.includedClips) {
            for (Channel& channel : clip.channels) {
                if (newIndices.contains(channel.item)) channel.item = nodes.idAt(newIndices[channel.item]);
            }
        }
    }

    void setMesh(std::string_view path) {
        const std::string_view key = takeKey(path, reading_.meshes);
        const auto known = reading_.meshes.find(key);
        if (known == reading_.meshes.end()) failForKey("meshes", key, reading_.meshes);
        Json::Value value = writeMesh(*known->second, writing_);
        unpackList(value, *known->second, path);
        const JsonNode node = changed(key, std::move(value), path);
        node.warnOfUnknownKeys(meshKeys(), reading_.unknownKeys);
        std::map<std::shared_ptr<const Model>, std::shared_ptr<const Model>> successors{
            {known->second, readMesh(node, reading_)}};
        for (const auto& whole : writing_.meshes) {
            if (auto changedWhole = withSubmeshReplaced(*whole, *known->second, *successors.at(known->second)))
                successors.emplace(whole, std::move(changedWhole));
        }
        for (std::size_t index = 0; index < scene_.nodes.size(); ++index) {
            const ModelUse* const old = std::get_if<ModelUse>(&scene_.nodes[index].shape);
            if (old == nullptr || !successors.contains(old->model)) continue;
            Node& object = scene_.nodes.edit(index);
            ModelUse* const use = &std::get<ModelUse>(object.shape);
            use->model = successors.at(use->model);
            if (!use->materials.empty()) use->materials.resize(use->model->slotCount, object.material);
        }
    }

    LoadedScene& loaded_;
    Scene& scene_;
    std::string_view text_;
    LoadContext context_{LoadOptions{.assets = loaded_.assets, .surveyOrigin = sceneOrigin(scene_)}};
    Writing writing_;
    Reading reading_;
    std::optional<JsonDocument> document_;
};

}  // namespace
}  // namespace native

void setValues(LoadedScene& loaded, std::span<const std::string> assignments) {
    if (assignments.empty()) return;
    LoadedScene changed = loaded;
    for (const std::string_view assignment : assignments) {
        try {
            const std::size_t equals = assignment.find('=');
            if (equals == std::string_view::npos) throw InputError("expected PATH=VALUE, such as lights.0.intensity=3");
            native::Setter(changed, assignment.substr(equals + 1)).set(assignment.substr(0, equals));
        } catch (const InputError& error) {
            // The values were in no file, so their locations are empty.
            const std::string_view cause = error.what();
            throw InputError(fmt::format("{}: {}", quote(assignment), cause.substr(cause.starts_with(": ") ? 2 : 0)),
                             Hint::CheckAssignment);
        }
    }
    loaded = std::move(changed);
}

std::string valueText(LoadedScene loaded, std::string_view path) {
    try {
        return native::jsonString(native::Setter(loaded, {}).get(path));
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", quote(path), error.what()));
    }
}

}  // namespace raywalk
