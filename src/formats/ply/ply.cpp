#include "formats/ply/ply.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/limits.h"
#include "formats/assets/paths.h"
#include "formats/geometry/plain_model.h"
#include "formats/geometry/point_cloud.h"
#include "formats/geometry/scanned.h"
#include "formats/geometry/survey.h"
#include "formats/obj/mtl.h"
#include "formats/ply/faces.h"
#include "formats/ply/splats.h"
#include "formats/ply/vertices.h"

namespace raywalk {
namespace ply {
namespace {

// What shaped the mesh, and what the file says besides.
struct Details {
    bool hasUvs = false;
    bool hasAllImages = false;
    bool hasUnreadData = false;
    bool hasFloatPositions = false;
};

// It has no triangles if the file is a point cloud. `origin` is subtracted from the positions.
Mesh readMesh(TextReader text, const Header& header, glm::dvec3 origin, Details& details) {
    if (holdsSplats(header)) return readSplats(std::move(text), header, origin);
    Values values(text, header);
    const auto vertices = std::ranges::find(header.elements, "vertex", &Element::name);
    if (vertices == header.elements.end()) values.fail("the header has no \"vertex\" element");
    const auto requireAtMost = [&](std::size_t limit, const char* what) {
        if (vertices->count > limit) values.fail(fmt::format("too many {}; the limit is {}", what, limit));
    };
    requireAtMost(3 * limits::kPrimitives, "vertices");
    if (std::ranges::none_of(header.elements, hasFaces)) requireAtMost(limits::kPrimitives, "points");
    Mesh mesh;
    VertexReader points(values, mesh, origin);
    FaceReader faces(values, header, vertices->count);
    for (const Element& element : header.elements) {
        if (&element == &*vertices) {
            points.readVertices(element);
        } else if (!element.properties.empty()) {
            element.name == "face" ? faces.readFaces(element) : faces.readOthers(element);
        }
    }
    if (faces.hasTriangles()) {
        points.checkCornersAreUsable(faces.corners());
        faces.addTo(mesh);
    } else {
        requireAtMost(limits::kPrimitives, "points");
        points.dropUnusableVertices();
    }
    linearizeVertexColors(mesh.colors);
    const std::vector<Field> fields = fieldsOf(*vertices);
    const Type positionType = vertices->properties[std::ranges::find(fields, X) - fields.begin()].type;
    details = {.hasUvs = !mesh.uvs.empty(),
               .hasUnreadData = values.hasMore(),
               .hasFloatPositions = header.byteOrder && positionType == Type::Float32};
    return mesh;
}

void giveEachSlotItsImage(std::span<const TextureCache::Handle> images, Scene& scene) {
    const Material plain = scene.materials[0];
    auto& use = std::get<ModelUse>(scene.nodes.edit(0).shape);
    scene.materials.clear();
    use.materials.clear();
    for (std::uint32_t slot = 0; slot < use.model->slotCount; ++slot) {
        use.materials.push_back(slot);
        scene.materials.push_back(plain);
        if (!images[slot]) continue;
        Material& material = scene.materials.edit(slot);
        material.name = images[slot]->file.stem().string();
        material.color = vec3(1);
        material.maps.push_back({.image = images[slot], .srgb = true});
    }
}

}  // namespace
}  // namespace ply

LoadedScene loadPly(const std::filesystem::path& file, std::string_view content, LoadContext& context) {
    TextReader text(content, file);
    const ply::Header header = ply::readHeader(text);
    LoadedScene report;
    std::vector<TextureCache::Handle> images;
    const auto loadImages = [&](bool hasUvs) {
        std::vector<TextureRequest> requests;
        for (const std::string_view name : header.textureFiles) {
            if (hasUvs) requests.push_back({obj::findNamedFile(context.files, file.parent_path(), name), {file}});
        }
        images = context.textures.load(requests, report);
        return !images.empty() && std::ranges::count(images, nullptr) == 0;
    };
    const auto parse = [&]() -> ParsedModel<ply::Details> {
        ply::Details found;
        Mesh mesh = ply::readMesh(text, header, glm::dvec3(0), found);
        if (mesh.positions.empty()) throw InputError({file}, "the file has no faces and no points");
        const glm::dvec3 origin = surveyOrigin(mesh.positions, mesh.triangles);
        if (origin != glm::dvec3(0)) {
            mesh = {};  // Or both would be in memory.
            mesh = ply::readMesh(text, header, origin, found);
        }
        if (mesh.triangles.empty()) makePointCloud(mesh);
        found.hasAllImages = loadImages(found.hasUvs);
        if (images.empty()) mesh.slots.clear();
        // Scanners store the same colours in both, and their product would be too dark.
        if (found.hasAllImages && !mesh.colors.empty()) {
            mesh.colors.clear();
            for (const TextureCache::Handle& image : images) context.files.used.insert(image->file);
        }
        return {withOrigin(makeModel(std::move(mesh), file), origin), found};
    };
    auto [model, details] = context.parsedModel<ply::Details>(file, content, parse, [&](const ply::Details& known) {
        return loadImages(known.hasUvs) == known.hasAllImages;
    });

    if (details.hasFloatPositions) warnOfRounding(*model, report.warnings);
    LoadedScene loaded = plainModel(std::move(model));
    loaded.warnings = std::move(report.warnings);
    loaded.files = std::move(report.files);
    if (details.hasUnreadData) {
        loaded.warnings.push_back(located({file}, "the file goes on after the elements that its header counts"));
    }
    if (ply::holdsSplats(header))
        loaded.notes.push_back(located({file}, "holds Gaussian splats, which are drawn as points of their own colour"));
    if (!images.empty()) ply::giveEachSlotItsImage(images, loaded.scene);
    return loaded;
}

}  // namespace raywalk
