#include "formats/setup/looks.h"

#include <algorithm>

#include "core/rotation.h"
#include "formats/setup/defaults.h"
#include "scene/animation/posing.h"
#include "scene/graph/edits.h"
#include "scene/graph/tree.h"

namespace raywalk {
namespace {

constexpr float kStudioOcclusion = 0.1f;
constexpr int kStudioSamples = 64;  // Enough for the floor's shadow and the occlusion to be smooth.
// Fractions of the picture that a model fills: as it is first seen, which leaves room for its shadow and for the
// window's strips, and at the worst of a turn.
constexpr vec2 kFirstFill(0.82f, 0.76f);
constexpr vec2 kTurningFill(0.97f);
constexpr int kTurnSteps = 24;
constexpr int kOutlineCells = 32;

Look studioLook(StudioPreset preset, vec3 background) {
    return {labelOf(kStudioPresets, preset), {.kind = SkyKind::Studio, .ambient = 1, .preset = preset}, background};
}

Look daylightLook(const char* name, SunAngles sun, float clouds) {
    return {name, {.kind = SkyKind::Daylight, .ground = kMeadow, .ambient = 1, .sun = sun, .clouds = clouds}};
}

// One vertex from each cell of a grid over the bounds, and the corners of what is not a plain model.
std::vector<vec3> outlinePoints(const Scene& scene, const Aabb& bounds) {
    constexpr std::size_t kMaxVisitedVertices = std::size_t(1) << 23;
    std::vector<vec3> points;
    std::vector<bool> taken(std::size_t(kOutlineCells) * kOutlineCells * kOutlineCells);
    const vec3 cellsPerUnit = float(kOutlineCells) / glm::max(bounds.extent(), 1e-6f * glm::length(bounds.extent()));
    const auto add = [&](vec3 point) {
        if (point * 0.0f != vec3(0)) return;  // No triangle uses a vertex that is not finite.
        point = glm::clamp(point, bounds.lower, bounds.upper);
        const glm::ivec3 cell = glm::min(glm::ivec3((point - bounds.lower) * cellsPerUnit), kOutlineCells - 1);
        const int index = (cell.x * kOutlineCells + cell.y) * kOutlineCells + cell.z;
        if (!taken[std::size_t(index)]) points.push_back(point);
        taken[std::size_t(index)] = true;
    };
    const auto addCorners = [&](const Aabb& box) {
        for (int corner = 0; corner < 8 && !box.empty(); ++corner)
            add(glm::mix(box.lower, box.upper, glm::bvec3(corner & 1, corner & 2, corner & 4)));
    };
    if (scene.settings.clipTime.clip) return addCorners(bounds), points;
    std::size_t visited = 0;
    forEachObject(scene.nodes, [&](std::size_t, const Node& object, const Transform& world) {
        const auto* use = std::get_if<ModelUse>(&object.shape);
        if (object.hidden) return;
        if (use == nullptr || !use->parts.empty())
            return addCorners(transformBounds(world.matrix(), shapeBounds(object.shape)));
        for (const Submesh& submesh : use->model->submeshes) {
            const mat4 matrix = world.matrix() * submesh.modelFromMesh;
            visited += submesh.mesh->positions.size();
            if (visited > kMaxVisitedVertices) {
                addCorners(transformBounds(matrix, submesh.meshBounds));
                continue;
            }
            for (const vec3 position : submesh.mesh->positions) add(transformPoint(matrix, position));
        }
    });
    return points;
}

// From the camera's target, at which the points span that fraction of the picture.
float fittingDistance(std::span<const vec3> points, const Camera& camera, Size size, vec2 fill) {
    const CameraAxes axes = cameraAxes(camera);
    const ScreenWindow window = cameraWindow(camera, size);
    const vec2 reach = fill * vec2(window.right, window.top);
    float distance = 0;
    for (const vec3 point : points) {
        const vec3 seen = (point - camera.lookAt) * mat3(axes.right, axes.up, axes.forward);
        distance = std::max(distance, std::max(std::abs(seen.x) / reach.x, std::abs(seen.y) / reach.y) - seen.z);
    }
    return distance;
}

}  // namespace

std::span<const Look> allLooks() {
    static const std::vector<Look> looks{
        studioLook(StudioPreset::Product, {0.27f, 0.285f, 0.32f}),  // White, grey and black all stand out against it.
        studioLook(StudioPreset::Tent, vec3(0.95f)),
        studioLook(StudioPreset::SoftBoxes, {0.5f, 0.52f, 0.56f}),
        studioLook(StudioPreset::WarmAndCool, {0.11f, 0.1f, 0.13f}),
        studioLook(StudioPreset::Dark, vec3(0.014f)),
        daylightLook("Morning", {115, 24}, 0.25f),
        daylightLook("Noon", {170, 60}, 0.35f),
        daylightLook("Afternoon", {245, 32}, 0.42f),
        daylightLook("Sunset", {275, 5}, 0.4f),
        daylightLook("Overcast", {190, 50}, 1),
    };
    return looks;
}

void applyLook(Scene& scene, const Look& look) {
    RenderSettings& settings = scene.settings;
    if (look.sky.hasSun()) useSunnySky(scene, look.sky.kind, look.sky.sun, {});
    scene.sky = look.sky;
    if (!settings.autoExposure) scene.sky.intensity = std::exp2(-settings.exposureStops);
    if (settings.background == Background::Transparent) return;
    settings.background = look.background ? Background::Color : Background::Sky;
    settings.backgroundColor = look.background.value_or(settings.backgroundColor);
}

bool hasLook(const Scene& scene, const Look& look) {
    const Sky& sky = scene.sky;
    return sky.kind == look.sky.kind &&
           (sky.hasSun() ? !sky.when && sky.sun == look.sky.sun : sky.preset == look.sky.preset);
}

void standPrintUp(LoadedScene& loaded) {
    if (loaded.format != "stl") return;
    loaded.scene.unit = LengthUnit::Millimetre;
    turnScene(loaded.scene, -90);
}

void stageInStudio(RenderSettings& settings) {
    settings.floor = true;
    settings.toneMap = ToneMap::Neutral;
    settings.occlusion = kStudioOcclusion;
    settings.samples = std::max(settings.samples, kStudioSamples);
}

void frameClosely(Scene& scene) {
    frameScene(scene);
    const Aabb bounds = boundsOverClip(scene, scene.settings.clipTime.clip);
    Camera camera = scene.camera;
    if (bounds.empty() || !(glm::length(bounds.extent()) > 0) || camera.projection != Projection::Perspective) return;
    vec3 toEye = -cameraAxes(camera).forward;
    // Animals, shoes and cars face +z, and show little from the front.
    if (bounds.extent().z > 1.5f * bounds.extent().x) toEye = glm::normalize(vec3(-0.8f, toEye.y, 0.52f));
    const std::vector<vec3> points = outlinePoints(scene, bounds);
    const float scale = glm::distance(camera.eye, camera.lookAt);
    float distance = 0;
    for (int step = 0; step < kTurnSteps; ++step) {
        camera.eye = camera.lookAt + scale * rotated(toEye, {0, 1, 0}, 2 * kPi * float(step) / kTurnSteps);
        distance = std::max(
            distance, fittingDistance(points, camera, scene.settings.size, step == 0 ? kFirstFill : kTurningFill));
    }
    // frameScene() has kept the camera within what a file and a float can hold.
    scene.camera.focusDistance = std::clamp(distance, 0.3f * scale, 1.5f * scale);
    scene.camera.eye =
        glm::clamp(camera.lookAt + scene.camera.focusDistance * toEye, -limits::kCoordinate, limits::kCoordinate);
}

}  // namespace raywalk
