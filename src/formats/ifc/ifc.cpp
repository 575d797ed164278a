#include "formats/ifc/ifc.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "formats/assimp/assimp.h"
#include "formats/geometry/derived_model.h"
#include "formats/gltf/gltf.h"
#include "formats/ifc/converter.h"
#include "formats/ifc/step.h"
#include "formats/zip/archive.h"

namespace raywalk {
namespace ifc {
namespace {

constexpr std::string_view kInstallAdvice = "install IfcOpenShell, and put its IfcConvert on the PATH";

std::string unzipped(std::string_view content) {
    const ZipArchive archive(content);
    for (std::size_t member = 0; member < archive.names().size(); ++member) {
        if (memberKey(archive.names()[member]).ends_with(".ifc")) return archive.read(member);
    }
    throw InputError("holds no .ifc file");
}

// Such as IFC2X3 or IFC4X3_ADD2.
std::string_view schemaOf(std::string_view content) {
    const std::size_t start = content.find("'IFC", content.find("FILE_SCHEMA"));
    return start == content.npos ? "" : content.substr(start + 1, content.find('\'', start + 1) - start - 1);
}

// Gives each element its name in place of its GlobalId, and a parent for its class.
void nameElements(Model& model, std::string_view content) {
    std::multimap<std::string, std::uint32_t> byId;
    for (std::uint32_t node = 0; node < model.nodes.size(); ++node) byId.emplace(model.nodes[node].name, node);
    std::map<std::string_view, std::uint32_t> classes;
    forEachEntity(content, [&](std::int64_t, std::string_view type, std::string_view text) {
        const std::vector<std::string_view> arguments = stepArguments(text, 3);
        const auto [first, end] = byId.equal_range(stepString(arguments[0]));
        for (auto element = first; element != end && !element->first.empty(); ++element) {
            const auto [parent, isNew] = classes.try_emplace(type, std::uint32_t(model.nodes.size()));
            if (isNew) model.nodes.push_back({std::string(type)});
            ModelNode& node = model.nodes[element->second];
            if (node.parent == kNoNode) node.parent = parent->second;
            if (std::string name = stepString(arguments[2]); !name.empty()) node.name = std::move(name);
        }
    });
}

// Programs write a style for each element, so a building has thousands of a few colours. The first keeps its name.
LoadedScene withEqualMaterialsMerged(LoadedScene loaded) {
    std::vector<Material> kept;
    std::vector<std::uint32_t> places;
    std::map<std::tuple<float, float, float, float>, std::vector<std::uint32_t>> byColor;
    for (const Material& material : loaded.scene.materials) {
        std::vector<std::uint32_t>& alike =
            byColor[{material.color.r, material.color.g, material.color.b, material.opacity}];
        const auto twin = std::ranges::find_if(alike, [&](std::uint32_t place) {
            Material renamed = material;
            renamed.name = kept[place].name;
            return renamed == kept[place];
        });
        places.push_back(twin != alike.end() ? *twin : std::uint32_t(kept.size()));
        if (twin != alike.end()) continue;
        alike.push_back(places.back());
        kept.push_back(material);
    }
    for (std::uint32_t& material : std::get<ModelUse>(loaded.scene.nodes.edit(0).shape).materials)
        material = places[material];
    loaded.scene.materials = Collection(std::move(kept));
    return loaded;
}

template <typename Work>
auto namingFile(const std::filesystem::path& file, const Work& work) {
    try {
        return work();
    } catch (const InputError& error) {
        throw InputError({file}, error.what());
    }
}

LoadedScene loadConverted(const std::filesystem::path& file, std::string_view content, LoadContext& context) {
    const Converted converted = namingFile(file, [&] { return convert(content); });
    LoadedScene loaded = loadGltf(file, converted.glb, context);
    if (!converted.fault.empty())
        loaded.warnings.push_back(located({file}, "parts may be missing; IfcConvert says: " + converted.fault));
    std::shared_ptr<const Model>& model = std::get<ModelUse>(loaded.scene.nodes.edit(0).shape).model;
    model = derivedModel(model, hashBytes(content), context.options.assets.get(),
                         [&](Model& named) { nameElements(named, content); });
    return loaded;
}

// assimp parses by the schema of IFC 2x3, and so is only the second choice.
LoadedScene loadText(const std::filesystem::path& file, std::string_view content, LoadContext& context) {
    const std::string_view schema = schemaOf(content);
    const bool isNewer = !schema.empty() && !schema.starts_with("IFC2");
    if (!schema.empty() && hasConverter()) {
        try {
            return loadConverted(file, content, context);
        } catch (const InputError& error) {
            if (isNewer) throw;
            LoadedScene loaded = loadWithAssimp(file, content, context, assimp::Format::Ifc);
            loaded.warnings.push_back(fmt::format("{}; assimp has read it instead", error.what()));
            return loaded;
        }
    }
    try {
        LoadedScene loaded = loadWithAssimp(file, content, context, assimp::Format::Ifc);
        if (isNewer) {
            loaded.warnings.push_back(located(
                {file}, fmt::format("is {}, of which parts may be missing; {}", quote(schema), kInstallAdvice)));
        }
        return loaded;
    } catch (const InputError& error) {
        if (isNewer) throw InputError({file}, fmt::format("is {}; to open that, {}", quote(schema), kInstallAdvice));
        if (schema.empty()) throw;
        throw InputError(fmt::format("{}; if the file is sound, {}", error.what(), kInstallAdvice));
    }
}

}  // namespace
}  // namespace ifc

LoadedScene loadIfc(const std::filesystem::path& file, std::string_view content, LoadContext& context) {
    const bool isZipped = content.starts_with("PK");
    const std::string unzipped = isZipped ? ifc::namingFile(file, [&] { return ifc::unzipped(content); }) : "";
    return ifc::withEqualMaterialsMerged(ifc::loadText(file, isZipped ? unzipped : content, context));
}

}  // namespace raywalk
