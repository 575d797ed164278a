#include <algorithm>
#include <utility>

#include "core/files.h"
#include "core/limits.h"
#include "core/text.h"
#include "engine/scene.h"
#include "formats/load.h"
#include "formats/native/json_path.h"
#include "formats/native/set.h"
#include "formats/native/write.h"
#include "formats/setup/choices.h"
#include "formats/setup/defaults.h"
#include "library/origin.h"
#include "library/scene_state.h"
#include "scene/animation/posing.h"
#include "scene/graph/edits.h"

namespace raywalk::api {
namespace {

using library::require;
using library::triplesOf;

raywalk::Mesh meshOf(const Mesh& mesh) {
    require(!mesh.triangles.empty() && mesh.triangles.size() % 3 == 0,
            "triangles: expected at least one, of 3 indices each");
    require(mesh.triangles.size() / 3 <= limits::kPrimitives,
            fmt::format("triangles: the limit is {}", limits::kPrimitives));
    raywalk::Mesh own{.positions = triplesOf(mesh.positions, "positions"),
                      .normals = triplesOf(mesh.normals, "normals")};
    library::requireLinearColors(mesh.colors, "colors");
    for (const vec3 color : triplesOf(mesh.colors, "colors")) own.colors.emplace_back(color, 1);
    require(mesh.uvs.size() % 2 == 0, "uvs: expected two numbers for each vertex");
    library::requireNumbers(mesh.uvs, "uvs");
    for (std::size_t i = 0; i < mesh.uvs.size(); i += 2) own.uvs.emplace_back(mesh.uvs[i], mesh.uvs[i + 1]);
    for (std::size_t i = 0; i < mesh.triangles.size(); i += 3)
        own.triangles.emplace_back(mesh.triangles[i], mesh.triangles[i + 1], mesh.triangles[i + 2]);
    return own;
}

// With materials of its own, which share their images with the file's.
raywalk::Node objectOfModel(SceneState& state, const raywalk::Scene& file) {
    raywalk::Scene alone;
    raywalk::addModel(alone, file, vec3(0));
    raywalk::Node object = alone.nodes[0];
    std::map<std::uint32_t, std::uint32_t> slots;
    std::vector<std::uint32_t>& materials = std::get<ModelUse>(object.shape).materials;
    for (const std::uint32_t material : materials) slots.try_emplace(material);
    for (auto& [own, slot] : slots) slot = state.materials.add(state.loaded.scene, alone.materials[own]);
    for (std::uint32_t& material : materials) material = slots.at(material);
    object.material = 0;
    return object;
}

// Of the node that was just added.
std::uint32_t lastId(SceneState& state) {
    if (state.framed) state.framed->nodes = state.loaded.scene.nodes;
    return state.idOf(state.loaded.scene.nodes.size() - 1);
}

}  // namespace

Scene::Scene() : state_(std::make_shared<SceneState>()) {
    addDaylight(state_->loaded.scene);
    state_->framed = state_->loaded.scene;
}

Scene::Scene(const std::filesystem::path& file) : state_(std::make_shared<SceneState>()) {
    locked(*state_, [&] {
        LoadedScene& loaded = state_->loaded = loadScene(file);
        if (loaded.wantsCamera) state_->framed = loaded.scene;
        applyDefaults(loaded);
        exposeForOwnLights(loaded);
        (void)state_->ids();
        state_->origin = library::originInWorld(loaded.scene);
    });
}

Node Scene::addMesh(const Mesh& mesh, const Material& material) {
    constexpr std::size_t kTrianglesForANode = 16;  // They take about as much time and memory.
    require(mesh.positions.empty() || mesh.precisePositions.empty(),
            "expected positions or precisePositions, not both");
    const raywalk::Material own = materialOf(material);
    // The mesh is checked before it may give the scene an origin.
    std::vector<float> positions(mesh.precisePositions.begin(), mesh.precisePositions.end());
    Mesh rounded = mesh;
    if (!positions.empty()) rounded.positions = positions;
    std::shared_ptr<const Model> model = library::translated([&] { return makeModel(meshOf(rounded)); });
    return locked(*state_, [&] {
        library::adoptOrigin(*state_, mesh.precisePositions);
        std::vector<double> widened;
        if (positions.empty() && state_->origin != glm::dvec3(0))
            widened.assign(mesh.positions.begin(), mesh.positions.end());
        const std::vector<float> placed =
            library::scenePoints(*state_, widened.empty() ? mesh.precisePositions : widened);
        if (!placed.empty() && !std::ranges::equal(placed, rounded.positions)) {
            rounded.positions = placed;
            model = makeModel(meshOf(rounded));
        }
        state_->noteWork(mesh.triangles.size() / 3 / kTrianglesForANode);
        raywalk::Scene& scene = state_->loaded.scene;
        scene.nodes.push_back({.shape = ModelUse{model}, .material = state_->materials.add(scene, own)});
        return Node(state_, lastId(*state_));
    });
}

Node Scene::addModel(const std::filesystem::path& file) {
    return locked(*state_, [&] {
        raywalk::Scene& scene = state_->settle();
        const raywalk::Scene& model = state_->models.load(file, state_->origin, state_->loaded);
        scene.nodes.push_back(objectOfModel(*state_, model));
        if (state_->origin == glm::dvec3(0)) state_->origin = library::originInWorld(model);
        return Node(state_, lastId(*state_));
    });
}

Node Scene::addCopy(const Node& original) {
    require(original.scene_ == state_, "that node belongs to another scene");
    return locked(*state_, [&] {
        duplicateObject(state_->loaded.scene, state_->objectOf(original.id_, "copied"), vec3(0));
        return Node(state_, lastId(*state_));
    });
}

void Scene::remove(const Node& node) {
    require(node.scene_ == state_, "that node belongs to another scene");
    locked(*state_, [&] { state_->remove(node.id_); });
}

std::vector<Node> Scene::nodes() const {
    std::vector<Node> nodes;
    for (const std::uint32_t id : locked(*state_, [&] { return state_->ids(); })) {
        if (id != 0) nodes.push_back(Node(state_, id));
    }
    return nodes;
}

std::array<Vec3, 2> Scene::bounds() const {
    const Aabb bounds = locked(*state_, [&] {
        const raywalk::Scene& scene = state_->settle();
        return sceneBounds(posedScene(scene, scene.settings.clipTime));
    });
    return library::cornersOf(bounds);
}

std::array<double, 3> Scene::origin() const {
    const glm::dvec3 origin = locked(*state_, [&] { return state_->origin; });
    return {origin.x, origin.y, origin.z};
}

std::vector<float> Scene::scenePoints(std::span<const double> points) const {
    return locked(*state_, [&] { return library::scenePoints(*state_, points); });
}

void Scene::set(const std::string& path, const std::string& value) {
    locked(*state_, [&] {
        std::string_view rest = path;
        const std::string_view section = native::takeSegment(rest);
        if (section == "camera") (void)state_->touchCamera();
        state_->settle();
        const std::optional<ClipInfo> playing = state_->playingClip();
        setValues(state_->loaded, std::array{path + "=" + value});
        if (section != "render") state_->keepPlaying(playing);
        if (section != "camera") return;
        if (rest.empty())
            return freeCamera(*state_, {"eye", "look_at", "up", "fov", "extent", "aperture", "focus_distance",
                                        "near_clip", "aspect"});
        freeCamera(*state_, {native::takeSegment(rest)});
    });
}

std::string Scene::get(const std::string& path) const {
    return locked(*state_, [&] { return valueText({.scene = state_->sceneAt(std::nullopt)}, path); });
}

std::vector<std::string> Scene::animations() const {
    return locked(*state_, [&] { return clipNames(state_->settle()); });
}

void Scene::pose(const std::string& animation, float seconds) {
    require(seconds >= 0 && seconds <= 1e9f, fmt::format("seconds is {}; expected a time from 0", seconds));
    locked(*state_, [&] {
        raywalk::Scene& scene = state_->settle();
        scene.settings.clipTime = animation.empty()
                                      ? ClipTime{}
                                      : ClipTime{int(chosenIndex(animation, clipNames(scene), "animation")), seconds};
    });
}

void Scene::save(const std::filesystem::path& file) const {
    require(lowerCase(file.extension().string()) == ".json",
            located({file}, "scenes are saved in the native format; expected a .json file"));
    locked(*state_, [&] { writeNative(file, library::withSurveysAsReloaded(state_->sceneAt(std::nullopt))); });
}

std::vector<std::string> Scene::takeWarnings() {
    return locked(*state_, [&] { return std::exchange(state_->loaded.warnings, {}); });
}

}  // namespace raywalk::api
