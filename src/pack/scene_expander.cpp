#include "pack/scene_expander.h"

#include <algorithm>
#include <utility>

#include "pack/kernel/shader_math.h"
#include "pack/sky/preetham_sky.h"
#include "scene/geometry/measures.h"
#include "scene/graph/edits.h"
#include "scene/graph/tree.h"
#include "scene/sun.h"

namespace raywalk {
namespace {

constexpr float kSunRadiusDegrees = 0.27f;  // As seen from the Earth.
constexpr std::size_t kMaxShownOpenEdges = 200'000;

// An area light becomes an emissive quad that the eye does not see, so that it is sampled as any glowing surface is.
void addAreaLightQuads(Scene& scene) {
    static const auto quad =
        makeModel(Mesh{.positions = {{-0.5f, -0.5f, 0}, {0.5f, -0.5f, 0}, {0.5f, 0.5f, 0}, {-0.5f, 0.5f, 0}},
                       .triangles = {{0, 1, 2}, {0, 2, 3}},
                       .singleSided = true});
    for (const Light& light : scene.lights) {
        const auto* const area = std::get_if<AreaLight>(&light.source);
        const vec2 size = area ? glm::abs(area->size) : vec2(0);
        if (!(size.x * size.y > 1e-20f) || light.intensity == 0) continue;
        mat4 matrix(lightAxes(light) * mat3(size.x, 0, 0, 0, size.y, 0, 0, 0, std::max(size.x, size.y)));
        matrix[3] = vec4(light.position, 1);
        scene.nodes.push_back({.shape = ModelUse{quad},
                               .transform = {.base = OptionalMatrix(matrix)},
                               .material = std::uint32_t(scene.materials.size())});
        scene.materials.push_back({.kind = MaterialKind::Pbr,
                                   .color = vec3(0),
                                   .emission = glm::max(light.color * light.intensity, 0.0f) / (size.x * size.y),
                                   .alphaMode = AlphaMode::Blend,
                                   .castsShadows = false,
                                   .pbr = {.roughness = 1, .specular = 0},
                                   .seenByEye = false});
    }
}

// Null if it is closed.
std::shared_ptr<const Model> tubesAlongOpenEdges(const Model& model) {
    const std::vector<Edge> edges = openEdges(model, kMaxShownOpenEdges);
    if (edges.empty()) return nullptr;
    const float radius = 0.002f * glm::length(model.bounds.extent());
    Mesh tubes;
    for (const auto& [from, to] : edges) {
        const mat3 basis = shader::basisAround(shader::unitOfAnySize(to - from));
        const auto first = std::uint32_t(tubes.positions.size());
        for (std::uint32_t side = 0; side < 3; ++side) {
            const vec3 out = basis * vec3(radius * shader::unitCircle(float(side) / 3), 0);
            tubes.positions.insert(tubes.positions.end(), {from + out, to + out});
            const std::uint32_t own = first + 2 * side;
            const std::uint32_t next = first + 2 * ((side + 1) % 3);
            tubes.triangles.insert(tubes.triangles.end(), {{own, next, own + 1}, {next, next + 1, own + 1}});
        }
    }
    return makeModel(std::move(tubes));
}

}  // namespace

// A physical sky becomes an environment map and a sun. The map is turned to the sun's azimuth, so only a change of
// elevation or haze makes it again.
void SceneExpander::addPreethamSky(Scene& scene) {
    Sky& sky = scene.sky;
    SunAngles sun = sunOf(sky);
    sun.azimuth -= sky.rotationDegrees;
    const vec2 key(sun.elevation, sky.turbidity);
    if (std::exchange(preethamKey_, key) != key || !preetham_)
        preetham_ = std::make_shared<const TextureImage>(TextureImage{.hdr = preethamImage(key.x, key.y)});
    sky.kind = SkyKind::Image;
    sky.image = preetham_;
    sky.rotationDegrees = 90 - sun.azimuth;
    if (sun.elevation <= 0) return;
    scene.lights.push_back({.source = DirectionalLight{kSunRadiusDegrees},
                            .color = sunIrradiance(sun.elevation, sky.turbidity),
                            .intensity = sky.intensity,
                            .direction = -towardsSun(sun)});
}

void SceneExpander::addDaylightSky(Scene& scene) {
    Sky& sky = scene.sky;
    const DaylightRecipe recipe{sunOf(sky), sky.turbidity, sky.clouds, glm::clamp(sky.ground, 0.0f, 1.0f)};
    if (std::exchange(daylightKey_, recipe) != recipe || !daylight_)
        daylight_ = std::make_shared<const TextureImage>(TextureImage{.hdr = daylightImage(recipe)});
    sky.kind = SkyKind::Image;
    sky.image = daylight_;
}

void SceneExpander::addSectionCaps(Scene& scene) {
    const std::pair key(*scene.settings.section, scene.nodes);
    if (std::exchange(capsKey_, key) != key) caps_ = sectionCaps(scene.nodes, key.first);
    if (!caps_) return;
    scene.nodes.push_back({.shape = ModelUse{caps_}, .material = std::uint32_t(scene.materials.size())});
    scene.materials.push_back(
        {.kind = MaterialKind::Pbr, .color = vec3(0.06f), .pbr = {.roughness = 1, .specular = 0}});
}

void SceneExpander::addOpenEdges(Scene& scene) {
    auto old = std::exchange(tubes_, {});
    const auto material = std::uint32_t(scene.materials.size());
    scene.materials.push_back({.kind = MaterialKind::Pbr, .color = {1, 0.01f, 0.01f}, .pbr = {.unlit = true}});
    const Collection<Node> objects = scene.nodes;
    forEachObject(objects, [&](std::size_t, const Node& object, const Transform& world) {
        const auto* use = std::get_if<ModelUse>(&object.shape);
        if (use == nullptr || object.hidden) return;
        tubes_.insert(old.extract(use->model));
        const auto [tubes, isNew] = tubes_.try_emplace(use->model);
        if (isNew) tubes->second = tubesAlongOpenEdges(*use->model);
        if (tubes->second)
            scene.nodes.push_back({.shape = ModelUse{tubes->second}, .transform = world, .material = material});
    });
}

void SceneExpander::expand(Scene& scene) {
    if (scene.sky.kind == SkyKind::Physical) addPreethamSky(scene);
    if (scene.sky.kind == SkyKind::Daylight) addDaylightSky(scene);
    if (scene.settings.section && scene.settings.section->capped) addSectionCaps(scene);
    if (scene.settings.overlays.openEdges) addOpenEdges(scene);
    addAreaLightQuads(scene);
}

}  // namespace raywalk
