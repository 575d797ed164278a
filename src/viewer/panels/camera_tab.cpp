#include <fmt/core.h>

#include "viewer/panels/panels.h"
#include "viewer/panels/parameter_form.h"
#include "viewer/panels/widgets.h"
#include "viewer/studio/operations.h"
#include "viewer/studio/views.h"

namespace raywalk {
namespace {

constexpr float kTurntableSeconds = 12;
constexpr std::size_t kMaxListedBookmarks = 100;

void drawMovingForm(Studio& studio) {
    Form form;
    if (MoveMode mode = studio.navigator().mode(); form.choice("Moving", mode, kMoveModes)) setMoveMode(studio, mode);
    if (float speed = studio.navigator().speed(); form.amount("Speed", speed, 1e-9f, limits::kCoordinate)) {
        studio.navigator().setSpeed(speed);
    }
    tooltip(fmt::format("{} a second. The wheel changes it too, and Shift goes four times as fast.",
                        lengthText(studio.navigator().speed(), studio.scene().unit)));
    if (studio.navigator().mode() != MoveMode::Walk) return;
    if (float height = studio.navigator().eyeHeight(); form.amount("Eye height", height, 1e-6f, limits::kCoordinate))
        studio.document.edit("Eye height").navigation.eyeHeight = height;
}

// The field of view or the extent. Changing it replaces a window.
void extentField(Form& form, const Parameter<Camera>& row, Camera& camera, Size size) {
    const ScreenWindow edges = cameraWindow(camera, size);
    const float height = std::abs(edges.top - edges.bottom);
    if (camera.window) {
        camera.fovAxis = Axis::Vertical;
        camera.fovDegrees = glm::degrees(2 * std::atan(height / 2));
        camera.parallelExtent = height;
    }
    if (parameterField(form, row, camera)) camera.window.reset();
}

void drawLensForm(Studio& studio) {
    const Camera& original = studio.scene().camera;
    Camera camera = original;
    Form form(typicalLength(studio));
    heading("Camera");
    parameterFields(form, camera, [&](const Parameter<Camera>& row) {
        const std::string_view key = row.key;
        if (key == "projection") {
            if (Camera chosen = camera; parameterField(form, row, chosen)) setProjection(camera, chosen.projection);
        } else if (key == "fov" || key == "extent") {
            extentField(form, row, camera, studio.scene().settings.size);
        } else {
            return false;
        }
        return true;
    });
    if (form.changed() && camera.eye != camera.lookAt) studio.document.editCamera(form.changed(), camera);
    actionButton(studio, Action::FocusTool, studio.view.tool == Tool::Focus);
    ImGui::SameLine();
    actionButton(studio, Action::CropFrame, studio.view.cropFrame);
    actionButton(studio, Action::KeepView);
}

void drawBookmarks(Studio& studio) {
    heading("Bookmarks");
    const auto& bookmarks = studio.scene().bookmarks;
    for (std::size_t index = 0; index < std::min(bookmarks.size(), kMaxListedBookmarks); ++index) {
        ImGui::PushID(int(index));
        if (ImGui::Button(std::to_string(index + 1).c_str(), {scaled(30), 0})) goToBookmark(studio, index);
        ImGui::SameLine();
        ImGui::SetNextItemWidth(-scaled(32));
        if (std::string name = bookmarks[index].name; textInput("##name", name)) {
            studio.document.edit("Rename bookmark").bookmarks[index].name = name;
        }
        ImGui::SameLine();
        if (ImGui::Button("×", {-FLT_MIN, 0})) {
            auto& edited = studio.document.edit("Delete bookmark").bookmarks;
            edited.erase(edited.begin() + std::ptrdiff_t(index));
        }
        ImGui::PopID();
    }
    actionButton(studio, Action::AddBookmark);
}

void drawPathTiming(Studio& studio) {
    const CameraPath& path = studio.scene().cameraPath;
    const float whole = pathSeconds(path);
    Form form;
    if (float time = studio.player.seconds().value_or(studio.scrubbedSeconds);
        form.slider("Time", time, 0, whole, "%.1f s")) {
        studio.scrubbedSeconds = time;
        jumpTo(studio, cameraOnPath(path, studio.scene().camera, time));
    }
    if (float duration = whole; form.amount("Seconds", duration, 0.1f, 86'400) && whole > 0) {
        for (CameraKey& key : studio.document.edit("Path duration").cameraPath.keys) key.seconds *= duration / whole;
    }
    actionButton(studio, Action::PlayPath, studio.player.playing());
    ImGui::SameLine();
    if (ImGui::Button("Clear")) studio.document.edit("Clear path").cameraPath.keys.clear();
    studio.dropStaleSelection();
}

void drawPathControls(Studio& studio) {
    const std::size_t keys = studio.scene().cameraPath.keys.size();
    heading(keys == 0 ? "Path" : fmt::format("Path of {} {}", keys, keys == 1 ? "key" : "keys"));
    if (toggleButton(studio.recorder ? "Stop###record" : "Record###record", studio.recorder.has_value()))
        toggleRecording(studio);
    tooltip("Makes the path of your flight, from now until you stop.");
    ImGui::SameLine();
    actionButton(studio, Action::AddPathKey);
    ImGui::SameLine();
    if (ImGui::Button("Turntable")) {
        Scene& scene = studio.document.edit("Turntable path");
        scene.cameraPath.keys = turntablePath(scene.camera, kTurntableSeconds).keys;
    }
    if (keys > 1) drawPathTiming(studio);
}

}  // namespace

void drawCameraTab(Studio& studio) {
    drawMovingForm(studio);
    drawLensForm(studio);
    drawBookmarks(studio);
    drawPathControls(studio);
}

}  // namespace raywalk
