#include "formats/course/look.h"

#include <algorithm>

#include "core/platform_paths.h"
#include "formats/assets/paths.h"

namespace raywalk::course {
namespace {

Material materialOf(const Arguments& numbers) {
    Material material{.color = numbers.vector(0)};
    ClassicSurface& surface = material.classic;
    surface.twoSided = false;
    if (numbers.count == 3) {
        surface.diffuseWeight = 0;
        return material;
    }
    const float specularWeight = numbers[8];
    surface.ambientWeight = numbers[6];
    surface.diffuseWeight = numbers[7];
    surface.highlight = specularWeight * numbers.vector(3);
    surface.shininess = std::max(numbers[9], 0.0f);
    if (numbers.count == 10) return material;

    const bool perChannel = numbers.count == 14;
    const float index = numbers[perChannel ? 13 : 11];
    surface.fresnel = Fresnel::Schlick;
    surface.mirror = vec3(specularWeight > 0 ? 1 : 0);
    surface.transmit = 1.0f - glm::clamp(perChannel ? numbers.vector(10) : vec3(numbers[10]), 0.0f, 1.0f);
    // On an opaque surface an index of 0 is meant: it makes a perfect mirror.
    material.ior = index > 0 ? index : surface.transmit == vec3(0) ? 0 : 1;
    return material;
}

TextureMap mapOf(MapRole role, const TextureCache::Handle& image) {
    return {.role = role, .image = image, .filter = Filter::Nearest, .spansTexelCenters = true};
}

// People write paths from wherever they ran their program.
std::filesystem::path searchFor(FileFinder& files, std::string name, const std::filesystem::path& folder) {
    name = usableName(folder, withoutPadding(name));
    std::ranges::replace(name, '\\', '/');
    const std::string bareName = name.substr(name.rfind('/') + 1);
    const std::filesystem::path parent = folder / "..";
    std::vector<std::pair<std::filesystem::path, std::string>> places{
        {folder, name}, {parent, name}, {parent / "..", name}, {".", name}, {folder, bareName}};
    for (const std::filesystem::path& above : {folder, parent}) {
        for (const char* below : {"textures", "texture", "Textures"}) places.emplace_back(above / below, bareName);
    }
    std::error_code ignored;
    for (const auto& [from, path] : places) {
        if (std::filesystem::is_regular_file(pathIn(from, path), ignored)) return files.find(from, path);
    }
    for (const auto& [from, path] : places) {
        if (auto inOtherCase = files.find(from, path); std::filesystem::is_regular_file(inOtherCase, ignored)) {
            return inOtherCase;
        }
    }
    return pathIn(folder, name);
}

}  // namespace

Look::Look(StatementReader& reader, LoadContext& context, LoadedScene& report)
    : reader_(reader), context_(context), report_(report) {
    versions_.push_back({.color = {.values = {0.8f, 0.8f, 0.8f, 1, 1, 1, 0.2f, 0.8f, 0, 1}, .count = 10}});
}

bool Look::read() {
    const std::string_view keyword = reader_.keyword();
    if (keyword == "mtlcolor" || keyword == "materialcolor") {
        const Arguments color = reader_.arguments({3, 10, 12, 13, 14});
        if (color.count == 13) reader_.warnOnce("a material's 13th number, its absorption, is ignored");
        change().color = color;
    } else if (keyword == "textureoff") {
        change().texture = nullptr;
    } else if (keyword == "texture" || keyword == "bump") {
        const TextureCache::Handle image = reader_.text.rest().empty() ? nullptr : loadNamedImage();
        (keyword == "texture" ? change().texture : change().normalMap) = image;
    } else {
        return false;
    }
    return true;
}

Look::Version& Look::change() {
    Version next = versions_.back();
    next.materials = {};
    return versions_.emplace_back(std::move(next));
}

std::uint32_t Look::material(ClassicBuilder& builder, std::uint32_t version, Use use) {
    Version& look = versions_[version];
    std::optional<std::uint32_t>& made = look.materials[std::size_t(use)];
    if (made) return *made;
    Material material = materialOf(look.color);
    material.classic.twoSided = use != Use::Solid && context_.options.course.twoSided;
    if (use != Use::PlainFace && look.texture) {
        material.color = vec3(1);
        material.maps.push_back(mapOf(MapRole::Color, look.texture));
    }
    if (use != Use::PlainFace && look.normalMap) material.maps.push_back(mapOf(MapRole::Normal, look.normalMap));
    return made.emplace(builder.material(material));
}

std::filesystem::path Look::findNamedFile() {
    const std::string name(reader_.text.rest());
    if (name.empty()) reader_.text.failExpecting("a file's name", name);
    const auto [entry, isNew] = foundFiles_.try_emplace(name);
    if (isNew) entry->second = searchFor(context_.files, name, reader_.text.where().file.parent_path());
    return entry->second;
}

TextureCache::Handle Look::loadNamedImage() {
    return context_.textures.load(TextureRequest{findNamedFile(), reader_.text.where()}, report_);
}

}  // namespace raywalk::course
