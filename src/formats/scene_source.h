#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <unordered_map>

#include "scene/scene.h"

namespace raywalk {

// Where a node, a light or a material is written in a native file.
struct Origin {
    std::size_t offset = 0;               // In the text after any BOM: of its own braces, or of those that include it.
    std::optional<std::size_t> included;  // Its number among the objects or lights of the included file.
};

// A material that a model or an included scene defines.
struct ForeignMaterial {
    std::filesystem::path file;
    std::string key;
    std::vector<std::uint32_t> slots;  // The model's slots that have this material.
    std::string scene;                 // Model::scene.
};

// What it takes to save a scene's edits, and nothing else, in the file that it came from.
struct SceneSource {
    std::filesystem::path file;
    std::string text;         // Empty unless the file is native.
    RenderSettings settings;  // As the file has them.
    bool wantedLight = false;
    std::unordered_map<ItemId, Origin> origins;
    std::unordered_map<ItemId, std::string> materialKeys;  // For the entries of the file's "materials".
    std::unordered_map<ItemId, ForeignMaterial> foreignMaterials;
    std::unordered_map<std::shared_ptr<const Model>, std::string> meshKeys;
    std::vector<std::size_t> fileNames;  // The offsets of the texts that name files.
    std::string movedText;  // If LoadedScene::origin is not 0: the text less that, which the offsets then refer to.

    // Notes that `scene` has the materials of `file`, which are `defined`, from `first` on.
    void addForeignMaterials(const Scene& scene, std::size_t first, const std::filesystem::path& definer,
                             const Scene& defined);
};

// Their names, made unique; one without a name has its index.
[[nodiscard]] std::vector<std::string> materialKeys(const Collection<Material>& materials);

}  // namespace raywalk
