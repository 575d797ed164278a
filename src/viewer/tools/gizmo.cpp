#include "viewer/tools/gizmo.h"

#include <fmt/core.h>

#include "core/limits.h"
#include "core/rotation.h"
#include "scene/graph/edits.h"
#include "scene/graph/tree.h"
#include "viewer/panels/theme.h"
#include "viewer/studio/selected_parts.h"
#include "viewer/tools/outline.h"

namespace raywalk {
namespace {

constexpr float kArrowUnits = 90;
constexpr float kReachUnits = 9;  // How near the cursor must be.
constexpr int kRingSteps = 64;
constexpr float kSnapRadians = kPi / 12;

struct GizmoLayout {
    Tool tool = Tool::Move;
    vec3 pivot{0};
    vec2 center{0};
    mat3 axes{1};
    float length = 0;
};

std::optional<GizmoLayout> layOutGizmo(Studio& studio, const ViewProjection& view) {
    const Selection selection = studio.selection;
    if (!selection || studio.view.tool >= Tool::Rays) return std::nullopt;
    GizmoLayout layout{.tool = studio.view.tool};
    if (selection.isPathKey()) {
        layout = {.pivot = studio.scene().cameraPath.keys[selection.index].eye};
        if (layout.pivot == studio.scene().camera.eye) return std::nullopt;
    } else if (selection.isObject() &&
               (!studio.alsoSelected.empty() || (selection.entry != kNoNode && layout.tool == Tool::Move))) {
        const Aabb bounds = boundsOfParts(studio.scene(), studio.selectedParts());
        if (bounds.empty()) return std::nullopt;
        layout = {.pivot = bounds.center()};
    } else if (selection.isObject()) {
        const Node object = handleOf(studio.scene(), {selection.index, selection.entry});
        layout.pivot = objectPivot(object);
        if (layout.tool == Tool::Scale) layout.axes = objectAxes(object);
    } else {
        const Light& light = studio.scene().lights[selection.index];
        layout.pivot = lightMarker(light, studio.markerBounds());
        if (layout.tool == Tool::Scale ? !light.is<AreaLight>() : !light.isAimed()) layout.tool = Tool::Move;
        if (layout.tool == Tool::Scale) layout.axes = lightAxes(light);
    }
    const auto center = view.project(layout.pivot);
    if (!center) return std::nullopt;
    layout.center = *center;
    layout.length = scaled(kArrowUnits) * view.worldPerUnit(layout.pivot);
    return layout;
}

// An arrow's shaft, or the near half of a ring. An arrow that points at the camera has none.
std::vector<Segment> handleStrokes(const GizmoLayout& layout, const ViewProjection& view, int axis) {
    std::vector<Segment> strokes;
    const auto add = [&](vec3 from, vec3 to) {
        const auto start = view.project(layout.pivot + layout.length * from);
        const auto end = view.project(layout.pivot + layout.length * to);
        if (start && end) strokes.push_back({*start, *end});
    };
    const vec3 sight = view.towards(layout.pivot);
    if (layout.tool != Tool::Turn) {
        if (std::abs(glm::dot(sight, layout.axes[axis])) < 0.98f) add(0.15f * layout.axes[axis], layout.axes[axis]);
        return strokes;
    }
    const auto onRing = [&](int step) {
        return rotated(layout.axes[(axis + 1) % 3], layout.axes[axis], 2 * kPi * float(step) / kRingSteps);
    };
    for (int step = 0; step < kRingSteps; ++step) {
        if (glm::dot(onRing(step), sight) < 0.3f) add(onRing(step), onRing(step + 1));
    }
    return strokes;
}

float distanceToSegment(vec2 point, const Segment& segment) {
    const vec2 along = segment[1] - segment[0];
    const float fraction = glm::dot(point - segment[0], along) / std::max(glm::dot(along, along), 1e-6f);
    return glm::distance(point, segment[0] + glm::clamp(fraction, 0.0f, 1.0f) * along);
}

// Where the cursor's ray meets the plane through `point`. Nothing if that is behind the eye or near the horizon.
std::optional<vec3> onDragPlane(const CameraRay& ray, vec3 point, vec3 normal) {
    const float slope = glm::dot(ray.direction, normal);
    if (std::abs(slope) < 0.02f) return std::nullopt;
    const float distance = glm::dot(point - ray.origin, normal) / slope;
    return distance > 0 ? std::optional(ray.origin + distance * ray.direction) : std::nullopt;
}

float snappedTo(float value, float step) {
    return std::round(value / step) * step;
}

}  // namespace

std::optional<int> Gizmo::at(Studio& studio, const ViewProjection& view, vec2 cursor) {
    const auto layout = layOutGizmo(studio, view);
    if (!layout) return std::nullopt;
    if (layout->tool != Tool::Turn && glm::distance(cursor, layout->center) < scaled(kReachUnits + 3)) return kMiddle;
    std::optional<int> nearest;
    float reach = scaled(kReachUnits);
    for (int axis = 0; axis < 3; ++axis) {
        for (const Segment& stroke : handleStrokes(*layout, view, axis)) {
            if (const float distance = distanceToSegment(cursor, stroke); distance < reach) {
                reach = distance;
                nearest = axis;
            }
        }
    }
    return nearest;
}

void Gizmo::grab(Studio& studio, const ViewProjection& view, int handle, vec2 cursor, bool onlyMoves) {
    const auto layout = layOutGizmo(studio, view);
    if (!layout) return;
    grip_ = Grip{.tool = onlyMoves ? Tool::Move : layout->tool,
                 .handle = handle,
                 .start = cursor,
                 .latest = cursor,
                 .pivot = layout->pivot,
                 .axis = handle == kMiddle ? vec3(0) : layout->axes[handle],
                 .length = layout->length};
    if (studio.selection.isPathKey()) {
        grip_->key = studio.scene().cameraPath.keys[studio.selection.index];
    } else if (studio.selection.isObject()) {
        grip_->object = handleOf(studio.scene(), studio.selectedParts().back());
        grip_->nodes = studio.scene().nodes;
    } else {
        grip_->light = studio.scene().lights[studio.selection.index];
    }
}

void Gizmo::drag(Studio& studio, const ViewProjection& view, vec2 cursor, bool snaps) {
    if (!grip_ || cursor == grip_->latest) return;
    if (grip_->tool == Tool::Move) move(studio, view, cursor, snaps);
    if (grip_->tool == Tool::Turn) turn(studio, view, cursor, snaps);
    if (grip_->tool == Tool::Scale) scale(studio, view, cursor, snaps);
    grip_->latest = cursor;
}

// It starts from the node as it was, so that rounding does not add up over a drag.
void Gizmo::place(Scene& scene, ObjectPart part, const Transform& world) const {
    scene.nodes.set(part.node, grip_->nodes[part.node]);
    setWorldTransform(scene.nodes, part, world);
}

void Gizmo::move(Studio& studio, const ViewProjection& view, vec2 cursor, bool snaps) {
    Grip& grip = *grip_;
    // For an arrow, the plane that holds it and faces the camera best.
    const vec3 sight = grip.handle == kMiddle ? view.axes().forward : view.towards(grip.pivot);
    const vec3 normal = glm::normalize(sight - grip.axis * glm::dot(sight, grip.axis));
    const auto from = onDragPlane(view.ray(grip.start), grip.pivot, normal);
    const auto to = onDragPlane(view.ray(cursor), grip.pivot, normal);
    if (!from || !to) return;
    vec3 offset = grip.handle == kMiddle ? *to - *from : grip.axis * glm::dot(*to - *from, grip.axis);
    if (snaps) {
        const float step = std::pow(10.0f, std::floor(std::log10(grip.length / 2)));
        offset = glm::round(offset / step) * step;
    }
    if (!(glm::length(grip.pivot + offset) < limits::kCoordinate)) return;
    grip.readout = grip.handle == kMiddle ? fmt::format("{:.3g}", glm::length(offset))
                                          : fmt::format("{:+.3g}", offset[grip.handle]);
    const Aabb bounds = studio.markerBounds();
    Scene& scene = studio.document.edit("Move");
    if (studio.selection.isObject()) {
        moveParts(scene, grip.nodes, studio.selectedParts(), offset);
    } else if (studio.selection.isPathKey()) {
        CameraKey& key = scene.cameraPath.keys[studio.selection.index];
        key.eye = grip.key.eye + offset;
        key.lookAt = grip.key.lookAt + offset;
    } else {
        moveLightMarker(scene.lights.edit(studio.selection.index), grip.pivot + offset, bounds);
    }
}

void Gizmo::turn(Studio& studio, const ViewProjection& view, vec2 cursor, bool snaps) {
    Grip& grip = *grip_;
    const auto center = view.project(grip.pivot);
    if (!center) return;
    const vec3 sight = view.towards(grip.pivot);
    if (std::abs(glm::dot(sight, grip.axis)) < 0.3f) {
        // A ring seen edge on is rolled, as a wheel under the finger.
        const auto ahead = view.project(grip.pivot + 0.1f * grip.length * glm::normalize(glm::cross(sight, grip.axis)));
        if (ahead && *ahead != *center) {
            grip.turned += glm::dot(cursor - grip.latest, glm::normalize(*ahead - *center)) / scaled(kArrowUnits);
        }
    } else {
        const auto from = onDragPlane(view.ray(grip.latest), grip.pivot, grip.axis);
        const auto to = onDragPlane(view.ray(cursor), grip.pivot, grip.axis);
        if (!from || !to) return;
        const vec3 a = *from - grip.pivot;
        const vec3 b = *to - grip.pivot;
        grip.turned += std::atan2(glm::dot(glm::cross(a, b), grip.axis), glm::dot(a, b));
    }
    const float radians = snaps ? snappedTo(grip.turned, kSnapRadians) : grip.turned;
    grip.readout = fmt::format("{:+.1f}°", glm::degrees(radians));
    Scene& scene = studio.document.edit("Turn");
    if (studio.selection.isObject()) {
        place(scene, studio.selectedParts().back(), turnedAboutPivot(grip.object, grip.axis, radians));
    } else {
        scene.lights.edit(studio.selection.index).direction = rotated(grip.light.direction, grip.axis, radians);
    }
}

void Gizmo::scale(Studio& studio, const ViewProjection& view, vec2 cursor, bool snaps) {
    Grip& grip = *grip_;
    const auto center = view.project(grip.pivot);
    if (!center) return;
    const vec2 moved = cursor - grip.start;
    const vec2 arm = grip.start - *center;
    float factor = grip.handle == kMiddle ? std::exp2((moved.x - moved.y) / scaled(kArrowUnits))
                                          : 1 + glm::dot(moved, arm) / std::max(glm::dot(arm, arm), 1.0f);
    factor = glm::clamp(snaps ? snappedTo(factor, 0.1f) : factor, 0.01f, 100.0f);
    vec3 factors(grip.handle == kMiddle ? factor : 1);
    if (grip.handle != kMiddle) factors[grip.handle] = factor;
    if (studio.selection.isLight()) {
        const vec2 size = std::get<AreaLight>(grip.light.source).size * vec2(factors);
        studio.document.edit("Scale").lights.edit(studio.selection.index).source = AreaLight{size};
        grip.readout = fmt::format("{:.3g} × {:.3g}", size.x, size.y);
        return;
    }
    const Transform grown = scaledAboutPivot(grip.object, factors);
    if (glm::clamp(glm::abs(grown.scale), 1 / kMaxScale, kMaxScale) != glm::abs(grown.scale)) return;
    grip.readout = fmt::format("× {:.2f}", factor);
    place(studio.document.edit("Scale"), studio.selectedParts().back(), grown);
}

void Gizmo::draw(Studio& studio, Canvas& canvas, std::optional<vec2> cursor) const {
    const auto layout = layOutGizmo(studio, canvas.view());
    if (!layout) return;
    const int lit = grip_ ? grip_->handle : cursor ? at(studio, canvas.view(), *cursor).value_or(-1) : -1;
    for (int axis = 0; axis < 3; ++axis) {
        if (grip_ && lit != axis) continue;
        const ImU32 color = lit == axis ? palette::kText : palette::kAxes[axis];
        const auto strokes = handleStrokes(*layout, canvas.view(), axis);
        for (const auto& [from, to] : strokes) canvas.line(from, to, palette::kRim, 5);
        for (const auto& [from, to] : strokes) canvas.line(from, to, color, 3);
        if (layout->tool == Tool::Turn || strokes.empty()) continue;
        const auto [from, to] = strokes.front();
        if (layout->tool == Tool::Scale) {
            canvas.dot(to, color, 6);
        } else if (to != from) {
            canvas.arrowhead(to + scaled(8) * glm::normalize(to - from), to - from, color, 16);
        }
    }
    if (layout->tool != Tool::Turn)
        canvas.ring(layout->center, lit == kMiddle ? palette::kAccent : palette::kText, 11, 2);
    if (grip_ && !grip_->readout.empty()) canvas.label(grip_->latest + scaled(16), grip_->readout);
}

}  // namespace raywalk
