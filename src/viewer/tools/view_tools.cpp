#include "viewer/tools/view_tools.h"

#include <algorithm>
#include <utility>

#include <GLFW/glfw3.h>

#include "viewer/panels/theme.h"
#include "viewer/studio/placing.h"
#include "viewer/studio/selected_parts.h"
#include "viewer/studio/views.h"
#include "viewer/tools/guides.h"
#include "viewer/tools/light_markers.h"
#include "viewer/tools/ray_lines.h"

namespace raywalk {
namespace {

constexpr float kClickUnits = 4;  // A press that moves farther is a drag.

ViewProjection currentView(const Studio& studio) {
    const ImVec2 units = ImGui::GetIO().DisplaySize;
    return {studio.shownCamera(studio.status.windowSize), {std::max(1, int(units.x)), std::max(1, int(units.y))}};
}

bool onWipeLine(const Studio& studio, const ViewProjection& view, vec2 position) {
    return studio.view.comparison == Comparison::Wipe &&
           std::abs(position.x - studio.view.wipe * view.size().x) < scaled(8);
}

void drawWipeLine(const Studio& studio, Canvas& canvas) {
    const vec2 size = canvas.view().size();
    const vec2 middle(std::round(studio.view.wipe * size.x), size.y / 2);
    canvas.line(vec2(middle.x, 0), vec2(middle.x, size.y), palette::kText, 1);
    canvas.dot(middle, palette::kAccent, 7);
    canvas.label(middle - vec2(scaled(16), 0), "Vulkan", {1, 0.5f});
    canvas.label(middle + vec2(scaled(16), 0), "CPU", {0, 0.5f});
}

void drawWorstPixel(const Status& status, Canvas& canvas) {
    if (!status.diff || status.diff->worstError == 0 || status.samples == 0) return;
    const vec2 pixels(status.pictureSize.width, status.pictureSize.height);
    canvas.ring((vec2(status.diff->worstPixel) + 0.5f) / pixels * canvas.view().size(), palette::kParting, 9, 1.5f);
}

std::optional<ProbeHit> hitAt(Studio& studio, const ViewProjection& view, vec2 position) {
    const CameraRay ray = view.ray(position + 0.5f);
    return studio.navigator().probe().cast(ray.origin, ray.direction);
}

// The scene's floor is no object, but one can stand on it.
std::optional<ProbeHit> surfaceAt(Studio& studio, const ViewProjection& view, vec2 position) {
    if (const auto hit = hitAt(studio, view, position)) return hit;
    const CameraRay ray = view.ray(position + 0.5f);
    if (!studio.scene().settings.floor || studio.bounds().empty()) return std::nullopt;
    const float distance = (studio.navigator().probe().floorHeight() - ray.origin.y) / ray.direction.y;
    const vec3 point = ray.origin + distance * ray.direction;
    const bool isNear = glm::distance(point, studio.bounds().center()) < 3 * glm::length(studio.bounds().extent());
    return distance > 0 && isNear ? std::optional(ProbeHit{distance, point, {0, 1, 0}}) : std::nullopt;
}

void doubleClick(Studio& studio, const ViewProjection& view, vec2 position) {
    if (studio.navigator().mode() != MoveMode::Walk) {
        if (const auto hit = hitAt(studio, view, position)) orbitAbout(studio, hit->position);
    } else if (const auto surface = surfaceAt(studio, view, position)) {
        standAt(studio, *surface);
    }
}

void dropMaterial(Studio& studio, const ViewProjection& view, vec2 position) {
    const std::optional<Material> material = std::exchange(studio.droppedMaterial, std::nullopt);
    const auto hit = material ? hitAt(studio, view, position) : std::nullopt;
    if (!hit) return;
    paintParts(studio, std::array{partOfHit(studio.scene(), *hit)}, *material);
}

// The first click on a model takes all of it, and the next ones its parts.
void selectHit(Studio& studio, const ProbeHit& hit, bool adds) {
    const bool inside = studio.selection.isObject() && studio.selection.index == hit.object;
    const ObjectPart part = inside ? partOfHit(studio.scene(), hit) : ObjectPart{hit.object};
    if (adds && (!inside || part.entry == kNoNode || studio.selection.entry != kNoNode)) {
        studio.toggleSelected(part);
    } else {
        studio.select({Selection::Kind::Object, part.node, part.entry});
    }
    studio.material = hit.material;
}

}  // namespace

void ViewTools::beginPress(Studio& studio, const ViewProjection& view, vec2 position) {
    press_ = Press::Click;
    if (!studio.view.overlay) return;
    if (const auto handle = Gizmo::at(studio, view, position)) {
        gizmo_.grab(studio, view, *handle, position);
        press_ = Press::Gizmo;
    } else if (onWipeLine(studio, view, position)) {
        press_ = Press::Wipe;
    } else if (const auto light = lightMarkerAt(studio, view, position); light && studio.view.tool < Tool::Rays) {
        studio.select({Selection::Kind::Light, *light});
        gizmo_.grab(studio, view, Gizmo::kMiddle, position, true);
        press_ = Press::Gizmo;
    } else if (const auto key = pathKeyAt(studio, view, position); key && studio.view.tool < Tool::Rays) {
        studio.select({Selection::Kind::PathKey, *key});
        gizmo_.grab(studio, view, Gizmo::kMiddle, position, true);
        press_ = Press::Gizmo;
    }
}

std::optional<std::size_t> ViewTools::materialAt(Studio& studio, vec2 position) {
    const auto hit = hitAt(studio, currentView(studio), position);
    return hit ? std::optional<std::size_t>(hit->material) : std::nullopt;
}

vec3 ViewTools::pointAt(Studio& studio, vec2 position) {
    const ViewProjection view = currentView(studio);
    const CameraRay ray = view.ray(position + 0.5f);
    const float toTarget = glm::dot(studio.scene().camera.lookAt - ray.origin, view.axes().forward) /
                           std::max(glm::dot(ray.direction, view.axes().forward), 0.1f);
    const auto hit = hitAt(studio, view, position);
    // A plane near the horizon would fling the camera away.
    return ray.origin + (hit ? std::min(hit->distance, 3 * toTarget) : toTarget) * ray.direction;
}

void ViewTools::handleRightButton(Studio& studio, const ViewProjection& view, const Input& input, bool mouseFree) {
    if (input.right.pressed) rightTravel_ = mouseFree ? std::optional(0.0f) : std::nullopt;
    if (!rightTravel_) return;
    *rightTravel_ += glm::length(input.right.dragged);
    if (*rightTravel_ > scaled(kClickUnits) || !input.heldKeys.empty() || input.wheel != 0) return rightTravel_.reset();
    if (input.right.down) return;
    rightTravel_.reset();
    if (!studio.view.overlay) return;
    const vec2 position = input.right.pressedAt;
    const auto hit = hitAt(studio, view, position);
    const std::vector<ObjectPart> selected = studio.selectedParts();
    const bool isSelected = hit && (std::ranges::count(selected, ObjectPart{hit->object}) > 0 ||
                                    std::ranges::count(selected, partOfHit(studio.scene(), *hit)) > 0);
    if (!hit) studio.select({});
    if (hit && !isSelected) {
        const ObjectPart part = partOfHit(studio.scene(), *hit);
        studio.select({Selection::Kind::Object, part.node, part.entry});
    }
    if (hit) studio.material = hit->material;
    studio.contextClick = {position, surfaceAt(studio, view, position)};
}

void ViewTools::click(Studio& studio, const ViewProjection& view, vec2 position, bool withControl) {
    if (!studio.view.overlay) return;
    if (studio.view.tool == Tool::Stand) {
        const auto surface = surfaceAt(studio, view, position);
        if (!surface) return;
        studio.view.tool = Tool::Move;
        return standAt(studio, *surface);
    }
    if (studio.view.tool == Tool::Rays) {
        const Size size = studio.status.windowSize;
        const ivec2 last(size.width - 1, size.height - 1);
        const ivec2 pixel = glm::clamp(ivec2((position + 0.5f) / view.size() * vec2(last + 1)), ivec2(0), last);
        studio.inspect(pixel);
        return;
    }
    const auto hit = hitAt(studio, view, position);
    if (!hit) {
        if (!withControl) studio.select({});
    } else if (studio.view.tool == Tool::Focus) {
        focusOn(studio, hit->position);
        studio.view.tool = Tool::Move;
    } else if (studio.view.tool == Tool::Measure) {
        if (studio.measured.size() == 2) studio.measured.clear();
        studio.measured.push_back(hit->position);
    } else {
        selectHit(studio, *hit, withControl);
    }
}

void ViewTools::handle(Studio& studio, const Input& input, bool mouseFree) {
    const ViewProjection view = currentView(studio);
    const MouseButton& button = input.left;
    dropMaterial(studio, view, input.cursor);
    handleRightButton(studio, view, input, mouseFree);
    if (std::exchange(released_, false)) press_ = Press::None;
    if (button.pressed) {
        // Two clicks can fall between two frames.
        gizmo_.release();
        press_ = Press::None;
        isSecondPress_ = button.doubleClicked && studio.view.tool < Tool::Rays;
        if (mouseFree) beginPress(studio, view, button.pressedAt);
    }
    if (press_ == Press::None) return;

    const vec2 position = button.down ? input.cursor : button.releasedAt;
    if (press_ == Press::Click && glm::distance(position, button.pressedAt) > scaled(kClickUnits))
        press_ = Press::Dragged;
    if (press_ == Press::Wipe) studio.view.wipe = glm::clamp(position.x / view.size().x, 0.0f, 1.0f);
    if (!studio.selection) gizmo_.release();
    const bool snaps =
        input.heldKeys.contains(GLFW_KEY_LEFT_CONTROL) || input.heldKeys.contains(GLFW_KEY_RIGHT_CONTROL);
    gizmo_.drag(studio, view, position, snaps);
    if (button.down) return;
    // A second press that drags is a drag.
    if (isSecondPress_ && press_ != Press::Dragged &&
        glm::distance(position, button.pressedAt) <= scaled(kClickUnits)) {
        doubleClick(studio, view, button.pressedAt);
    } else if (press_ == Press::Click) {
        click(studio, view, button.pressedAt, snaps);
    }
    gizmo_.release();
    released_ = true;
}

void ViewTools::cancelDrag(Studio& studio) {
    gizmo_.release();
    studio.document.cancelEdit();
}

void ViewTools::drawSelection(Studio& studio, Canvas& canvas) {
    const auto& segments = outline_.update(studio, canvas.view());
    for (const auto& [from, to] : segments) canvas.line(from - 0.5f, to - 0.5f, palette::kAccent, 2);
}

void ViewTools::draw(Studio& studio, const Input& input, bool mouseFree) {
    const ViewProjection view = currentView(studio);
    Canvas canvas(view);
    if (studio.selection.isObject()) drawSelection(studio, canvas);
    drawCropFrame(studio, canvas);
    drawCameraPath(studio, canvas);
    drawMeasurement(studio, canvas);
    drawRayLines(studio, canvas);
    drawLightMarkers(studio, canvas);
    gizmo_.draw(studio, canvas, mouseFree ? std::optional(input.cursor) : std::nullopt);
    if (!studio.inspected) drawWorstPixel(studio.status, canvas);
    if (studio.view.comparison == Comparison::Wipe) drawWipeLine(studio, canvas);
    if (mouseFree && onWipeLine(studio, view, input.cursor)) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
}

}  // namespace raywalk
