#include "formats/obj/mtl.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "core/limits.h"
#include "core/text.h"
#include "formats/assets/paths.h"
#include "formats/obj/statements.h"
#include "formats/obj/udim.h"

namespace raywalk::obj {
namespace {

template <typename Semantic>
using Keywords = std::map<std::string_view, Semantic>;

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

// Blender's roughness and metal maps, unless its PBR extensions are on.
const Keywords<MtlRole> kBlenderMapKeywords{
    {"map_ns", MtlRole::Roughness}, {"map_refl", MtlRole::Metallic}, {"refl", MtlRole::Metallic}};

const Keywords<MapChannel> kChannelWords{{"r", MapChannel::Red},   {"g", MapChannel::Green},
                                         {"b", MapChannel::Blue},  {"m", MapChannel::Alpha},
                                         {"a", MapChannel::Alpha}, {"l", MapChannel::Luminance}};

// Keywords that exporters write for every material, mostly with values that mean nothing.
const std::set<std::string_view> kIgnored{"ka", "map_ka", "km", "sharpness", "map_aat", "ps", "aniso", "anisor"};

// One to three numbers, of which the third is of no use in two dimensions.
vec2 readPair(Statements& reader, vec2 pair) {
    pair.x = reader.number("a number");
    if (parseNumber(reader.peek())) pair.y = reader.number("a number");
    if (parseNumber(reader.peek())) reader.word();
    return pair;
}

bool readMapOption(Statements& reader, MtlMap& stated) {
    static const std::set<std::string_view> kOneWord{"-blendu", "-blendv", "-boost",     "-cc",
                                                     "-texres", "-type",   "-colorspace"};
    TextureMap& map = stated.map;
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
    } else if (option == "-imfchan") {
        const auto channel = kChannelWords.find(lowerCase(reader.word()));
        if (channel != kChannelWords.end()) stated.channel = channel->second;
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
    MtlMap stated;
    while (readMapOption(reader, stated)) {
    }
    const std::string_view name = reader.name();
    if (name.empty()) return std::nullopt;
    // Some exporters put the multiplier after the name.
    const std::size_t end = name.rfind(" -bm ");
    if (end != std::string_view::npos) {
        reader.setRest(name.substr(end));
        readMapOption(reader, stated);
    }
    stated.map.offset.y = 1 - stated.map.scale.y - stated.map.offset.y;  // v was flipped.
    stated.request = {findNamedFile(files, folder, name.substr(0, end)), reader.where()};
    stated.tiles = findUdimTiles(name.substr(0, end), files,
                                 [&](const std::string& tile) { return findNamedFile(files, folder, tile); });
    return stated;
}

vec3 readMtlColor(Statements& reader) {
    const float red = reader.number("a colour");
    if (reader.peek().empty()) return vec3(std::max(red, 0.0f));
    const float green = reader.number("a colour's green");
    return glm::max(vec3(red, green, reader.number("a colour's blue")), 0.0f);
}

// Its first comment is "Blender 4.2.0 MTL File", or the same with no version.
bool isFromBlender(std::string_view content) {
    const std::string head =
        lowerCase(content.substr(0, content.find_first_of("\r\n", content.find('#'))).substr(0, 200));
    return head.find("blender") != std::string::npos && head.find("mtl file") != std::string::npos;
}

std::optional<MtlRole> mapRoleOf(const std::string& keyword, bool fromBlender) {
    if (kMapKeywords.contains(keyword)) return kMapKeywords.at(keyword);
    if (fromBlender && kBlenderMapKeywords.contains(keyword)) return kBlenderMapKeywords.at(keyword);
    return std::nullopt;
}

// False if it is nothing that can be drawn.
bool readProperty(const std::string& keyword, Statements& reader, FileFinder& files,
                  const std::filesystem::path& folder, MtlMaterial& material) {
    if (const auto role = mapRoleOf(keyword, material.fromBlender)) {
        if (std::optional<MtlMap> map = readMap(reader, files, folder)) material.maps[*role] = std::move(*map);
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
    if (keyword == "ka" && material.fromBlender && parseNumber(reader.peek())) material.ambient = readMtlColor(reader);
    return kIgnored.contains(keyword);
}

}  // namespace

std::filesystem::path findNamedFile(FileFinder& files, const std::filesystem::path& folder, std::string_view name) {
    if (name.size() > 2 && name.front() == '"' && name.back() == '"') name = name.substr(1, name.size() - 2);
    std::filesystem::path asNamed = files.find(folder, name);
    if (files.exists(asNamed)) return asNamed;
    // Exporters write the folders of the artist's machine.
    const std::string bare(name.substr(name.find_last_of("/\\") + 1));
    for (const std::string& other : {std::string(beforeComment(name)), bare, "textures/" + bare}) {
        std::filesystem::path file = files.find(folder, other);
        if (!other.empty() && !bare.empty() && files.exists(file)) return file;
    }
    return asNamed;
}

std::vector<MtlMaterial> parseMtl(const std::filesystem::path& file, std::string_view content, FileFinder& files,
                                  std::vector<std::string>& warnings) {
    std::vector<MtlMaterial> materials;
    std::set<std::string> warned;
    const std::filesystem::path folder = file.parent_path();
    const bool fromBlender = isFromBlender(content);
    Statements reader(content, file);
    for (std::string_view written; !(written = reader.next()).empty();) {
        const std::string keyword = lowerCase(written);
        if (keyword == "newmtl") {
            if (materials.size() == limits::kMaterials) {
                reader.fail(fmt::format("has more than {} materials", limits::kMaterials));
            }
            materials.push_back(
                {.name = std::string(reader.name()), .where = reader.where(), .fromBlender = fromBlender});
        } else if (materials.empty() || !readProperty(keyword, reader, files, folder, materials.back())) {
            if (!warned.insert(keyword).second) continue;
            const char* const cause = materials.empty() ? "comes before any newmtl" : "is not drawn";
            warnings.push_back(located(reader.where(), fmt::format("{} {}", quote(written), cause)));
        }
    }
    return materials;
}

}  // namespace raywalk::obj
