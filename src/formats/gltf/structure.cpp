#include "formats/gltf/structure.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>
#include <json/value.h>
#include <json/writer.h>

#include "formats/bytes.h"

namespace raywalk::gltf {
namespace {

constexpr auto kSupportedExtensions = std::to_array<std::string_view>(
    {"EXT_mesh_gpu_instancing", "KHR_draco_mesh_compression", "KHR_lights_punctual", "KHR_materials_clearcoat",
     "KHR_materials_emissive_strength", "KHR_materials_ior", "KHR_materials_specular", "KHR_materials_transmission",
     "KHR_materials_unlit", "KHR_materials_volume", "KHR_mesh_quantization", "KHR_texture_transform"});
constexpr auto kLeftOut = std::to_array<std::string_view>({"animations", "buffers", "extras", "images"});

// tinygltf takes a value of the wrong type for a missing one, and cuts a large index short.
constexpr auto kIndexKeys =
    std::to_array<std::string_view>({"attributes",    "buffer",  "bufferView", "camera",  "children",
                                     "componentType", "count",   "index",      "indices", "inverseBindMatrices",
                                     "joints",        "light",   "material",   "mesh",    "mode",
                                     "nodes",         "sampler", "scene",      "skin",    "source",
                                     "texCoord"});
constexpr auto kLengthKeys = std::to_array<std::string_view>({"byteLength", "byteOffset", "byteStride"});
constexpr auto kNumberKeys = std::to_array<std::string_view>(
    {"alphaCutoff", "baseColorFactor", "color", "emissiveFactor", "intensity", "matrix", "metallicFactor", "range",
     "rotation", "roughnessFactor", "scale", "strength", "translation", "weights"});

bool isAmong(std::span<const std::string_view> names, std::string_view name) {
    return std::ranges::find(names, name) != names.end();
}

Json::Value checkedCopy(const JsonDocument& json, const Json::Value& value, std::string_view key) {
    Json::Value copy(value.type());
    if (value.isArray()) {
        for (const Json::Value& item : value) copy.append(checkedCopy(json, item, key));
        return copy;
    }
    if (value.isObject()) {
        for (auto member = value.begin(); member != value.end(); ++member) {
            const std::string name = member.name();
            if (isAmong(kLeftOut, name) || (key == "extensions" && !isSupportedExtension(name))) continue;
            const bool holdsAccessors = key == "attributes" || key == "targets";
            Json::Value& slot = key == "primitives" && name == "indices" ? copy["attributes"][kIndices]
                                : name == "KHR_draco_mesh_compression"   ? copy[kDraco]
                                                                         : copy[name];
            if (key == "primitives" && name == "attributes" && !member->isObject()) {
                JsonNode(json, *member, name).expected("an object");
            }
            slot = checkedCopy(json, *member, holdsAccessors ? std::string_view("attributes") : name);
        }
        return copy;
    }
    const JsonNode node(json, value, key);
    if (isAmong(kIndexKeys, key)) return Json::UInt64(node.integer(0, std::numeric_limits<int>::max()));
    if (isAmong(kLengthKeys, key)) return Json::UInt64(node.integer(0, std::numeric_limits<std::uint32_t>::max()));
    if (isAmong(kNumberKeys, key) && !node.isNumber()) node.expected("a number");
    // In an extension, tinygltf would wrap a whole number round at 32 bits.
    return value.isNumeric() && !value.isInt() ? Json::Value(value.asDouble()) : value;
}

}  // namespace

Chunks splitChunks(std::string_view content, const std::filesystem::path& file) {
    if (!content.starts_with("glTF")) return {content, {}};
    constexpr std::size_t kHeader = 12;
    constexpr std::size_t kChunkHeader = 8;
    if (content.size() < kHeader + kChunkHeader) throw InputError({file}, "the GLB file ends within its header");
    if (const auto version = littleEndian<std::uint32_t>(&content[4]); version != 2) {
        throw InputError({file}, fmt::format("this is GLB version {}; expected 2", version));
    }
    const auto length = littleEndian<std::uint32_t>(&content[8]);
    if (length > content.size()) {
        throw InputError({file},
                         fmt::format("the file is cut short: it has {} of its {} bytes", content.size(), length));
    }
    Chunks chunks;
    content = content.substr(0, length);
    for (std::size_t at = kHeader; at + kChunkHeader <= content.size();) {
        const std::size_t size = littleEndian<std::uint32_t>(&content[at]);
        const std::string_view type = content.substr(at + 4, 4);
        const std::string_view data = content.substr(at + kChunkHeader, size);
        if (data.size() < size) throw InputError({file}, fmt::format("the chunk at byte {} runs past the end", at));
        if (type == "JSON" && at == kHeader) chunks.json = data.substr(0, data.find('\0'));
        if (type == std::string_view("BIN\0", 4) && chunks.binary.empty()) chunks.binary = data;
        at += kChunkHeader + size;
    }
    if (chunks.json.empty()) throw InputError({file}, "the GLB file does not begin with a JSON chunk");
    return chunks;
}

bool isSupportedExtension(std::string_view name) {
    return isAmong(kSupportedExtensions, name);
}

tinygltf::Model parseStructure(const JsonDocument& json, const std::filesystem::path& file) {
    Json::StreamWriterBuilder compact;
    compact["indentation"] = "";
    compact["commentStyle"] = "None";
    const std::string text = Json::writeString(compact, checkedCopy(json, json.rootValue(), ""));
    tinygltf::Model model;
    std::string errors;
    std::string warnings;  // Only about images, which it does not get.
    if (!tinygltf::TinyGLTF().LoadASCIIFromString(&model, &errors, &warnings, text.data(), unsigned(text.size()), "")) {
        throw InputError({file}, "invalid glTF: " + errors.substr(0, errors.find('\n')));
    }
    return model;
}

}  // namespace raywalk::gltf
