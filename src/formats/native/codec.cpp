#include "formats/native/codec.h"

#include <set>

#include "core/platform_paths.h"
#include "formats/assets/paths.h"
#include "formats/native/fields.h"

namespace raywalk::native {

const std::filesystem::path& Reading::file(const JsonNode& name) {
    if (name.text().empty()) name.expected("a file's name");
    if (SceneSource* source = context.source()) source->fileNames.push_back(name.offset());
    const auto known = files.find(name.text());
    if (known != files.end()) return known->second;
    return files.emplace(name.text(), context.files.find(folder, name.text())).first->second;
}

Writing::Writing(const Scene& scene, const std::filesystem::path& base)
    : folder(base.empty() ? base : fileIdentity(base / "scene").parent_path()),
      materialKeys(raywalk::materialKeys(scene.materials)) {
    const auto add = [&](const void* identity, std::shared_ptr<const Model> model) {
        meshKeys[identity] = meshKeys[model.get()] = "mesh" + std::to_string(meshes.size());
        meshes.push_back(std::move(model));
    };
    for (const Node& object : scene.nodes) {
        const ModelUse* const use = std::get_if<ModelUse>(&object.shape);
        if (use == nullptr || !use->model->file.empty() || meshKeys.contains(use->model.get())) continue;
        if (!isSingleMesh(*use->model)) {
            for (const Submesh& submesh : use->model->submeshes) {
                if (!meshKeys.contains(submesh.mesh.get())) add(submesh.mesh.get(), makeModel({Submesh{submesh.mesh}}));
            }
        }
        add(use->model.get(), use->model);
    }
}

const std::string& Writing::fileName(const std::filesystem::path& file) {
    const auto [entry, isNew] = fileNames.try_emplace(file);
    if (isNew) entry->second = nameFrom(folder, fileIdentity(file));
    return entry->second;
}

void addMember(Json::Value& object, std::string_view key, Json::Value value) {
    if (value.isNull()) return;
    value.setOffsetStart(object.size());
    *object.demand(key.data(), key.data() + key.size()) = std::move(value);
}

Json::Value jsonText(std::string_view text) {
    return std::string(text);
}

Json::Value jsonList(std::initializer_list<Json::Value> items) {
    Json::Value list(Json::arrayValue);
    for (const Json::Value& item : items) list.append(item);
    return list;
}

Json::Value jsonObject(std::initializer_list<std::pair<std::string_view, Json::Value>> members) {
    Json::Value object(Json::objectValue);
    for (const auto& [key, value] : members) addMember(object, key, value);
    return object;
}

Json::Value described(Json::Value schema, std::string_view description) {
    addMember(schema, "description", jsonText(description));
    schema["description"].setOffsetStart(-1);
    return schema;
}

Json::Value typeSchema(std::string_view type) {
    return jsonObject({{"type", jsonText(type)}});
}

Json::Value listSchema(Json::Value item, int length) {
    const Json::Value count = length < 0 ? Json::Value() : Json::Value(length);
    return jsonObject({{"type", "array"}, {"items", std::move(item)}, {"minItems", count}, {"maxItems", count}});
}

Json::Value mapSchema(Json::Value member) {
    return jsonObject({{"type", "object"}, {"additionalProperties", std::move(member)}});
}

Json::Value anySchema(std::initializer_list<Json::Value> choices) {
    return jsonObject({{"anyOf", jsonList(choices)}});
}

Json::Value closedSchema(Json::Value properties) {
    return jsonObject({{"type", "object"}, {"additionalProperties", false}, {"properties", std::move(properties)}});
}

Json::Value referenceSchema(std::string_view definition) {
    return jsonObject({{"$ref", std::string("#/$defs/").append(definition)}});
}

}  // namespace raywalk::native
