#include "viewer/studio/operations.h"

#include <utility>

#include <fmt/core.h>

#include "core/limits.h"
#include "scene/edits.h"
#include "scene/tree.h"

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
    const Window window = cameraWindow(camera, size);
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
    Scene& scene = studio.document.edit(fmt::format("Add {}", name));
    addObject(scene, std::move(shape), name, place.position + 0.5f * size * place.normal, endless ? 1 : size);
    studio.select({Selection::Kind::Object, scene.nodes.size() - 1});
}

void addLightInView(Studio& studio, LightKind kind) {
    if (!hasRoomForLight(studio)) return;
    const ProbeHit place = middleOfView(studio);
    const Camera& camera = studio.scene().camera;
    const CameraAxes axes = cameraAxes(camera);
    const float height = viewHeightAt(camera, studio.scene().settings.size, place.distance);
    const vec3 position = place.position + 0.2f * height * axes.up - 0.3f * place.distance * axes.forward;
    Scene& scene = studio.document.edit("Add light");
    addLight(scene, kind, position, place.position);
    studio.select({Selection::Kind::Light, scene.lights.size() - 1});
}

void duplicateSelection(Studio& studio) {
    const Selection original = studio.selection;
    if (!original || (original.isLight() && !hasRoomForLight(studio))) return;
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
    const Selection doomed = std::exchange(studio.selection, {});
    if (!doomed) return;
    Scene& scene = studio.document.edit("Delete");
    replaceTarget(scene, doomed.isLight() ? Channel::Target::Light : Channel::Target::Node, doomed.index, 0);
    if (doomed.isLight()) {
        scene.lights.erase(doomed.index);
    } else {
        scene.nodes.erase(doomed.index);
    }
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
    float distance = glm::distance(camera.eye, camera.lookAt);
    if (radius > 0 && camera.projection == Projection::Parallel) {
        camera.window.reset();
        camera.fovAxis = Axis::Vertical;
        camera.parallelExtent = 2.2f * radius;
        distance = 2 * radius;
    } else if (radius > 0) {
        distance = radius / std::sin(std::atan(viewHeightAt(camera, studio.scene().settings.size, 0.5f)));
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
    const std::optional<int> clip = studio.clips().moment().clip;
    Aabb bounds = clip ? boundsOverClip(studio.scene(), clip) : studio.bounds();
    if (studio.selection.isObject()) bounds = objectBounds(inWorld(scene.nodes, studio.selection.index));
    if (studio.selection.isLight()) {
        const vec3 marker = lightMarker(scene.lights[studio.selection.index], bounds);
        bounds = {marker, marker};
    }
    frameBounds(studio, bounds, cameraAxes(scene.camera).forward);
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
