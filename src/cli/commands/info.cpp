#include <algorithm>
#include <set>

#include <fmt/core.h>
#include <json/value.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/model_trees.h"
#include "cli/shipped_scenes.h"
#include "core/printable.h"
#include "engine/output/json_text.h"
#include "formats/geometry/survey.h"
#include "formats/setup/cameras.h"
#include "formats/setup/choices.h"
#include "scene/animation/posing.h"
#include "scene/geometry/measures.h"
#include "scene/graph/tree.h"

namespace raywalk {
namespace {

using Counts = std::vector<std::pair<std::string, std::uint64_t>>;

Counts countContent(const LoadedScene& loaded) {
    const Scene& scene = loaded.scene;
    std::uint64_t spheres = 0, otherShapes = 0, instances = 0, triangles = 0, stored = 0, points = 0;
    std::set<const Mesh*> meshes;
    for (const Node& object : scene.nodes) {
        if (object.isGroup()) continue;
        const auto* use = std::get_if<ModelUse>(&object.shape);
        if (!use) {
            ++(std::holds_alternative<Sphere>(object.shape) ? spheres : otherShapes);
            continue;
        }
        instances += use->model->submeshes.size();
        for (const Submesh& submesh : use->model->submeshes) {
            triangles += submesh.mesh->triangles.size();
            points += submesh.mesh->radii.size();
            if (meshes.insert(submesh.mesh.get()).second) stored += submesh.mesh->triangles.size();
        }
    }
    std::set<const TextureImage*> textures;
    for (const Material& material : scene.materials) {
        for (const TextureMap& map : material.maps) textures.insert(map.image.get());
    }
    return {{"objects", objectNumber(scene.nodes, scene.nodes.size())},
            {"spheres", spheres},
            {"other_shapes", otherShapes},
            {"triangles", loaded.ownTriangles.value_or(triangles)},
            {"triangles_stored", loaded.ownTriangles.value_or(stored)},
            {"points", points},
            {"meshes", meshes.size()},
            {"instances", instances},
            {"materials", scene.materials.size()},
            {"textures", textures.size()},
            {"lights", scene.lights.size()}};
}

Json::Value jsonTexts(const std::vector<std::string>& texts) {
    Json::Value list(Json::arrayValue);
    for (const std::string& text : texts) list.append(text);
    return list;
}

// What --scene, --camera, --variant and --animation choose among.
std::array<std::pair<const char*, std::vector<std::string>>, 4> choiceLists(const LoadedScene& loaded) {
    const bool mayBeModel = loaded.format != "native" && !loaded.scene.nodes.empty();
    const auto* use = mayBeModel ? std::get_if<ModelUse>(&loaded.scene.nodes[0].shape) : nullptr;
    return {{{"scenes", use ? use->model->sceneNames : std::vector<std::string>()},
             {"cameras", cameraNames(loaded)},
             {"variants", variantNames(loaded.scene)},
             {"animations", clipNames(loaded.scene)}}};
}

Json::Value infoJson(const LoadedScene& loaded, const Counts& counts) {
    const Scene& scene = loaded.scene;
    Json::Value root;
    root["format"] = loaded.format;
    for (const auto& [name, count] : counts) root[name] = count;
    for (const int side : {scene.settings.size.width, scene.settings.size.height}) root["size"].append(side);
    root["camera"]["eye"] = jsonVector(scene.camera.eye);
    root["camera"]["look_at"] = jsonVector(scene.camera.lookAt);
    const Aabb bounds = sceneBounds(scene);
    if (!bounds.empty()) {
        root["bounds"]["lower"] = jsonVector(bounds.lower);
        root["bounds"]["upper"] = jsonVector(bounds.upper);
    }
    const Measures measures = measure(scene);
    root["extent"] = jsonVector(bounds.empty() ? vec3(0) : bounds.extent());
    root["unit"] = scene.unit ? rowOf(kLengthUnits, *scene.unit).key : Json::Value();
    root["area"] = measures.area;
    root["volume"] = measures.volume;
    root["open_edges"] = measures.openEdges;
    for (const auto& [key, names] : choiceLists(loaded)) root[key] = jsonTexts(names);
    if (const glm::dvec3 origin = sceneOrigin(scene).value_or(loaded.origin); origin != glm::dvec3(0)) {
        for (const double coordinate : {origin.x, origin.y, origin.z}) root["origin"].append(coordinate);
    }
    root["models"] = modelTreesJson(scene);
    root["notes"] = jsonTexts(loaded.notes);
    root["warnings"] = jsonTexts(loaded.warnings);
    return root;
}

std::string infoText(const LoadedScene& loaded, const Counts& counts) {
    const Scene& scene = loaded.scene;
    std::string text;
    const auto line = [&](std::string name, const std::string& value) {
        std::ranges::replace(name, '_', ' ');
        text += fmt::format("{:<18}{}\n", name, printable(value));
    };
    line("format", loaded.format);
    for (const auto& [name, count] : counts) line(name, std::to_string(count));
    if (const Aabb bounds = sceneBounds(scene); !bounds.empty()) {
        line("bounds", vectorText(bounds.lower) + " to " + vectorText(bounds.upper));
        line("extent", vectorText(bounds.extent()));
        if (scene.unit) line("unit", rowOf(kLengthUnits, *scene.unit).key);
    }
    if (const Measures measures = measure(scene); measures.area > 0) {
        line("area", fmt::format("{:.6g}", measures.area));
        line("volume",
             fmt::format("{:.6g}{}", measures.volume, measures.openEdges > 0 ? ", but the mesh is not closed" : ""));
        line("open_edges", std::to_string(measures.openEdges));
    }
    line("size", fmt::format("{}x{}", scene.settings.size.width, scene.settings.size.height));
    line("camera", fmt::format("--eye {} --look-at {}", vectorText(scene.camera.eye), vectorText(scene.camera.lookAt)));
    for (const auto& [key, names] : choiceLists(loaded)) {
        for (std::size_t index = 0; index < names.size(); ++index) {
            line(index == 0 ? key : "", fmt::format("{}  {}", index, names[index]));
        }
    }
    line("warnings", std::to_string(loaded.warnings.size()));
    return text + modelTreesText(scene);
}

}  // namespace

int infoCommand(const Options& options) {
    LoadedScene loaded = loadScene(chosenScene(options), loadOptions(options.scene));
    const Counts counts = countContent(loaded);  // Before lights are added: the counts are the file's own.
    applyOverrides(loaded, options.scene);
    if (!options.json) logWarnings(loaded, consoleLog());
    printResult(options.json ? jsonText(infoJson(loaded, counts)) : infoText(loaded, counts));
    return kExitSuccess;
}

}  // namespace raywalk
