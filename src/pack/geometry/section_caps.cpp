#include "pack/geometry/section_caps.h"

#include <algorithm>
#include <map>

#include "pack/kernel/shader_math.h"
#include "scene/graph/part_tree.h"
#include "scene/graph/tree.h"

// The plane cuts each part's triangles into directed segments. Between two heights at which segments end, those that
// cross run from wall to wall, so the part's inside is a row of trapezoids, found by the nonzero winding rule. That
// needs no loops to be put together, and holes and overlapping solids come out right.
namespace raywalk {
namespace {

constexpr std::size_t kMaxCapSteps = 1 << 21;  // Of trapezoids' sides. Parts that would take more stay open.
constexpr float kCapDepth = 1e-5f;             // Below the plane, relative to the size and the place of what is cut.

using CutSegment = std::array<vec2, 2>;

// `corners` are in the plane's frame, where z is the height over it.
void addCut(std::vector<CutSegment>& segments, const std::array<vec3, 3>& corners) {
    CutSegment segment{};
    bool crosses = false;
    for (std::size_t corner = 0; corner < 3; ++corner) {
        vec3 low = corners.at(corner);
        vec3 high = corners.at((corner + 1) % 3);
        const bool falls = low.z > 0;
        if (falls == (high.z > 0)) continue;
        if (falls) std::swap(low, high);  // So that both triangles of an edge get the very same point.
        segment.at(falls ? 1 : 0) = vec2(low) + vec2(high - low) * (low.z / (low.z - high.z));
        crosses = true;
    }
    if (crosses) segments.push_back(segment);
}

class CapFiller {
public:
    // Adds nothing unless the segments close.
    void fill(std::vector<CutSegment> segments) {
        std::vector<float> heights;
        for (const auto& [from, to] : segments) heights.insert(heights.end(), {from.y, to.y});
        std::ranges::sort(heights);
        heights.erase(std::ranges::unique(heights).begin(), heights.end());
        const auto bottomOf = [](const CutSegment& segment) { return std::min(segment[0].y, segment[1].y); };
        std::ranges::sort(segments, std::greater{}, bottomOf);

        const std::size_t before = corners.size();
        std::vector<CutSegment> crossing;
        float openHeight = 0;
        for (std::size_t index = 1; index < heights.size() && steps_ < kMaxCapSteps; ++index) {
            const vec2 slab(heights[index - 1], heights[index]);
            for (; !segments.empty() && bottomOf(segments.back()) <= slab.x; segments.pop_back())
                crossing.push_back(segments.back());
            std::erase_if(crossing, [&](const CutSegment& each) { return std::max(each[0].y, each[1].y) <= slab.x; });
            if (!fillSlab(crossing, slab)) openHeight += slab.y - slab.x;
        }
        // Hairline cracks between a part's triangles do not make it open.
        if (steps_ >= kMaxCapSteps || (!heights.empty() && openHeight > 1e-3f * (heights.back() - heights.front())))
            corners.resize(before);
    }

    std::vector<vec2> corners;  // Three for each triangle.

private:
    bool fillSlab(std::span<const CutSegment> crossing, vec2 slab) {
        std::vector<std::pair<vec2, int>> sides;  // Their x at the slab's bottom and top, and their direction.
        int winding = 0;
        for (const auto& [from, to] : crossing) {
            sides.emplace_back(from.x + (to.x - from.x) * (slab - from.y) / (to.y - from.y), to.y > from.y ? 1 : -1);
            winding += sides.back().second;
        }
        steps_ += sides.size();
        if (winding != 0) return false;
        std::ranges::sort(sides, {}, [](const auto& side) { return side.first.x + side.first.y; });
        vec2 left(0);
        for (const auto& [side, direction] : sides) {
            if (winding == 0) left = side;
            winding += direction;
            if (winding != 0) continue;
            corners.insert(corners.end(), {{left.x, slab.x}, {side.x, slab.x}, {side.y, slab.y}});
            corners.insert(corners.end(), {{left.x, slab.x}, {side.y, slab.y}, {left.y, slab.y}});
        }
        return true;
    }

    std::size_t steps_ = 0;
};

void capModel(CapFiller& filler, const ModelUse& use, const mat4& planeFromModel) {
    const PartTree tree(*use.model);
    const std::vector<ResolvedPart> resolved = tree.resolve(use.parts);
    std::map<std::uint32_t, std::vector<CutSegment>> cuts;  // By node: a part with two materials is two submeshes.
    for (const Submesh& submesh : use.model->submeshes) {
        const Mesh& mesh = *submesh.mesh;
        std::uint32_t placedEntry = kNoNode;
        mat4 matrix = planeFromModel * submesh.modelFromMesh;
        for (std::uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
            const bool looksUp = triangle == 0 || !use.model->ranges.empty();
            const std::uint32_t entry = looksUp ? tree.entryOfTriangle(submesh.numbers.of(triangle)) : placedEntry;
            const ResolvedPart& part = resolved[std::min(entry, tree.size())];
            if (std::exchange(placedEntry, entry) != entry)
                matrix = planeFromModel * part.displacement * submesh.modelFromMesh;
            if (part.hidden) continue;
            const auto placed = [&](int corner) {
                return transformPoint(matrix, mesh.positions[mesh.triangles[triangle][corner]]);
            };
            const std::array corners{placed(0), placed(1), placed(2)};
            if ((corners[0].z > 0) == (corners[1].z > 0) && (corners[0].z > 0) == (corners[2].z > 0)) continue;
            addCut(cuts[entry < use.model->nodes.size() ? entry : submesh.node], corners);
        }
    }
    for (auto& [node, segments] : cuts) filler.fill(std::move(segments));
}

void capBox(CapFiller& filler, const Box& box, const mat4& planeFromBox) {
    constexpr std::array<std::array<int, 4>, 6> kFaces{
        {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}}};
    const auto placed = [&](int corner) {
        return transformPoint(planeFromBox,
                              glm::mix(box.lower, box.upper, glm::bvec3(corner & 1, corner & 2, corner & 4)));
    };
    std::vector<CutSegment> segments;
    for (const auto& [a, b, c, d] : kFaces) {
        addCut(segments, {placed(a), placed(b), placed(c)});
        addCut(segments, {placed(a), placed(c), placed(d)});
    }
    filler.fill(std::move(segments));
}

}  // namespace

std::shared_ptr<const Model> sectionCaps(const Collection<Node>& nodes, const Section& section) {
    mat4 worldFromPlane(shader::basisAround(shader::unitOfAnySize(section.normal)));
    worldFromPlane[3] = vec4(section.point, 1);
    const mat4 planeFromWorld = glm::inverse(worldFromPlane);
    CapFiller filler;
    forEachObject(nodes, [&](std::size_t, const Node& object, const Transform& world) {
        const mat4 planeFromObject = planeFromWorld * world.matrix();
        const Aabb bounds = transformBounds(planeFromObject, shapeBounds(object.shape));
        if (object.hidden || !(bounds.lower.z <= 0 && bounds.upper.z > 0)) return;
        if (const auto* use = std::get_if<ModelUse>(&object.shape); use && !use->clip)
            capModel(filler, *use, planeFromObject);
        if (const auto* box = std::get_if<Box>(&object.shape)) capBox(filler, *box, planeFromObject);
    });
    if (filler.corners.empty()) return nullptr;

    float reach = glm::length(section.point);
    for (const vec2 corner : filler.corners) reach = std::max(reach, glm::length(corner));
    Mesh mesh;
    for (const vec2 corner : filler.corners)
        mesh.positions.push_back(transformPoint(worldFromPlane, vec3(corner, -kCapDepth * reach)));
    for (std::uint32_t first = 0; first < mesh.positions.size(); first += 3)
        mesh.triangles.push_back(uvec3(0, 1, 2) + first);
    return makeModel(std::move(mesh));
}

}  // namespace raywalk
