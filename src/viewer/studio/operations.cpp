#include "viewer/studio/operations.h"

#include <utility>

#include <fmt/core.h>
#include <set>

#include "core/limits.h"
#include "core/platform_paths.h"
#include "formats/load.h"
#include "formats/scene_source.h"
#include "scene/graph/edits.h"
#include "scene/graph/tree.h"
#include "viewer/studio/selected_parts.h"
#include "viewer/studio/views.h"

namespace raywalk {
namespace {

constexpr float kMinKeySeconds = 1;
constexpr float kKeyTurnRadians = 0.7f;  // A second, which a viewer can follow.

}  // namespace

bool hasRoomForLight(Studio& studio) {
    if (studio.scene().lights.size() < limits::kLights) return true;
    studio.notices.say(fmt::format("A scene can have at most {} lights", limits::kLights));
    return false;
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

void turnSelectionUpright(Studio& studio, bool zIsUp) {
    Scene& scene = studio.document.edit("Up axis");
    scene.nodes.edit(studio.selection.index).transform.rotation = Rotation::fromDegrees({zIsUp ? -90 : 0, 0, 0});
    frameSelection(studio);
}

void chooseLook(Studio& studio, const Look& look) {
    Scene& scene = studio.document.edit(look.name);
    dropDefaultSun(scene, studio.document.opened());
    applyLook(scene, look);
    studio.dropStaleSelection();
}

void dropDefaultSun(Scene& scene, const LoadedScene& opened) {
    const bool wasGiven = opened.source && opened.source->wantedLight && scene.sky.kind == SkyKind::Gradient;
    if (wasGiven && !scene.lights.empty() && scene.lights[0].name == "sun") scene.lights.erase(0);
}

void openNeighboringFile(Studio& studio, int step) {
    try {
        const std::filesystem::path own = absolutePath(studio.document.file());
        const std::vector<std::filesystem::path> files = scenesInFolder(own.parent_path());
        const auto count = std::ssize(files);
        const auto place = std::ranges::find(files, own.filename(), &std::filesystem::path::filename) - files.begin();
        if (count - (place < count ? 1 : 0) == 0) return studio.notices.say("The folder has no other scene or model");
        const auto next = place == count && step > 0 ? 0 : (place + count + step) % count;
        studio.requests.pendingClose = PendingClose{files[std::size_t(next)]};
        studio.notices.say(fmt::format("{}, {} of {}", files[std::size_t(next)].filename().string(), next + 1, count));
    } catch (const std::runtime_error& error) {
        studio.notices.fileError = error.what();
    }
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
    const float speed = studio.navigator().speed();
    Scene& scene = studio.document.edit("Add path key");
    CameraPath& path = scene.cameraPath;
    float seconds = 0;
    // The path gets there at the speed of moving, and turns no faster than is pleasant.
    if (!path.keys.empty()) {
        const Camera last = cameraOnPath(path, scene.camera, pathSeconds(path));
        const float cosine = glm::dot(cameraAxes(last).forward, cameraAxes(scene.camera).forward);
        const float needed = std::max({glm::distance(last.eye, scene.camera.eye) / speed,
                                       std::acos(std::clamp(cosine, -1.0f, 1.0f)) / kKeyTurnRadians, kMinKeySeconds});
        seconds = pathSeconds(path) + std::round(10 * std::min(needed, 600.0f)) / 10;
    }
    path.keys.push_back(cameraKey(scene.camera, seconds));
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
