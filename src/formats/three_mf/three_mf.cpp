#include "formats/three_mf/three_mf.h"

#include <algorithm>

#include <fmt/core.h>

#include "formats/geometry/plain_model.h"
#include "formats/text/text_reader.h"
#include "formats/three_mf/paints.h"
#include "formats/three_mf/slicer_notes.h"

namespace raywalk {
namespace three_mf {
namespace {

struct Details {
    std::vector<std::string> warnings;
    std::vector<PaintedMaterial> materials;
};

double millimetresPerUnit(const Part& part) {
    const std::map<std::string_view, double> units{{"micron", 0.001}, {"millimeter", 1}, {"centimeter", 10},
                                                   {"inch", 25.4},    {"foot", 304.8},   {"meter", 1000}};
    const std::string_view name = part.root().attribute("unit").as_string("millimeter");
    if (!units.contains(name)) part.fail(part.root(), fmt::format("the unit {} is none of 3MF's", quote(name)));
    return units.at(name);
}

// Its twelve numbers are the three axes, and then the translation.
glm::dmat4 transformOf(const Part& part, pugi::xml_node node) {
    glm::dmat4 matrix(1);
    if (*node.attribute("transform").value() == '\0') return matrix;
    const std::vector<double> numbers = part.numbers(node, "transform", 12);
    for (int index = 0; index < 12; ++index) matrix[index / 3][index % 3] = numbers[index];
    return matrix;
}

// Gives each corner a vertex of its own, if any has a colour or texture coordinates.
void applyPaints(Mesh& mesh, std::span<const Paint> corners) {
    const bool hasColors = std::ranges::any_of(corners, [](const Paint& paint) { return paint.color.has_value(); });
    const bool hasUvs = std::ranges::any_of(corners, [](const Paint& paint) { return paint.uv.has_value(); });
    if (!hasColors && !hasUvs) return;
    mesh.positions = selectVertices(mesh, {&mesh.triangles[0].x, corners.size()}).positions;
    for (std::uint32_t corner = 0; corner < corners.size(); ++corner) {
        mesh.triangles[corner / 3][int(corner % 3)] = corner;
        if (hasColors) mesh.colors.emplace_back(vec3(corners[corner].color.value_or(vec4(1))), 1);
        if (hasUvs) mesh.uvs.push_back(corners[corner].uv.value_or(vec2(0)));
    }
}

class BuildReader {
public:
    explicit BuildReader(Package& package)
        : package_(package),
          root_(package.rootModel()),
          slicer_(readSlicerNotes(package)),
          paints_(package, warnings_) {}

    ParsedModel<Details> run(const std::filesystem::path& file) {
        const glm::dmat4 upright(glm::dmat3(1, 0, 0, 0, 0, -1, 0, 1, 0) * millimetresPerUnit(root_));
        nodes_.push_back({"3MF", kNoNode, {.base = OptionalMatrix(mat4(upright))}});
        for (const pugi::xml_node item : localChild(root_.root(), "build")) {
            if (localName(item) == "item") place(root_, item, 0, upright, 0);
        }
        if (parts_.empty())
            throw InputError("has no triangles to build" + (warnings_.empty() ? "" : "; " + warnings_.front()));
        return {makeModel(std::move(parts_), file, std::move(nodes_)), {warnings_, std::move(paints_.materials)}};
    }

private:
    void warn(std::string_view warning) {
        if (std::ranges::count(warnings_, warning) == 0) warnings_.emplace_back(warning);
    }

    // `use` is an item or a component, in `owner`.
    void place(const Part& owner, pugi::xml_node use, std::uint32_t parent, const glm::dmat4& modelFromParent,
               int depth) {
        if (depth > limits::kNesting)
            owner.fail(use, fmt::format("components form a cycle, or are nested more than {} deep", limits::kNesting));
        if (++uses_ > limits::kInstances)
            owner.fail(use, fmt::format("has too many instances; the limit is {}", limits::kInstances));
        const std::string_view path = localAttribute(use, "path").value();
        const Part& part = path.empty() ? owner : package_.modelPart(path);
        const std::uint32_t id = owner.whole(use, "objectid");
        const pugi::xml_node object = part.findResource(id);
        if (localName(object) != "object") owner.fail(use, fmt::format("{} has no object {}", part.name, id));

        const auto noted = &part == &root_ ? slicer_.find(id) : slicer_.end();
        const SlicerObject& notes = noted == slicer_.end() ? noNotes_ : noted->second;
        if (notes.hasNegativeVolume)
            warn("a slicer's negative volumes are left out, and are not cut from their objects");
        std::string name = object.attribute("name").as_string(notes.name.c_str());
        if (name.empty()) name = fmt::format("Object_{}", id);
        const glm::dmat4 local = transformOf(owner, use), world = modelFromParent * local;
        for (int column = 0; column < 4; ++column) {
            if (!(glm::length(world[column]) <= limits::kCoordinate))
                owner.fail(use, fmt::format("the transform reaches past the limit of {:g}", limits::kCoordinate));
        }
        const auto node = std::uint32_t(nodes_.size());
        nodes_.push_back({std::move(name), parent, {.base = OptionalMatrix(mat4(local))}});

        const auto [mesh, isNew] = meshes_.try_emplace(object);
        if (isNew) mesh->second = readMesh(part, object, notes);
        if (mesh->second) parts_.push_back({mesh->second, mat4(world), node});
        for (const pugi::xml_node component : localChild(object, "components")) {
            if (!notes.helperComponents.contains(component.attribute("objectid").as_uint()))
                place(part, component, node, world, depth + 1);
        }
    }

    // A triangle's own properties win over its object's, and its first corner's stand for the other two.
    std::array<Paint, 3> paintsOf(const Part& part, pugi::xml_node object, pugi::xml_node triangle) {
        const auto has = [](pugi::xml_node node, const char* attribute) { return !node.attribute(attribute).empty(); };
        if (!has(triangle, "pid") && !has(object, "pid")) {
            const Paint none = paints_.unpainted();
            return {none, none, none};
        }
        const bool isOwn = has(triangle, "p1");
        const std::uint32_t group =
            part.whole(has(triangle, "pid") && (isOwn || !has(object, "pid")) ? triangle : object, "pid");
        const std::uint32_t first = isOwn ? part.whole(triangle, "p1") : object.attribute("pindex").as_uint();
        const Paint paint = paints_.paint(part, triangle, group, first);
        const auto other = [&](const char* attribute) {
            const bool varies = isOwn && (paint.color || paint.uv) && has(triangle, attribute);
            return varies ? paints_.paint(part, triangle, group, part.whole(triangle, attribute)) : paint;
        };
        return {paint, other("p2"), other("p3")};
    }

    // Null if it has no triangle.
    std::shared_ptr<const Mesh> readMesh(const Part& part, pugi::xml_node object, const SlicerObject& notes) {
        const pugi::xml_node source = localChild(object, "mesh");
        if (!localChild(source, "beamlattice").empty()) warn("beam lattices are not drawn");
        Mesh mesh;
        for (const pugi::xml_node vertex : localChild(source, "vertices"))
            mesh.positions.push_back({part.number(vertex, "x"), part.number(vertex, "y"), part.number(vertex, "z")});
        std::vector<Paint> corners;
        std::uint32_t number = 0;
        for (const pugi::xml_node triangle : localChild(source, "triangles")) {
            if (notes.isHelper(number++)) continue;
            if (++triangles_ > limits::kPrimitives)
                part.fail(triangle, fmt::format("too many triangles; the limit is {}", limits::kPrimitives));
            const uvec3 own{part.whole(triangle, "v1"), part.whole(triangle, "v2"), part.whole(triangle, "v3")};
            if (const std::uint32_t last = std::max({own.x, own.y, own.z}); last >= mesh.positions.size()) {
                part.fail(triangle, fmt::format("a triangle uses vertex {}, but the mesh has {}, counted from 0", last,
                                                mesh.positions.size()));
            }
            if (!triangle.attribute("paint_color").empty() || !triangle.attribute("slic3rpe:mmu_segmentation").empty())
                warn("colours that were painted in a slicer are not drawn");
            const std::array<Paint, 3> paints = paintsOf(part, object, triangle);
            if (paints[0].color || paints[0].uv) {
                corners.resize(3 * mesh.triangles.size());
                corners.insert(corners.end(), paints.begin(), paints.end());
            }
            mesh.triangles.push_back(own);
            mesh.slots.push_back(paints[0].slot);
        }
        if (mesh.triangles.empty()) return nullptr;
        if (!corners.empty()) corners.resize(3 * mesh.triangles.size());
        applyPaints(mesh, corners);
        mesh.slot = mesh.slots.front();
        if (std::ranges::count(mesh.slots, mesh.slot) == std::ssize(mesh.slots)) mesh.slots = {};
        return std::make_shared<const Mesh>(std::move(mesh));
    }

    Package& package_;
    const Part& root_;
    const std::map<std::uint32_t, SlicerObject> slicer_;
    const SlicerObject noNotes_{};
    std::vector<std::string> warnings_;
    Paints paints_;
    std::map<pugi::xml_node, std::shared_ptr<const Mesh>> meshes_;
    std::vector<ModelNode> nodes_;
    std::vector<Submesh> parts_;
    std::size_t triangles_ = 0, uses_ = 0;
};

LoadedScene load(const std::filesystem::path& file, std::string_view content, LoadContext& context) {
    Package package(content);
    auto [model, details] = context.parsedModel<Details>(file, content, [&] { return BuildReader(package).run(file); });
    LoadedScene loaded{.wantsCamera = true, .wantsLight = true};
    for (const std::string& warning : details.warnings) loaded.warnings.push_back(located({file}, warning));
    for (auto& [material, member, map] : details.materials) {
        if (member) {
            const std::string bytes = package.archive().read(*member);
            map.image = context.textures.load({file, {file}, int(*member), bytes, hashBytes(bytes)}, loaded);
        }
        if (map.image) {
            material.color = vec3(1);
            material.maps.push_back(map);
        }
        loaded.scene.materials.push_back(std::move(material));
    }
    loaded.scene.nodes.push_back(modelObject(std::move(model)));
    loaded.scene.settings.toneMap = ToneMap::Neutral;
    return loaded;
}

}  // namespace
}  // namespace three_mf

LoadedScene load3mf(const std::filesystem::path& file, std::string_view content, LoadContext& context) {
    try {
        return three_mf::load(file, content, context);
    } catch (const InputError& error) {
        throw InputError({file}, error.what());
    }
}

}  // namespace raywalk
