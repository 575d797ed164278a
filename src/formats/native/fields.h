#pragma once

#include "formats/native/codec.h"

namespace raywalk::native {

inline constexpr int kFormatVersion = 1;

// The top level, but for materials, objects and meshes, which refer to each other.
[[nodiscard]] const Record<Scene>& sceneRecord();
[[nodiscard]] std::vector<std::string_view> topLevelKeys();
void addViewFields(Record<Scene>& record);
void addLightFields(Record<Scene>& record);

[[nodiscard]] Codec<std::shared_ptr<const TextureImage>> imageCodec();
[[nodiscard]] Json::Value imageSchema();

[[nodiscard]] const Codec<Material>& materialCodec();
// Appends it to the scene.
std::uint32_t addMaterial(const JsonNode& node, std::string_view key, Reading& reading);
[[nodiscard]] Json::Value writeMaterial(const Material& material, std::size_t index, Writing& writing);

// A mesh's keys, which stand in "meshes" and in objects of the type "mesh".
[[nodiscard]] std::span<const std::string_view> meshKeys();
[[nodiscard]] Json::Value meshProperties(Json::Value all = Json::objectValue);
[[nodiscard]] std::shared_ptr<const Model> readMesh(const JsonNode& node, Reading& reading);
[[nodiscard]] std::shared_ptr<const Model> namedMesh(const JsonNode& name, const Reading& reading);
[[nodiscard]] Json::Value writeMesh(const Model& model, Writing& writing);
[[nodiscard]] bool isSingleMesh(const Model& model);

// Appends one object to the scene; or many, for a group or an included scene.
void addObjects(const JsonNode& node, Reading& reading);
[[nodiscard]] Json::Value writeObject(const Object& object, Writing& writing);
[[nodiscard]] Json::Value objectSchema();

// Throws InputError if the parts of a scene do not fit together.
void checkScene(const Scene& scene, const Location& where);

}  // namespace raywalk::native
