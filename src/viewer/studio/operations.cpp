#include "viewer/studio/operations.h"

#include <utility>

#include <fmt/core.h>
#include <set>

#include "core/limits.h"
#include "formats/setup/defaults.h"
#include "scene/graph/edits.h"
#include "scene/graph/tree.h"
#include "viewer/studio/selected_parts.h"

namespace raywalk {
namespace {

constexpr float kKeyIntervalSeconds = 2;

// The surface in the middle of the picture, or else the camera's target.
ProbeHit middleOfView(Studio& studio) {
    const Camera& camera = studio.scene().camera;
    const vec3 forward = cameraAxes(camera).forward;
    auto hit = studio.navigator().probe().cast(camera.eye + camera.nearClip * forward, forward);
    if (hit) hit->distance += camera.nearClip;
    const float distance = glm::distance(camera.eye, camera.lookAt);
    const Aabb bounds = studio.bounds();
    // An endless plane is hit near the horizon, far from anything of interest.
    const float reach = bounds.empty() ? 0 : glm::distance(camera.eye, bounds.center()) + glm::length(bounds.extent());
    if (hit && hit->distance > 0 && hit->distance <= std::max(reach, 2 * distance)) return *hit;
    return {.distance = distance > 0 ? distance : 1, .position = camera.lookAt};
}

// The height of the picture, in the scene's units, at that distance.
float viewHeightAt(const Camera& camera, Size size, float distance) {
    const ScreenWindow window = cameraWindow(camera, size);
    return std::abs(window.top - window.bottom) * (camera.projection == Projection::Parallel ? 1 : distance);
}

bool hasRoomForLight(Studio& studio) {
    if (studio.scene().lights.size() < limits::kLights) return true;
    studio.notices.say(fmt::format("A scene can have at most {} lights", limits::kLights));
    return false;
}

}  // namespace

void addShapeInView(Studio& studio, Shape shape, std::string_view name) {
    const ProbeHit place = middleOfView(studio);
    const float size = viewHeightAt(studio.scene().camera, studio.scene().settings.size, place.distance) / 6;
    const bool endless = std::holds_alternative<Plane>(shape);
    vec3 position = place.position + 0.5f * size * place.normal;
    if (endless && !studio.bounds().empty()) position.y = studio.navigator().probe().floorHeight();
    Scene& scene = studio.document.edit(fmt::format("Add {}", name));
    addObject(scene, std::move(shape), name, position, endless ? 1 : size);
    studio.select({Selection::Kind::Object, scene.nodes.size() - 1});
}

void addFog(Studio& studio) {
    Aabb bounds = studio.bounds();
    if (bounds.empty()) bounds = Aabb::around(middleOfView(studio).position, vec3(1));
    const float size = std::max(glm::length(bounds.extent()), 1e-3f);
    // A little larger than the scene, and high enough to hold beams over a flat one.
    const vec3 half = glm::max(bounds.extent() / 2.0f + 0.02f * size, 0.15f * size);
    Scene& scene = studio.document.edit("Add fog");
    addObject(scene, Box{-half, half}, "Fog", bounds.center(), 1);
    Material& fog = scene.materials.edit(scene.materials.size() - 1);
    fog.kind = MaterialKind::Medium;
    fog.scattering = vec3(0.6f / size);  // A ray across it all keeps about half its light.
    fog.scatteringAnisotropy = 0.3f;
    studio.select({Selection::Kind::Object, scene.nodes.size() - 1});
}

void addLightInView(Studio& studio, const LightSource& source) {
    if (!hasRoomForLight(studio)) return;
    const ProbeHit place = middleOfView(studio);
    const Camera& camera = studio.scene().camera;
    const CameraAxes axes = cameraAxes(camera);
    const float height = viewHeightAt(camera, studio.scene().settings.size, place.distance);
    vec3 position = place.position + 0.2f * height * axes.up - 0.3f * place.distance * axes.forward;
    if (std::holds_alternative<AreaLight>(source)) position -= 0.25f * height * axes.right;  // As a key light stands.
    Scene& scene = studio.document.edit("Add light");
    addLight(scene, source, position, place.position);
    studio.select({Selection::Kind::Light, scene.lights.size() - 1});
}

void duplicateSelection(Studio& studio) {
    const Selection original = studio.selection;
    if (!original || original.isPathKey() || (original.isLight() && !hasRoomForLight(studio))) return;
    Scene& scene = studio.document.edit("Duplicate");
    const vec3 right = cameraAxes(scene.camera).right;
    if (original.isLight()) {
        const float distance = glm::distance(scene.camera.eye, scene.lights[original.index].position);
        duplicateLight(scene, original.index, right * distance / 15.0f);
    } else {
        const Aabb bounds = objectBounds(inWorld(scene.nodes, original.index));
        duplicateObject(scene, original.index,
                        bounds.empty() ? vec3(0) : right * glm::dot(glm::abs(right), bounds.extent()));
    }
    studio.select({original.kind, (original.isLight() ? scene.lights.size() : scene.nodes.size()) - 1});
}

void deleteSelection(Studio& studio) {
    const std::vector<ObjectPart> parts = studio.selectedParts();
    const Selection doomed = studio.selection;
    studio.select({});
    if (!doomed) return;
    Scene& scene = studio.document.edit("Delete");
    if (doomed.isPathKey()) scene.cameraPath.keys.erase(scene.cameraPath.keys.begin() + std::ptrdiff_t(doomed.index));
    if (doomed.isLight()) scene.lights.erase(doomed.index);
    // A model's file keeps its parts, so a deleted part is only hidden.
    setHidden(scene, parts, true);
    std::set<ItemId> objects;
    for (const auto& [node, entry] : parts) {
        if (entry == kNoNode) objects.insert(scene.nodes.idAt(node));
    }
    if (!objects.empty()) scene.nodes.eraseIds([&](ItemId id) { return objects.contains(id); });
}

void setMoveMode(Studio& studio, MoveMode mode) {
    if (mode == MoveMode::Orbit) studio.document.camera().lookAt = middleOfView(studio).position;
    studio.navigator().setMode(mode);
}

void jumpTo(Studio& studio, const Camera& camera) {
    studio.player.stop();
    studio.document.camera() = camera;
    studio.clips().carry(camera);
}

void frameBounds(Studio& studio, const Aabb& bounds, vec3 unitDirection) {
    if (bounds.empty()) return;
    Camera camera = studio.scene().camera;
    const float radius = 0.5f * glm::length(bounds.extent());
    const Size stage = studio.stageSize();
    const float narrowness = std::min(float(stage.width) / float(stage.height), 1.0f);
    float distance = glm::distance(camera.eye, camera.lookAt);
    if (radius > 0 && camera.projection == Projection::Parallel) {
        camera.window.reset();
        camera.fovAxis = Axis::Vertical;
        camera.parallelExtent = 2.2f * radius / narrowness;
        distance = 2 * radius;
    } else if (radius > 0) {
        distance = radius / std::sin(std::atan(narrowness * viewHeightAt(camera, studio.scene().settings.size, 0.5f)));
    }
    camera.up = uprightAxis(camera);
    camera.nearClip = 0;
    camera.lookAt = bounds.center();
    camera.eye = camera.lookAt - distance * unitDirection;
    jumpTo(studio, camera);
    if (studio.navigator().mode() == MoveMode::Walk) studio.navigator().setMode(MoveMode::Fly);
}

void frameSelection(Studio& studio) {
    const Scene scene = studio.posed();
    const std::optional<int> clip = studio.clips().clipTime().clip;
    Aabb bounds = clip ? boundsOverClip(studio.scene(), clip) : studio.bounds();
    if (studio.selection.isObject()) bounds = boundsOfParts(scene, studio.selectedParts());
    if (studio.selection.isPathKey())
        return jumpTo(studio, cameraOnPath(scene.cameraPath, scene.camera,
                                           scene.cameraPath.keys[studio.selection.index].seconds));
    if (studio.selection.isLight()) {
        const vec3 marker = lightMarker(scene.lights[studio.selection.index], bounds);
        bounds = {marker, marker};
    }
    frameBounds(studio, bounds, cameraAxes(scene.camera).forward);
}

void settleView(Studio& studio) {
    if (!studio.document.opened().wantsCamera) return setMoveMode(studio, MoveMode::Orbit);
    Scene scene = studio.scene();
    scene.settings.size = studio.stageSize();
    frameScene(scene);
    // The strips above and below need room too.
    scene.camera.eye = glm::mix(scene.camera.lookAt, scene.camera.eye, 1.08f);
    jumpTo(studio, scene.camera);
}

void lookAlongAxis(Studio& studio, AxisView view) {
    jumpTo(studio, axisCamera(studio.scene().camera, view, studio.bounds(), studio.stageSize()));
    studio.navigator().setMode(MoveMode::Orbit);
}

void focusOn(Studio& studio, vec3 point) {
    Camera camera = studio.scene().camera;
    const vec3 offset = point - camera.eye;
    camera.focusDistance =
        camera.focus == FocusShape::Sphere ? glm::length(offset) : glm::dot(offset, cameraAxes(camera).forward);
    if (camera.aperture == 0) camera.aperture = camera.focusDistance / 60;
    studio.document.editCamera("Focus", camera);
    studio.notices.say(fmt::format("Sharp at {:.4g}; the Camera tab has the aperture", camera.focusDistance));
}

void turnSelectionUpright(Studio& studio, bool zIsUp) {
    Scene& scene = studio.document.edit("Up axis");
    scene.nodes.edit(studio.selection.index).transform.rotation = Rotation::fromDegrees({zIsUp ? -90 : 0, 0, 0});
    frameSelection(studio);
}

void addBookmark(Studio& studio) {
    Scene& scene = studio.document.edit("Add bookmark");
    scene.bookmarks.push_back({fmt::format("View {}", scene.bookmarks.size() + 1), scene.camera});
    studio.notices.say("Added " + scene.bookmarks.back().name);
}

void goToBookmark(Studio& studio, std::size_t index) {
    const auto& bookmarks = studio.scene().bookmarks;
    if (index >= bookmarks.size()) return;
    jumpTo(studio, bookmarks[index].camera);
    studio.nextBookmark = (index + 1) % bookmarks.size();
}

void addPathKey(Studio& studio) {
    Scene& scene = studio.document.edit("Add path key");
    CameraPath& path = scene.cameraPath;
    path.keys.push_back(cameraKey(scene.camera, path.keys.empty() ? 0 : pathSeconds(path) + kKeyIntervalSeconds));
    studio.notices.say(fmt::format("Added path key {}", path.keys.size()));
}

void togglePlayback(Studio& studio) {
    if (studio.recorder) return;
    ClipPlayer& clips = studio.clips();
    const bool plays = !studio.player.playing() && !clips.playing();
    if (plays != clips.playing()) clips.togglePlaying();
    if (plays && studio.scene().cameraPath.keys.size() > 1) return studio.player.start();
    studio.player.stop();
}

void toggleRecording(Studio& studio) {
    studio.player.stop();
    if (!studio.recorder) {
        studio.recorder.emplace(studio.scene().camera);
        return;
    }
    studio.document.edit("Record path").cameraPath.keys = studio.recorder->path().keys;
    studio.recorder.reset();
}

}  // namespace raywalk
