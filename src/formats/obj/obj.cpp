#include "formats/obj/obj.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "core/limits.h"
#include "formats/assets/paths.h"
#include "formats/geometry/mikk_tangents.h"
#include "formats/geometry/plain_model.h"
#include "formats/geometry/point_cloud.h"
#include "formats/geometry/survey.h"
#include "formats/obj/geometry.h"
#include "formats/obj/mtl.h"
#include "formats/obj/statements.h"
#include "formats/obj/vertex_colors.h"

namespace raywalk {
namespace obj {
namespace {

// One name with blanks in it, or several names.
std::vector<std::filesystem::path> libraryFiles(FileFinder& finder, const std::filesystem::path& model,
                                                std::string_view names) {
    const std::filesystem::path whole = findNamedFile(finder, model.parent_path(), names);
    if (finder.exists(whole)) return {whole};
    std::vector<std::filesystem::path> files;
    TextReader words(beforeComment(names), model);
    while (words.seekWord()) files.push_back(findNamedFile(finder, model.parent_path(), words.word()));
    return std::ranges::any_of(files, [&](const auto& file) { return finder.exists(file); }) ? files
                                                                                             : std::vector{whole};
}

class Library {
public:
    Library(const std::filesystem::path& model, const std::vector<NamedRun>& statements, FileFinder& finder,
            LoadedScene& report)
        : model_(model), finder_(finder), report_(report) {
        std::set<std::string_view> seen;
        for (const NamedRun& statement : statements) {
            if (statement.name.empty() || !seen.insert(statement.name).second) continue;
            for (const std::filesystem::path& file : libraryFiles(finder, model, statement.name))
                read(file, statement.line);
        }
        // People rename a model and its materials together, which leaves the old name inside the model.
        if (complete_) return;
        const std::filesystem::path namesake = finder.find(model.parent_path(), model.stem().string() + ".mtl");
        if (!finder.exists(namesake) || read_.contains(fileIdentity(namesake))) return;
        report.warnings.push_back(
            located({model}, fmt::format("{} is read instead", quote(namesake.filename().string()))));
        complete_ = true;
        read(namesake, 0);
    }

    [[nodiscard]] MtlMaterial find(const NamedRun& use) const {
        auto entry = materials_.find(use.name);
        if (entry == materials_.end()) entry = materials_.find(beforeComment(use.name));
        if (entry != materials_.end()) finder_.used.insert(entry->second.where.file);
        if (entry != materials_.end()) return entry->second;
        // Blender writes "(null)" and "None" for faces without a material.
        if (complete_ && !use.name.empty() && use.name != "(null)" && use.name != "None") {
            report_.warnings.push_back(located(
                {model_, use.line}, fmt::format("no MTL file defines the material {}; it is grey", quote(use.name))));
        }
        return {use.name.empty() ? "default" : use.name};
    }

private:
    void read(const std::filesystem::path& file, std::size_t line) {
        if (!read_.insert(fileIdentity(file)).second) return;
        report_.files.push_back(file);
        std::string content;
        try {
            content = finder_.read(file);
        } catch (const InputError& error) {
            report_.warnings.push_back(
                located({model_, line}, fmt::format("materials are left out: {}", error.what())));
            complete_ = false;
        }
        for (MtlMaterial& material : parseMtl(file, content, finder_, report_.warnings)) {
            materials_.try_emplace(std::string(beforeComment(material.name)), material);
            materials_.insert_or_assign(std::string(material.name), std::move(material));
        }
    }

    const std::filesystem::path& model_;
    FileFinder& finder_;
    LoadedScene& report_;
    std::map<std::string, MtlMaterial, std::less<>> materials_;
    std::set<std::filesystem::path> read_;
    bool complete_ = true;
};

struct Slots {
    std::vector<NamedRun> firstUses;
    std::vector<std::uint32_t> ofTriangles;
};

Slots assignSlots(const std::filesystem::path& file, Geometry& geometry) {
    std::vector<NamedRun>& runs = geometry.materials;
    runs.insert(runs.begin(), NamedRun{});
    Slots slots;
    std::map<std::string_view, std::uint32_t> slotOfName;
    for (std::size_t run = 0; run < runs.size(); ++run) {
        const std::size_t end = geometry.runEnd(runs, run);
        if (end == runs[run].firstTriangle) continue;
        const auto [entry, isNew] = slotOfName.try_emplace(runs[run].name, std::uint32_t(slotOfName.size()));
        if (slotOfName.size() > limits::kMaterials) {
            throw InputError({file, runs[run].line}, fmt::format("uses more than {} materials", limits::kMaterials));
        }
        if (isNew) slots.firstUses.push_back(runs[run]);
        if (slotOfName.size() == 1) continue;
        slots.ofTriangles.resize(geometry.triangles.size());
        std::fill(slots.ofTriangles.data() + runs[run].firstTriangle, slots.ofTriangles.data() + end, entry->second);
    }
    return slots;
}

// What the materials need of the OBJ file, so that it is not parsed again when only they change.
struct Details {
    std::vector<std::string> warnings;
    std::vector<NamedRun> libraries;
    std::vector<NamedRun> slots;
    bool hasColors = false;
    std::vector<bool> droppedColors;  // Of each slot; empty unless the file has both colours and coordinates.
};

// A file's materials and warnings. They are loaded when first asked for, which may be while the mesh is being made.
class Materials {
public:
    Materials(const std::filesystem::path& file, LoadContext& context) : file_(file), context_(context) {}

    LoadedScene& of(const Details& details) {
        if (loaded_) return *loaded_;
        LoadedScene loaded{.warnings = details.warnings, .wantsCamera = true, .wantsLight = true};
        const Library library(file_, details.libraries, context_.files, loaded);
        std::vector<MtlMaterial> stated;
        for (const NamedRun& slot : details.slots) {
            MtlMaterial& material = stated.emplace_back(library.find(slot));
            if (details.hasColors) material.diffuse = material.diffuse.value_or(vec3(1));
        }
        loaded.scene.materials = Collection(convertMaterials(std::move(stated), file_, context_.textures, loaded));
        return loaded_.emplace(std::move(loaded));
    }

    std::vector<bool> haveColorMaps(const Details& details) {
        std::vector<bool> mapped;
        for (const Material& material : of(details).scene.materials)
            mapped.push_back(std::ranges::count(material.maps, MapRole::Color, &TextureMap::role) > 0);
        return mapped;
    }

private:
    const std::filesystem::path& file_;
    LoadContext& context_;
    std::optional<LoadedScene> loaded_;
};

ParsedModel<Details> parseModel(const std::filesystem::path& file, std::string_view content, Materials& materials) {
    Geometry geometry = parseGeometry(file, content);
    // Bare vertices are a point cloud, unless they are those of lines or curves.
    const bool isCloud = geometry.triangles.empty();
    if (isCloud && (geometry.positions.empty() || !geometry.warnings.empty())) {
        const std::string clue = geometry.warnings.empty() ? "" : " (" + geometry.warnings.front() + ")";
        throw InputError({file}, "has no faces; expected lines such as \"f 1 2 3\"" + clue);
    }
    const glm::dvec3 origin = geometry.origin;
    Slots slots = isCloud ? Slots{.firstUses = std::vector<NamedRun>(1)} : assignSlots(file, geometry);
    GroupTree tree = groupTree(geometry, file.stem().string());
    geometry.groups = std::vector<GroupRun>();
    Details details{std::move(geometry.warnings), std::move(geometry.libraries), std::move(slots.firstUses)};
    Mesh mesh = weld(std::move(geometry));
    mesh.slots = std::move(slots.ofTriangles);
    if (isCloud) makePointCloud(mesh);
    details.hasColors = !mesh.colors.empty();
    // Scanners store the same colours in the vertices and in the image, and their product would be too dark.
    if (details.hasColors && !mesh.uvs.empty()) details.droppedColors = materials.haveColorMaps(details);
    dropVertexColors(mesh, details.droppedColors);
    const Submesh submesh{.mesh = std::make_shared<const Mesh>(std::move(mesh)), .node = 0};
    return {withOrigin(makeModel({submesh}, file, std::move(tree.nodes), std::move(tree.ranges)), origin),
            std::move(details)};
}

}  // namespace
}  // namespace obj

bool looksLikeObj(std::string_view content) {
    // The course format has "v" and "f" too, but cannot do without "eye".
    bool hasVertex = false;
    bool hasFace = false;
    obj::Statements reader(content, {});
    for (std::string_view keyword; !(keyword = reader.next()).empty();) {
        if (keyword == "eye") return false;
        hasFace = hasFace || (hasVertex && keyword == "f");
        hasVertex = hasVertex || (keyword == "v" && parseNumber(reader.word()));
    }
    return hasFace;
}

LoadedScene loadObj(const std::filesystem::path& file, std::string_view content, LoadContext& context) {
    obj::Materials materials(file, context);
    const auto parse = [&] { return obj::parseModel(file, content, materials); };
    const auto isCurrent = [&](const obj::Details& known) {
        return known.droppedColors.empty() || known.droppedColors == materials.haveColorMaps(known);
    };
    auto [model, details] = context.parsedModel<obj::Details>(file, content, parse, isCurrent);
    LoadedScene loaded = std::move(materials.of(details));
    loaded.scene.nodes.push_back(
        modelObject(withTangents(std::move(model), loaded.scene.materials, context.options.assets.get())));
    return loaded;
}

}  // namespace raywalk
