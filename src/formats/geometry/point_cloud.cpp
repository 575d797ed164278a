#include "formats/geometry/point_cloud.h"

#include <algorithm>
#include <array>
#include <bit>
#include <tuple>

#include "core/parallel.h"

namespace raywalk {
namespace cloud {
namespace {

// This fraction of the distance to the eighth neighbour covers all of a grid, and 96 % of a surface sampled at random.
constexpr std::size_t kNeighbours = 8;
constexpr float kRadiusPerDistance = 0.65f;

struct Point {
    vec3 position;
    std::uint32_t vertex;
};

std::vector<Point> distinctPoints(std::span<const vec3> positions) {
    std::vector<Point> points(positions.size());
    for (std::uint32_t vertex = 0; vertex < points.size(); ++vertex) points[vertex] = {positions[vertex], vertex};
    std::ranges::sort(points, {}, [](const Point& point) {
        return std::tuple(point.position.x, point.position.y, point.position.z, point.vertex);
    });
    points.erase(std::ranges::unique(points, {}, &Point::position).begin(), points.end());
    return points;
}

Aabb boundsOf(std::span<const Point> points) {
    Aabb bounds;
    for (const Point& point : points) bounds.add(point.position);
    return bounds;
}

// A balanced k-d tree. Node 1 is the root, and node n has the children 2n and 2n + 1.
class KdTree {
public:
    // Reorders the points.
    explicit KdTree(std::span<Point> points)
        : points_(points), cuts_(std::bit_ceil(groupsFor(points.size(), kLeafSize))) {
        for (std::size_t first = 1; first < cuts_.size(); first *= 2) {
            parallelRanges(first, groupsFor(first, 256), [&](std::size_t begin, std::size_t end) {
                for (std::size_t node = first + begin; node < first + end; ++node) cut(node);
            });
        }
    }

    // From one of the points; to the farthest, if it has too few neighbours.
    [[nodiscard]] float distanceToLastNeighbour(vec3 position) const {
        Nearest nearest;
        nearest.fill(kInfinity);
        search(1, position, nearest);
        return std::sqrt(nearest[std::min(kNeighbours, points_.size() - 1)]);
    }

private:
    static constexpr std::size_t kLeafSize = 16;
    using Nearest = std::array<float, kNeighbours + 1>;  // Squared distances, in order, from the point's own.
    struct Cut {
        int axis = 0;
        float plane = 0;
    };

    [[nodiscard]] std::span<Point> pointsOf(std::size_t node) const {
        const auto level = std::bit_width(node) - 1;
        const std::size_t place = node - std::bit_floor(node);
        const std::size_t first = points_.size() * place >> level;
        return points_.subspan(first, (points_.size() * (place + 1) >> level) - first);
    }

    void cut(std::size_t node) {
        const std::span<Point> points = pointsOf(node);
        const vec3 extent = boundsOf(points).extent();
        const int axis = extent.x >= std::max(extent.y, extent.z) ? 0 : extent.y >= extent.z ? 1 : 2;
        const auto middle = points.begin() + std::ssize(pointsOf(2 * node));
        std::ranges::nth_element(points, middle, {}, [axis](const Point& point) { return point.position[axis]; });
        cuts_[node] = {axis, middle->position[axis]};
    }

    void search(std::size_t node, vec3 position, Nearest& nearest) const {
        if (node < cuts_.size()) {
            const float offset = position[cuts_[node].axis] - cuts_[node].plane;
            const std::size_t nearer = 2 * node + (offset < 0 ? 0 : 1);
            search(nearer, position, nearest);
            if (offset * offset < nearest.back()) search(nearer ^ 1, position, nearest);
            return;
        }
        for (const Point& point : pointsOf(node)) {
            const float squared = glm::dot(point.position - position, point.position - position);
            if (squared >= nearest.back()) continue;
            for (std::size_t i = kNeighbours; i > 0; --i)
                nearest[i] = std::max(nearest[i - 1], std::min(nearest[i], squared));
            nearest[0] = std::min(nearest[0], squared);
        }
    }

    std::span<Point> points_;
    std::vector<Cut> cuts_;
};

// Stray points, and those of a sparse cloud, must not become balls that hide the rest.
float largestRadius(std::span<const Point> points, std::span<const float> radii) {
    constexpr float kTimesTheUsual = 3;
    constexpr float kFractionOfCloud = 0.04f;
    std::vector<float> sorted;
    sorted.reserve(points.size());
    for (const Point& point : points) sorted.push_back(radii[point.vertex]);
    const auto ninthDecile = sorted.begin() + (std::ssize(sorted) - 1) * 9 / 10;
    std::ranges::nth_element(sorted, ninthDecile);
    return std::min(kTimesTheUsual * *ninthDecile, kFractionOfCloud * glm::length(boundsOf(points).extent()));
}

}  // namespace
}  // namespace cloud

void makePointCloud(Mesh& mesh) {
    mesh.normals = std::vector<vec3>();
    mesh.tangents = std::vector<vec4>();
    mesh.radii.assign(mesh.positions.size(), 0);
    std::vector<cloud::Point> points = cloud::distinctPoints(mesh.positions);
    if (points.size() < 2) {
        constexpr float kLoneRadius = 0.01f;
        if (!points.empty()) mesh.radii[0] = kLoneRadius;
        return;
    }
    const cloud::KdTree tree(points);
    parallelRanges(points.size(), 1 << 12, [&](std::size_t begin, std::size_t end) {
        for (const cloud::Point& point : std::span(points).subspan(begin, end - begin)) {
            mesh.radii[point.vertex] = cloud::kRadiusPerDistance * tree.distanceToLastNeighbour(point.position);
        }
    });
    const float largest = cloud::largestRadius(points, mesh.radii);
    for (float& radius : mesh.radii) radius = std::min(radius, largest);
}

}  // namespace raywalk
