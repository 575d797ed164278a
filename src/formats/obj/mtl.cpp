#include "formats/obj/mtl.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "core/limits.h"
#include "core/text.h"
#include "formats/obj/statements.h"
#include "formats/paths.h"

namespace raywalk::obj {
namespace {

template <typename Meaning>
using Keywords = std::map<std::string_view, Meaning>;

const Keywords<std::optional<vec3> MtlMaterial::*> kColorKeywords{{"kd", &MtlMaterial::diffuse},
                                                                  {"ks", &MtlMaterial::specular},
                                                                  {"ke", &MtlMaterial::emission},
                                                                  {"tf", &MtlMaterial::filter},
                                                                  {"kt", &MtlMaterial::filter}};

const Keywords<std::optional<float> MtlMaterial::*> kNumberKeywords{
    {"ns", &MtlMaterial::shininess},      {"ni", &MtlMaterial::ior},
    {"d", &MtlMaterial::dissolve},        {"tr", &MtlMaterial::transparency},
    {"pr", &MtlMaterial::roughness},      {"pm", &MtlMaterial::metallic},
    {"pc", &MtlMaterial::clearcoat},      {"pcr", &MtlMaterial::clearcoatRoughness},
    {"illum", &MtlMaterial::illumination}};

const Keywords<MtlRole> kMapKeywords{
    {"map_kd", MtlRole::Diffuse},   {"map_ks", MtlRole::Specular}, {"map_ke", MtlRole::Emission},
    {"map_d", MtlRole::Dissolve},   {"map_bump", MtlRole::Bump},   {"bump", MtlRole::Bump},
    {"norm", MtlRole::Normal},      {"map_norm", MtlRole::Normal}, {"map_kn", MtlRole::Normal},
    {"map_pr", MtlRole::Roughness}, {"map_pm", MtlRole::Metallic}};

// Exporters write these for every material, mostly with values that mean nothing.
const std::set<std::string_view> kIgnored{"ka", "map_ka", "km", "sharpness", "map_aat", "ps", "aniso", "anisor"};

// One to three numbers, of which the third is of no use in two dimensions.
vec2 readPair(Statements& reader, vec2 pair) {
    pair.x = reader.number("a number");
    if (parseNumber(reader.peek())) pair.y = reader.number("a number");
    if (parseNumber(reader.peek())) reader.word();
    return pair;
}

bool readMapOption(Statements& reader, TextureMap& map) {
    static const std::set<std::string_view> kOneWord{"-blendu", "-blendv",  "-boost", "-cc",
                                                     "-texres", "-imfchan", "-type",  "-colorspace"};
    const std::string_view line = reader.rest();
    const std::string option = lowerCase(reader.word());
    if (option == "-bm") {
        map.strength = reader.number("a bump multiplier");
    } else if (option == "-s") {
        map.scale = readPair(reader, vec2(1));
    } else if (option == "-o") {
        map.offset = readPair(reader, vec2(0));
    } else if (option == "-clamp") {
        map.wrapU = map.wrapV = lowerCase(reader.word()) == "on" ? Wrap::Clamp : Wrap::Repeat;
    } else if (option == "-t" || option == "-mm") {
        readPair(reader, vec2(0));
    } else if (kOneWord.contains(option)) {
        reader.word();
    } else {
        reader.setRest(line);
        return false;
    }
    return true;
}

std::optional<MtlMap> readMap(Statements& reader, FileFinder& files, const std::filesystem::path& folder) {
    TextureMap map;
    while (readMapOption(reader, map)) {
    }
    const std::string_view name = reader.name();
    if (name.empty()) return std::nullopt;
    // Some exporters put the multiplier after the name.
    const std::size_t end = name.rfind(" -bm ");
    if (end != std::string_view::npos) {
        reader.setRest(name.substr(end));
        readMapOption(reader, map);
    }
    map.offset.y = 1 - map.scale.y - map.offset.y;  // v was flipped.
    return MtlMap{{findNamedFile(files, folder, name.substr(0, end)), reader.where()}, map};
}

vec3 readMtlColor(Statements& reader) {
    const float red = reader.number("a colour");
    if (reader.peek().empty()) return vec3(std::max(red, 0.0f));
    const float green = reader.number("a colour's green");
    return glm::max(vec3(red, green, reader.number("a colour's blue")), 0.0f);
}

// False if it is nothing that can be drawn.
bool readProperty(const std::string& keyword, Statements& reader, FileFinder& files,
                  const std::filesystem::path& folder, MtlMaterial& material) {
    if (const auto role = kMapKeywords.find(keyword); role != kMapKeywords.end()) {
        if (std::optional<MtlMap> map = readMap(reader, files, folder)) material.maps[role->second] = std::move(*map);
        return true;
    }
    reader.dropComment();
    if (const auto color = kColorKeywords.find(keyword); color != kColorKeywords.end()) {
        if (reader.peek() == "spectral" || reader.peek() == "xyz") return false;
        material.*color->second = readMtlColor(reader);
        return true;
    }
    if (const auto number = kNumberKeywords.find(keyword); number != kNumberKeywords.end()) {
        if (reader.peek() == "-halo") reader.word();
        material.*number->second = reader.number("a number");
        return true;
    }
    return kIgnored.contains(keyword);
}

}  // namespace

std::filesystem::path findNamedFile(FileFinder& files, const std::filesystem::path& folder, std::string_view name) {
    if (name.size() > 2 && name.front() == '"' && name.back() == '"') name = name.substr(1, name.size() - 2);
    std::filesystem::path asNamed = files.find(folder, name);
    if (fileExists(asNamed)) return asNamed;
    // Exporters write the folders of the artist's machine.
    const std::string bare(name.substr(name.find_last_of("/\\") + 1));
    for (const std::string& other : {std::string(beforeComment(name)), bare, "textures/" + bare}) {
        std::filesystem::path file = files.find(folder, other);
        if (!other.empty() && !bare.empty() && fileExists(file)) return file;
    }
    return asNamed;
}

std::vector<MtlMaterial> parseMtl(const std::filesystem::path& file, std::string_view content, FileFinder& files,
                                  std::vector<std::string>& warnings) {
    std::vector<MtlMaterial> materials;
    std::set<std::string> warned;
    const std::filesystem::path folder = file.parent_path();
    Statements reader(content, file);
    for (std::string_view written; !(written = reader.next()).empty();) {
        const std::string keyword = lowerCase(written);
        if (keyword == "newmtl") {
            if (materials.size() == limits::kMaterials) {
                reader.fail(fmt::format("has more than {} materials", limits::kMaterials));
            }
            materials.push_back({std::string(reader.name()), reader.where()});
        } else if (materials.empty() || !readProperty(keyword, reader, files, folder, materials.back())) {
            if (!warned.insert(keyword).second) continue;
            const char* const cause = materials.empty() ? "comes before any newmtl" : "is not drawn";
            warnings.push_back(located(reader.where(), fmt::format("{} {}", quote(written), cause)));
        }
    }
    return materials;
}

}  // namespace raywalk::obj
