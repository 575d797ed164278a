#include "viewer/studio/views.h"

#include <fmt/core.h>

#include "core/rotation.h"
#include "formats/setup/looks.h"
#include "scene/graph/edits.h"
#include "viewer/studio/selected_parts.h"

namespace raywalk {
namespace {

constexpr float kGlideSeconds = 0.3f;
constexpr float kWalkableCosine = 0.64f;

// Level, with the heading that the camera has, even if it looks straight down.
Camera standing(Camera camera, vec3 feet, float eyeHeight) {
    camera.up = uprightAxis(camera);
    const vec3 ahead = glm::cross(camera.up, cameraAxes(camera).right);
    camera.eye = feet + eyeHeight * camera.up;
    camera.lookAt = camera.eye + 3 * eyeHeight * ahead;
    camera.nearClip = 0;
    setProjection(camera, camera.projection == Projection::Parallel ? Projection::Perspective : camera.projection);
    return camera;
}

std::optional<vec3> floorBelow(Studio& studio, vec3 point, vec3 up) {
    const SceneProbe& probe = studio.navigator().probe();
    if (const auto hit = probe.cast(point, -up)) return hit->position;
    if (!studio.scene().settings.floor || up != vec3(0, 1, 0)) return std::nullopt;
    return vec3(point.x, probe.floorHeight(), point.z);
}

// Below the eye. From beside a model that stands on a plot, which may be too high a step, it is the plot's near edge.
std::optional<vec3> startOfWalk(Studio& studio) {
    constexpr int kSearchSteps = 100;
    const Camera& camera = studio.scene().camera;
    const vec3 up = uprightAxis(camera);
    const SceneProbe& probe = studio.navigator().probe();
    const std::optional<vec3> below = floorBelow(studio, camera.eye, up);
    if (!below || probe.cast(camera.eye, -up)) return below;
    const vec3 way = camera.lookAt - camera.eye - glm::dot(camera.lookAt - camera.eye, up) * up;
    for (int step = 1; step < kSearchSteps; ++step) {
        if (!probe.cast(camera.eye + way * float(step) / float(kSearchSteps), -up)) continue;
        const auto plot = probe.cast(camera.eye + way * float(step + 1) / float(kSearchSteps), -up);
        const bool isLow = plot && glm::dot(plot->position - *below, up) < 2 * studio.navigator().eyeHeight();
        return isLow ? plot->position : below;
    }
    return below;
}

}  // namespace

std::optional<ProbeHit> surfaceInMiddle(Studio& studio) {
    const Camera& camera = studio.scene().camera;
    const vec3 forward = cameraAxes(camera).forward;
    auto hit = studio.navigator().probe().cast(camera.eye + camera.nearClip * forward, forward);
    if (!hit) return std::nullopt;
    hit->distance += camera.nearClip;
    const Aabb bounds = studio.bounds();
    const float reach = bounds.empty() ? 0 : glm::distance(camera.eye, bounds.center()) + glm::length(bounds.extent());
    const bool isNear = hit->distance <= std::max(reach, 2 * glm::distance(camera.eye, camera.lookAt));
    return hit->distance > 0 && isNear ? hit : std::nullopt;
}

float viewHeightAt(const Camera& camera, Size size, float distance) {
    const ScreenWindow window = cameraWindow(camera, size);
    return std::abs(window.top - window.bottom) * (camera.projection == Projection::Parallel ? 1 : distance);
}

void setMoveMode(Studio& studio, MoveMode mode) {
    const MoveMode before = studio.navigator().mode();
    studio.navigator().setMode(mode);
    Camera& camera = studio.document.camera();
    if (const auto hit = mode == MoveMode::Orbit ? surfaceInMiddle(studio) : std::nullopt)
        camera.lookAt = hit->position;
    if (mode != MoveMode::Walk || before == mode) return;
    if (const auto feet = startOfWalk(studio)) glideTo(studio, standing(camera, *feet, studio.navigator().eyeHeight()));
}

void jumpTo(Studio& studio, const Camera& camera) {
    studio.player.stop();
    studio.glide.reset();
    studio.document.camera() = camera;
    studio.clips().carry(camera);
}

void glideTo(Studio& studio, const Camera& camera) {
    studio.player.stop();
    studio.glide = Glide{studio.scene().camera, camera};
}

// The target moves in a line, and the eye swings round it.
void advanceGlide(Studio& studio, float seconds) {
    if (!studio.glide) return;
    const auto [from, to, before] = *studio.glide;
    const float done = studio.glide->done = before + seconds / kGlideSeconds;
    if (done >= 1 || from.projection != to.projection) return jumpTo(studio, to);
    const float eased = glm::smoothstep(0.0f, 1.0f, done);
    const vec3 first = cameraAxes(from).forward;
    const vec3 last = cameraAxes(to).forward;
    const vec3 normal = glm::cross(first, last);
    const vec3 axis = glm::length(normal) > 1e-3f ? glm::normalize(normal) : cameraAxes(from).up;
    const float angle = std::atan2(glm::length(normal), glm::dot(first, last));
    Camera& camera = studio.document.camera() = to;
    camera.lookAt = glm::mix(from.lookAt, to.lookAt, eased);
    camera.eye =
        camera.lookAt - rotated(first, axis, eased * angle) *
                            glm::mix(glm::distance(from.eye, from.lookAt), glm::distance(to.eye, to.lookAt), eased);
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
        const vec3 marker = lightMarker(scene.lights[studio.selection.index], studio.markerBounds());
        bounds = {marker, marker};
    }
    frameBounds(studio, bounds, cameraAxes(scene.camera).forward);
}

void settleView(Studio& studio) {
    if (!studio.document.opened().wantsCamera) return setMoveMode(studio, MoveMode::Orbit);
    Scene scene = studio.scene();
    scene.settings.size = studio.stageSize();
    frameClosely(scene);
    jumpTo(studio, scene.camera);
}

void lookAlongAxis(Studio& studio, AxisView view) {
    jumpTo(studio, axisCamera(studio.scene().camera, view, studio.bounds(), studio.stageSize()));
    studio.navigator().setMode(MoveMode::Orbit);
}

void lookFrom(Studio& studio, vec3 unitDirection) {
    if (studio.navigator().mode() != MoveMode::Orbit) setMoveMode(studio, MoveMode::Orbit);
    Camera camera = studio.scene().camera;
    camera.up = uprightAxis(camera);
    // From straight above, the view leans a hair towards the front, so that up keeps its meaning.
    if (std::abs(glm::dot(unitDirection, camera.up)) > 0.99f)
        unitDirection = glm::normalize(unitDirection + 0.002f * (camera.up.y != 0 ? vec3(0, 0, 1) : vec3(0, -1, 0)));
    camera.eye = camera.lookAt + glm::distance(camera.eye, camera.lookAt) * unitDirection;
    glideTo(studio, camera);
}

void orbitAbout(Studio& studio, vec3 point) {
    Camera camera = studio.scene().camera;
    const vec3 forward = cameraAxes(camera).forward;
    const float depth = glm::dot(point - camera.eye, forward);
    if (!(depth > 0)) return;
    camera.lookAt = point;
    camera.eye = point - depth * forward;
    studio.navigator().setMode(MoveMode::Orbit);
    glideTo(studio, camera);
}

void standAt(Studio& studio, const ProbeHit& surface) {
    const Camera& camera = studio.scene().camera;
    const vec3 up = uprightAxis(camera);
    const float eyeHeight = studio.navigator().eyeHeight();
    vec3 feet = surface.position;
    if (glm::dot(surface.normal, up) < kWalkableCosine) {
        const vec3 before = feet + eyeHeight * surface.normal;
        feet = floorBelow(studio, before, up).value_or(before - eyeHeight * up);
    }
    studio.navigator().setMode(MoveMode::Walk);
    glideTo(studio, standing(camera, feet, eyeHeight));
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

}  // namespace raywalk
