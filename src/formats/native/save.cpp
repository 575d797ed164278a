#include "formats/native/save.h"

#include <algorithm>

#include "core/platform_paths.h"
#include "formats/assets/paths.h"
#include "formats/native/far_scene.h"
#include "formats/native/fields.h"
#include "formats/native/json_patch.h"
#include "formats/native/material_uses.h"
#include "formats/native/values.h"
#include "formats/native/write.h"
#include "scene/graph/part_tree.h"
#include "scene/graph/tree.h"

namespace raywalk {
namespace native {
namespace {

constexpr std::string_view kNewText = "{\n  \"raywalk\": 1\n}\n";

// Whether the file calls a part by its number, or by a name that several share, where the writer would not.
bool callsPartOtherwise(const Json::Value& parts, const Node& object) {
    const auto* use = std::get_if<ModelUse>(&object.shape);
    if (use == nullptr || !parts.isObject()) return false;
    const std::vector<std::string> keys = PartTree(*use->model).keys();
    const std::set<std::string_view> writersKeys(keys.begin(), keys.end());
    return std::ranges::any_of(parts.getMemberNames(), [&](const std::string& key) {
        return !writersKeys.contains(key) && !entriesCalled(*use->model, key).empty();
    });
}

class Saver {
public:
    Saver(const SceneSource& source, const Scene& opened, const Scene& edited, const std::filesystem::path& folder)
        : source_(source),
          opened_(opened),
          edited_(edited),
          isNew_(source.text.empty()),
          text_(source.file, isNew_ ? kNewText : source.text),
          writing_(edited, folder.empty() ? "." : folder),
          materials_(source, opened, edited, text_, writing_) {}

    std::string run() {
        writing_.partMaterial = [this](std::uint32_t material) { return materials_.reference(material); };
        if (fileIdentity(source_.file).parent_path() != writing_.folder) renameFiles();
        for (auto& [mesh, key] : writing_.meshKeys) {
            while (text_.root()["meshes"].isMember(key)) key += '~';
        }
        saveSections();
        saveLights();
        materials_.saveNew();
        saveNodes();
        materials_.saveEdits();
        return text_.result();
    }

private:
    void renameFiles() {
        FileFinder files;
        for (const std::size_t offset : source_.fileNames) {
            const Json::Value& name = text_.at(offset);
            // A name on a server stays as it is written, even where usableName() would drop its folders.
            const bool isOnServer = name.asString().find_first_not_of(kSlashes) >= 2;
            if (isOnServer || isAbsolute(usableName({}, name.asString()))) continue;
            text_.replace(name, writing_.fileName(files.find(source_.file.parent_path(), name.asString())));
        }
    }

    // A file that says nothing of light gets a sun and a sky, but only until it does.
    [[nodiscard]] bool statesLight() const {
        return isNew_ || (source_.wantedLight && (opened_.lights != edited_.lights || opened_.sky != edited_.sky ||
                                                  opened_.ambient != edited_.ambient));
    }

    void saveSections() {
        const Scene defaults;
        for (const Field<Scene>& field : sceneRecord().fields()) {
            if (field.key == "lights") continue;
            const std::string key(field.key);
            const Json::Value& written = text_.root()[key];
            Change change = changeOf(opened_, edited_, writing_,
                                     [&](const Scene& scene) { return field.write(scene, defaults, writing_); });
            if (isNew_ || (key == "sky" && statesLight())) {
                change = {{}, change.brief.isNull() && key == "camera" ? change.after : change.brief};
            } else if (key == "camera" && !written.isMember("eye") && !written.isMember("look_at") &&
                       (change.touches("eye") || change.touches("look_at"))) {
                for (const char* framed : {"eye", "look_at", "focus_distance"}) change.force(framed);
            } else if (key == "sky" && change.touches("image") && !written.isMember("type")) {
                change.force("type");
            }
            patchMember(text_, text_.root(), key, change);
        }
    }

    // Calls changed(origin, index before, index now) for what the file has, and added(index now) for the rest.
    template <typename Item, typename Changed, typename Added>
    void saveItems(const Collection<Item>& before, const Collection<Item>& now, const std::string& key,
                   const Changed& changed, const Added& added) {
        std::unordered_map<ItemId, std::size_t> left;
        for (std::size_t index = 0; index < before.size(); ++index) left[before.idAt(index)] = index;
        for (std::size_t index = 0; index < now.size(); ++index) {
            const auto old = left.extract(now.idAt(index));
            const auto origin = source_.origins.find(now.idAt(index));
            if (old && origin != source_.origins.end()) {
                changed(origin->second, old.mapped(), index);
            } else {
                added(index, old && before[old.mapped()] == now[index]);
            }
        }
        for (std::size_t index = 0; index < before.size(); ++index) {
            const auto origin = source_.origins.find(before.idAt(index));
            if (!left.contains(before.idAt(index)) || origin == source_.origins.end()) continue;
            const auto [offset, included] = origin->second;
            if (!included) text_.remove(text_.at(offset));
            if (included && *included != SIZE_MAX) setUnder(text_, text_.at(offset), overrideKeys(key, *included), {});
        }
    }

    static std::vector<std::string> overrideKeys(const std::string& key, std::size_t number) {
        return {"overrides", key, std::to_string(number)};
    }

    // Null for an included item that has no override yet.
    [[nodiscard]] const Json::Value& writtenAt(const Origin& origin, const std::string& key) const {
        const Json::Value& written = text_.at(origin.offset);
        return origin.included ? valueUnder(written, overrideKeys(key, *origin.included)) : written;
    }

    void patchItem(const Origin& origin, const std::string& key, const Change& change) {
        if (change.before == change.after) return;
        if (const Json::Value& written = writtenAt(origin, key); !written.isNull())
            return patchValue(text_, written, change);
        setUnder(text_, text_.at(origin.offset), overrideKeys(key, *origin.included), difference(change));
    }

    void saveLights() {
        const auto write = [&](const Light& light) { return lightCodec().write(light, writing_); };
        saveItems(
            opened_.lights, edited_.lights, "lights",
            [&](const Origin& origin, std::size_t before, std::size_t now) {
                patchItem(origin, "lights", changeOf(opened_.lights[before], edited_.lights[now], writing_, write));
            },
            [&](std::size_t index, bool unedited) {
                if (!unedited || statesLight())
                    appendUnder(text_, text_.root(), "lights", write(edited_.lights[index]));
            });
        const bool goesDark = edited_.lights.empty() && (isNew_ || !opened_.lights.empty());
        if (goesDark && !text_.root().isMember("lights")) text_.set(text_.root(), "lights", Json::arrayValue);
    }

    // Without what says which shape it is, and its materials.
    Json::Value ownKeys(const Node& node) {
        Json::Value keys = writeObject(node, writing_);
        for (const char* key : {"type", "file", "mesh", "material", "materials"}) keys.removeMember(key);
        return keys;
    }

    void saveNodes() {
        const auto changed = [&](const Origin& origin, std::size_t beforeIndex, std::size_t nowIndex) {
            const Node& before = opened_.nodes[beforeIndex];
            const Node& now = edited_.nodes[nowIndex];
            if (before == now && !materials_.needsNaming(now)) return;
            Change change = changeOf(before, now, writing_, [&](const Node& node) { return ownKeys(node); });
            // An included file's matrix would show through if it were only left out.
            if (origin.included && change.before.isMember("matrix") && !change.after.isMember("matrix")) {
                const mat4 identity(1);
                change.after["matrix"] = numberList({&identity[0].x, 16});
            }
            if (change.touches("parts") && callsPartOtherwise(writtenAt(origin, "objects")["parts"], before))
                change.before["parts"] = true;  // So that all of it is written anew.
            if (!now.isGroup()) materials_.addChange(change, writtenAt(origin, "objects"), before, now);
            patchItem(origin, "objects", change);
        };
        saveItems(opened_.nodes, edited_.nodes, "objects", changed, [&](std::size_t index, bool unedited) {
            if ((unedited && !isNew_) || edited_.nodes[index].isGroup()) return;
            const Node node = inWorld(edited_.nodes, index);
            Json::Value json = writeObject(node, writing_);
            materials_.name(json, node);
            if (json.isMember("mesh"))
                Json::Value(meshKey(std::get<ModelUse>(node.shape).model)).swapPayload(json["mesh"]);
            appendUnder(text_, text_.root(), "objects", json);
        });
    }

    // Adds the mesh, after its parts, unless "meshes" has it.
    std::string meshKey(const std::shared_ptr<const Model>& model) {
        if (const auto own = source_.meshKeys.find(model); own != source_.meshKeys.end()) return own->second;
        const auto add = [&](const void* identity, const Model& mesh) {
            const std::string& key = writing_.meshKeys.at(identity);
            if (addedMeshes_.insert(key).second)
                setUnder(text_, text_.root(), std::array{std::string("meshes"), key}, writeMesh(mesh, writing_));
            return key;
        };
        if (!isSingleMesh(*model)) {
            for (const Submesh& submesh : model->submeshes)
                add(submesh.mesh.get(), Model{.submeshes = {{submesh.mesh}}});
        }
        return add(model.get(), *model);
    }

    const SceneSource& source_;
    const Scene& opened_;
    const Scene& edited_;
    const bool isNew_;
    TextEdits text_;
    Writing writing_;
    MaterialUses materials_;
    std::set<std::string> addedMeshes_;
};

// --size and --spp are given for the preview.
Scene withoutPreviewSettings(Scene edited, const RenderSettings& opened, const RenderSettings& own) {
    RenderSettings& settings = edited.settings;
    const auto restore = [&](auto... field) {
        if (((settings.*field == opened.*field) && ...)) ((settings.*field = own.*field), ...);
    };
    restore(&RenderSettings::size, &RenderSettings::rows);
    restore(&RenderSettings::samples, &RenderSettings::sampling, &RenderSettings::adaptiveThreshold);
    return edited;
}

}  // namespace
}  // namespace native

std::string savedText(const LoadedScene& opened, const Scene& edited, const std::filesystem::path& folder) {
    if (!opened.source) return nativeText(edited, folder);
    const SceneSource& source = *opened.source;
    if (!source.movedText.empty()) {
        SceneSource moved = source;
        moved.text = source.movedText;
        const std::string text = native::Saver(moved, opened.scene, edited, folder).run();
        return native::movedSceneText(folder / source.file.filename(), text, opened.origin, native::SceneMove::Back);
    }
    if (!source.text.empty()) return native::Saver(source, opened.scene, edited, folder).run();
    const Scene stored = native::withoutPreviewSettings(edited, opened.scene.settings, source.settings);
    return source.foreignMaterials.empty() ? nativeText(stored, folder)
                                           : native::Saver(source, opened.scene, stored, folder).run();
}

}  // namespace raywalk
