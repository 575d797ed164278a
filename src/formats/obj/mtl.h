#pragma once

#include <map>
#include <optional>

#include "formats/load_context.h"
#include "formats/paths.h"

namespace raywalk::obj {

enum class MtlRole { Diffuse, Specular, Emission, Dissolve, Bump, Normal, Roughness, Metallic };

struct MtlMap {
    TextureRequest request;
    TextureMap map;  // With its options; the role and the image come later.
};

// A material as its file states it.
struct MtlMaterial {
    std::string name;
    Location where;
    std::optional<vec3> diffuse, specular, emission, filter;
    std::optional<float> shininess, ior, dissolve, transparency, illumination;
    std::optional<float> roughness, metallic, clearcoat, clearcoatRoughness;
    std::map<MtlRole, MtlMap> maps;
};

// Throws InputError for a malformed number.
[[nodiscard]] std::vector<MtlMaterial> parseMtl(const std::filesystem::path& file, std::string_view content,
                                                FileFinder& files, std::vector<std::string>& warnings);

// Like FileFinder::find(), but also tries the name without quotes, without a comment, and without its folders.
[[nodiscard]] std::filesystem::path findNamedFile(FileFinder& files, const std::filesystem::path& folder,
                                                  std::string_view name);

// Loads their images too. Those that it makes itself count as embedded in `modelFile`.
[[nodiscard]] std::vector<Material> convertMaterials(std::vector<MtlMaterial> stated,
                                                     const std::filesystem::path& modelFile, TextureCache& textures,
                                                     LoadedScene& report);

}  // namespace raywalk::obj
