#include "formats/assimp/assimp.h"

#include <fmt/format.h>
#include <algorithm>
#include <utility>

#include "core/limits.h"
#include "core/platform_child.h"
#include "formats/assimp/import.h"
#include "formats/assimp/staging.h"
#include "formats/geometry/mikk_tangents.h"
#include "formats/geometry/plain_model.h"
#include "formats/geometry/survey.h"
#include "formats/gltf/container.h"
#include "formats/obj/udim.h"

namespace raywalk {
namespace assimp {
namespace {

const ChildTask kImport("assimp", [](std::string_view content, int format) {
    return serialized(importFile(content, Format(format)));
});

Imported importInChild(std::string_view content, Format format) {
    const ChildLimits budget{
        limits::kImportBytes + limits::kImportBytesPerByte * content.size(),
        unsigned(limits::kImportSeconds + (limits::kImportSecondsPerMebibyte * content.size() >> 20))};
    const ChildOutcome outcome = kImport.run(content, budget, int(format));
    switch (outcome.end) {
        case ChildOutcome::End::Returned: break;
        case ChildOutcome::End::OutOfMemory:
            throw InputError(fmt::format("cannot be read: assimp ran out of memory; the limit for this file is {} MiB",
                                         budget.bytes >> 20));
        case ChildOutcome::End::OutOfTime:
            throw InputError(fmt::format("cannot be read: assimp ran out of time; the limit for this file is {} s",
                                         budget.cpuSeconds));
        case ChildOutcome::End::Crashed:
            throw InputError("cannot be read: assimp broke down on it; if other programs open it, export it as glTF");
    }
    Imported imported = deserialized(outcome.result);
    if (!imported.failure.empty()) throw InputError(imported.failure);
    return imported;
}

mat4 placedAbout(glm::dmat4 matrix, glm::dvec3 origin) {
    matrix[3] -= glm::dvec4(origin, 0);
    for (int column = 0; column < 4; ++column) {
        if (glm::length(matrix[column]) <= limits::kCoordinate) continue;
        throw InputError(fmt::format("a node's transform has a number that is not finite, or past the limit of {:g}",
                                     limits::kCoordinate));
    }
    return matrix;
}

// Takes the clips and the bound meshes.
Rig takeRig(Imported& imported, std::span<const std::shared_ptr<const Mesh>> meshes) {
    Rig rig{.clips = std::move(imported.clips)};
    std::vector<RigSubmesh> bound;
    for (BoundMesh& each : std::exchange(imported.boundMeshes, {})) {
        each.deformation.measure(each.mesh);
        bound.push_back({.mesh = std::make_shared<const Mesh>(std::move(each.mesh)),
                         .deformation = std::make_shared<const Deformation>(std::move(each.deformation)),
                         .weights = std::move(each.weights)});
        if (each.skin.joints.empty()) continue;
        bound.back().skin = std::uint32_t(rig.skins.size());
        rig.skins.push_back(std::move(each.skin));
    }
    for (const ImportedPart& part : imported.parts) {
        rig.submeshes.push_back(part.boundMesh >= 0 ? bound[part.boundMesh] : RigSubmesh{.mesh = meshes[part.mesh]});
        rig.submeshes.back().node = part.node;
        rig.submeshes.back().nodeFromMesh = part.nodeFromMesh;
    }
    for (const ImportedNode& node : imported.nodes) rig.hidden.push_back(node.waitsToBeShown);
    return rig;
}

// Takes the meshes, parts and nodes.
std::shared_ptr<const Model> takeModel(Imported& imported, const std::filesystem::path& file) {
    std::vector<std::shared_ptr<const Mesh>> meshes;
    std::vector<Aabb> meshBounds;
    for (Mesh& mesh : std::exchange(imported.meshes, {})) {
        Aabb& box = meshBounds.emplace_back();
        for (const vec3 position : mesh.positions) box.add(position);
        meshes.push_back(std::make_shared<const Mesh>(std::move(mesh)));
    }
    Aabb bounds;
    for (const ImportedPart& part : imported.parts)
        bounds.add(transformBounds(placedAbout(part.modelFromMesh, {}), meshBounds[part.mesh]));
    if (!(glm::length(glm::max(-bounds.lower, bounds.upper)) <= limits::kCoordinate)) {
        throw InputError(fmt::format("reaches past the limit of {:g}", limits::kCoordinate));
    }
    const glm::dvec3 origin = surveyOrigin(bounds);
    Rig rig = imported.clips.empty() ? Rig() : takeRig(imported, meshes);
    std::vector<Submesh> parts;
    for (const ImportedPart& part : std::exchange(imported.parts, {})) {
        if (part.isShownAtRest)
            parts.push_back({meshes[part.mesh], placedAbout(part.modelFromMesh, origin), part.node});
    }
    std::vector<ModelNode> nodes;
    for (ImportedNode& node : std::exchange(imported.nodes, {})) {
        const mat4 matrix = placedAbout(node.parentFromNode, node.parent == kNoNode ? origin : glm::dvec3(0));
        nodes.push_back({std::move(node.name), node.parent, {.base = OptionalMatrix(matrix)}});
    }
    std::shared_ptr<const Model> atRest = withOrigin(makeModel(std::move(parts), file, std::move(nodes)), origin);
    if (rig.clips.empty()) return atRest;
    const auto model = std::make_shared<Model>(*atRest);
    attachCamerasAndLights(rig, model->nodes, imported, origin);
    addRig(*model, std::move(rig));
    return model;
}

// Files name their images by the artist's own folders, and Collada by a URI.
std::filesystem::path findImage(FileFinder& files, const std::filesystem::path& model, const std::string& name) {
    const std::filesystem::path folder = model.parent_path();
    const std::string decoded = gltf::percentDecoded(name);
    const std::string bare = decoded.substr(decoded.find_last_of("/\\") + 1);
    for (const std::string& candidate :
         {name, decoded, "textures/" + bare, "../textures/" + bare, model.stem().string() + ".fbm/" + bare}) {
        if (std::filesystem::path found = obj::findNamedFile(files, folder, candidate); files.exists(found))
            return found;
    }
    return files.find(folder, name);
}

obj::MtlMap mtlMapOf(const ImportedMap& own, const Imported& imported, const std::filesystem::path& file,
                     FileFinder& files) {
    obj::MtlMap map;
    if (own.embeddedIndex < 0) {
        map.request = {findImage(files, file, own.fileName), {file}};
        map.tiles = obj::findUdimTiles(gltf::percentDecoded(own.fileName), files,
                                       [&](const std::string& tile) { return findImage(files, file, tile); });
    } else {
        const std::string_view bytes = imported.images[own.embeddedIndex];
        map.request = {file, {file}, own.embeddedIndex, bytes, hashBytes(bytes)};
    }
    if (own.isGlossiness) map.channel = obj::MapChannel::InverseRed;
    const MapPlacement& place = own.placement;
    map.map = {.wrapU = place.wrapU,
               .wrapV = place.wrapV,
               .uvSet = place.uvSet,
               .offset = place.offset,
               .scale = place.scale,
               .rotationRadians = place.rotationRadians};
    return map;
}

// They share MTL's habits: separate grey maps, normals under the name of bump, and cut-outs that only the image tells.
std::vector<Material> materialsOf(const Imported& imported, const std::filesystem::path& file, LoadContext& context,
                                  LoadedScene& report) {
    std::vector<obj::MtlMaterial> stated;
    for (const ImportedMaterial& own : imported.materials) {
        obj::MtlMaterial& material = stated.emplace_back(obj::MtlMaterial{.name = own.name, .where = {file}});
        material.diffuse = own.color;
        material.emission = own.emission;
        material.dissolve = own.opacity;
        material.roughness = own.roughness;
        material.metallic = own.metallic;
        for (const ImportedMap& map : own.maps) material.maps[map.role] = mtlMapOf(map, imported, file, context.files);
    }
    std::vector<Material> materials =
        obj::convertMaterials(std::move(stated), file, context.textures, report, int(imported.images.size()));
    for (Material& material : materials) {
        // Here a map replaces its colour.
        if (std::ranges::count(material.maps, MapRole::Color, &TextureMap::role) > 0) material.color = vec3(1);
    }
    return materials;
}

}  // namespace
}  // namespace assimp

LoadedScene loadWithAssimp(const std::filesystem::path& file, std::string_view content, LoadContext& context,
                           assimp::Format format) {
    using Details = std::shared_ptr<const assimp::Imported>;
    const auto [model, details] = context.parsedModel<Details>(file, content, [&]() -> ParsedModel<Details> {
        try {
            const auto imported = std::make_shared<assimp::Imported>(assimp::importInChild(content, format));
            return {assimp::takeModel(*imported, file), imported};
        } catch (const InputError& error) {
            throw InputError({file}, error.what());
        }
    });
    LoadedScene loaded;
    for (const std::string& warning : details->warnings) loaded.warnings.push_back(located({file}, warning));
    if (details->roundedMeshes > 0) warnOfRounding(*model, loaded.warnings);
    loaded.scene.materials = Collection(assimp::materialsOf(*details, file, context, loaded));
    loaded.scene.nodes.push_back(
        modelObject(withTangents(model, loaded.scene.materials, context.options.assets.get())));
    loaded.scene.settings.toneMap = ToneMap::Neutral;
    assimp::addCamerasAndLights(loaded, *details, model->origin);
    return loaded;
}

}  // namespace raywalk
