#include "formats/native/native.h"

#include <algorithm>

#include <fmt/core.h>

#include "formats/native/fields.h"
#include "formats/native/open_media.h"
#include "formats/text/text_reader.h"
#include "scene/animation/posing.h"

namespace raywalk {
namespace native {
namespace {

void checkVersion(const JsonNode& root) {
    const std::optional<JsonNode> version = root.find("raywalk");
    if (!version) root.fail(fmt::format("is not marked as a scene; expected the key \"raywalk\": {}", kFormatVersion));
    if (version->number() != kFormatVersion)
        version->expected(fmt::format("{}, the version that this program reads", kFormatVersion));
}

// Decodes them together, on all cores.
void loadImagesOf(const std::vector<JsonNode>& materials, Reading& reading) {
    std::vector<TextureRequest> requests;
    for (const JsonNode& material : materials) {
        const std::optional<JsonNode> maps = material.find("maps");
        if (!maps) continue;
        for (const JsonNode& map : maps->members()) {
            const JsonNode image = map.isObject() ? map.find("image").value_or(map) : map;
            if (image.isText()) requests.push_back({reading.file(image), image.where()});
        }
    }
    (void)reading.context.textures.load(requests, reading.loaded);
}

void readContent(const JsonNode& root, Reading& reading) {
    SceneSource* const source = reading.context.source();
    if (const auto section = root.find("materials")) {
        const std::vector<JsonNode> materials = section->members();
        loadImagesOf(materials, reading);
        for (const JsonNode& material : materials) {
            const std::uint32_t index = addMaterial(material, material.name(), reading);
            reading.materials.emplace(material.name(), index);
            if (source) source->materialKeys[reading.loaded.scene.materials.idAt(index)] = material.name();
        }
    }
    if (const auto section = root.find("meshes")) {
        // A mesh that another's "parts" name is read first, since tools sort keys.
        std::vector<JsonNode> meshes = section->members();
        std::ranges::stable_partition(meshes, [](const JsonNode& mesh) { return !mesh.find("parts"); });
        for (const JsonNode& mesh : meshes) {
            mesh.warnOfUnknownKeys(meshKeys(), reading.unknownKeys);
            const auto entry = reading.meshes.emplace(mesh.name(), readMesh(mesh, reading)).first;
            if (source) source->meshKeys[entry->second] = entry->first;
        }
    }
    if (const auto section = root.find("objects")) {
        for (const JsonNode& object : section->items()) addObjects(object, reading);
    }
    if (const auto section = root.find("material_overrides")) overrideMaterials(*section, reading);
    if (const auto section = root.find(kClipsKey)) clipsField().read(*section, reading.loaded.scene, reading);
    const std::optional<int> clip = reading.loaded.scene.settings.clipTime.clip;
    if (const std::size_t count = clip ? clipsOf(reading.loaded.scene).size() : 0;
        clip && std::size_t(*clip) >= count) {
        reading.loaded.warnings.push_back(
            located(root.at("render").at("animation").where(),
                    fmt::format("there is no clip {} among {}, counted from 0", *clip, count)));
        reading.loaded.scene.settings.clipTime = {};
    }
}

}  // namespace

const Record<Scene>& sceneRecord() {
    static const Record<Scene> record = [] {
        Record<Scene> fields{};
        addViewFields(fields);
        addLightFields(fields);
        fields.add(clipsField());
        return fields;
    }();
    return record;
}

std::vector<std::string_view> topLevelKeys() {
    std::vector<std::string_view> keys = sceneRecord().keys();
    keys.insert(keys.end(), {"raywalk", "$schema", "materials", "objects", "meshes", "material_overrides"});
    return keys;
}

void checkScene(const Scene& scene, const Location& where) {
    for (const Material& material : scene.materials) {
        if (material.pattern.wave < int(scene.waves.size())) continue;
        throw InputError(where, fmt::format("the material {} uses wave {}, but there are {}, counted from 0",
                                            quote(material.name), material.pattern.wave, scene.waves.size()));
    }
}

}  // namespace native

bool looksLikeNative(std::string_view content) {
    constexpr std::string_view kMark = "\"raywalk\"";
    for (std::size_t at = 0; (at = content.find(kMark, at)) != std::string_view::npos;) {
        at = content.find_first_not_of(" \t\r\n", at + kMark.size());
        if (at != std::string_view::npos && content[at] == ':') return true;
    }
    return false;
}

LoadedScene loadNative(const std::filesystem::path& file, std::string_view content, LoadContext& context) {
    const JsonDocument document(file, content);
    const JsonNode root = document.root();
    native::checkVersion(root);
    LoadedScene loaded;
    native::Reading reading(context, loaded, file.parent_path());
    root.warnOfUnknownKeys(native::topLevelKeys(), reading.unknownKeys);
    for (const native::Field<Scene>& field : native::sceneRecord().fields()) {
        const std::optional<JsonNode> section = root.find(field.key);
        if (section && field.key != native::kClipsKey) field.read(*section, loaded.scene, reading);
    }
    native::readContent(root, reading);
    native::checkScene(loaded.scene, root.find("materials").value_or(root).where());
    for (const std::string& warning : native::openMediaWarnings(loaded.scene))
        loaded.warnings.push_back(located(root.find("objects").value_or(root).where(), warning));

    loaded.warnings.insert(loaded.warnings.begin(), reading.unknownKeys.begin(), reading.unknownKeys.end());
    const std::optional<JsonNode> camera = root.find("camera");
    loaded.wantsCamera = !camera || !(camera->find("eye") || camera->find("look_at"));
    loaded.wantsLight =
        loaded.scene.lights.empty() && !root.find("lights") && !root.find("sky") && !root.find("ambient");
    return loaded;
}

}  // namespace raywalk
