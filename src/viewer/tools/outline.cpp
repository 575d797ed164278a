#include "viewer/tools/outline.h"

#include <algorithm>
#include <map>
#include <set>

#include "scene/graph/part_tree.h"
#include "scene/graph/tree.h"
#include "viewer/studio/selected_parts.h"

namespace raywalk {
namespace {

constexpr float kCoarseCells = 1'200;
constexpr float kFineCells = 30'000;

vec2 contourCrossing(vec2 in, vec2 out, const std::function<bool(vec2)>& inside) {
    while (glm::distance(in, out) > 0.5f) {
        const vec2 middle = 0.5f * (in + out);
        (inside(middle) ? in : out) = middle;
    }
    return 0.5f * (in + out);
}

// The part of the window that a box can cover.
Segment screenBounds(const ViewProjection& view, const Aabb& box) {
    const vec2 margin(4);
    const Segment everything{-margin, view.size() + margin};
    if (box.empty()) return everything;
    Segment covered{vec2(kInfinity), vec2(-kInfinity)};
    for (int corner = 0; corner < 8; ++corner) {
        const auto point = view.project(glm::mix(box.lower, box.upper, glm::bvec3(corner & 1, corner & 2, corner & 4)));
        if (!point) return everything;
        covered = {glm::min(covered[0], *point - margin), glm::max(covered[1], *point + margin)};
    }
    return {glm::max(covered[0], everything[0]), glm::min(covered[1], everything[1])};
}

}  // namespace

std::vector<Segment> traceContour(vec2 lower, vec2 upper, float cellSize, const std::function<bool(vec2)>& inside) {
    if (!(upper.x > lower.x && upper.y > lower.y)) return {};
    const ivec2 cells(glm::ceil((upper - lower) / cellSize));
    const auto place = [&](ivec2 node) { return lower + (upper - lower) * vec2(node) / vec2(cells); };
    Image<std::uint8_t> nodes({cells.x + 1, cells.y + 1});
    for (int y = 1; y < cells.y; ++y) {
        for (int x = 1; x < cells.x; ++x) nodes.at(x, y) = inside(place({x, y}));
    }
    std::vector<Segment> segments;
    for (int y = 0; y < cells.y; ++y) {
        for (int x = 0; x < cells.x; ++x) {
            const ivec2 corners[] = {{x, y}, {x + 1, y}, {x + 1, y + 1}, {x, y + 1}};
            std::optional<vec2> open;
            for (int side = 0; side < 4; ++side) {
                ivec2 in = corners[side];
                ivec2 out = corners[(side + 1) % 4];
                if (nodes.at(in.x, in.y) == nodes.at(out.x, out.y)) continue;
                if (nodes.at(out.x, out.y)) std::swap(in, out);
                const vec2 crossing = contourCrossing(place(in), place(out), inside);
                if (open) segments.push_back({*open, crossing});
                open = open ? std::nullopt : std::optional(crossing);
            }
        }
    }
    return segments;
}

const std::vector<Segment>& SelectionOutline::update(Studio& studio, const ViewProjection& view) {
    const std::vector<ObjectPart> parts = studio.selectedParts();
    const bool still = view_ == view && revision_ == studio.document.revision() && parts_ == parts &&
                       clipTime_ == studio.clips().clipTime();
    if (still && fine_) return segments_;
    view_ = view;
    revision_ = studio.document.revision();
    parts_ = parts;
    clipTime_ = studio.clips().clipTime();
    fine_ = still && !studio.document.isEditing();
    if (still && !fine_) return segments_;

    const auto [lower, upper] = screenBounds(view, boundsOfParts(studio.posed(), parts));
    const std::set<ObjectPart> selected(parts.begin(), parts.end());
    std::map<std::size_t, PartTree> trees;
    for (const auto& [node, entry] : parts) {
        if (entry != kNoNode) trees.try_emplace(node, *std::get<ModelUse>(studio.scene().nodes[node].shape).model);
    }
    const vec2 extent = glm::max(upper - lower, 0.0f);
    const float cellSize = std::max(2.0f, std::sqrt(extent.x * extent.y / (fine_ ? kFineCells : kCoarseCells)));
    const SceneProbe& probe = studio.navigator().probe();
    segments_ = traceContour(lower, upper, cellSize, [&](vec2 position) {
        // An object that runs out of the window is outlined along its edge.
        if (glm::clamp(position, vec2(1), view.size() - 1.0f) != position) return false;
        const CameraRay ray = view.ray(position);
        const auto hit = probe.cast(ray.origin, ray.direction);
        if (!hit) return false;
        const auto tree = trees.find(hit->object);
        std::uint32_t entry = tree == trees.end() ? kNoNode : tree->second.entryOfTriangle(hit->triangle);
        while (entry != kNoNode && !selected.contains({hit->object, entry})) entry = tree->second.parentOf(entry);
        return selected.contains({hit->object, entry});
    });
    return segments_;
}

}  // namespace raywalk
