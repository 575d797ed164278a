#include "pack/geometry/sliver_bundles.h"

#include <algorithm>
#include <array>
#include <map>

#include "core/parallel.h"

namespace raywalk {
namespace slivers {
namespace {

using glm::dvec3;

// A sliver's box has a half area of this many times its own. Along an axis, no triangle's has more than 4.
constexpr float kSliverRatio = 24;
// In triangle tests, for each ray that meets a bundle's box: what its instance costs, and what it has to save.
constexpr double kInstanceCost = 16;
constexpr double kMinSaving = 128;
constexpr int kMaxLevels = 40;

struct Sliver {
    std::array<vec3, 3> corners;  // In the model's space, with the longest edge first.
    std::uint32_t submesh;
    std::uint32_t triangle;

    [[nodiscard]] dvec3 edge(int to) const { return dvec3(corners[to]) - dvec3(corners[0]); }
    [[nodiscard]] Aabb bounds() const { return triangleBounds(corners[0], corners[1], corners[2]); }
};

struct Bundle {
    std::span<Sliver> slivers;
    mat4 modelFromBlas;
    double saving;  // By the surface area heuristic.
};

double halfArea(dvec3 extent) {
    return extent.x * extent.y + extent.y * extent.z + extent.z * extent.x;
}

void addSlivers(const Submesh& submesh, std::uint32_t number, std::size_t begin, std::size_t end,
                std::vector<Sliver>& found) {
    const Mesh& mesh = *submesh.mesh;
    const bool moved = submesh.modelFromMesh != mat4(1);
    for (auto triangle = std::uint32_t(begin); triangle < end; ++triangle) {
        std::array<vec3, 3> corners;
        for (int corner = 0; corner < 3; ++corner) {
            corners[corner] = mesh.positions[mesh.triangles[triangle][corner]];
            if (moved) corners[corner] = transformPoint(submesh.modelFromMesh, corners[corner]);
        }
        const auto& [a, b, c] = corners;
        const double area = 0.5 * glm::length(glm::cross(dvec3(b - a), dvec3(c - a)));
        if (!(area > 0 && halfArea(triangleBounds(a, b, c).extent()) > kSliverRatio * area)) continue;
        const std::array lengths{glm::distance(a, b), glm::distance(b, c), glm::distance(c, a)};
        std::ranges::rotate(corners, corners.begin() + (std::ranges::max_element(lengths) - lengths.begin()));
        found.push_back({corners, number, triangle});
    }
}

std::vector<Sliver> sliversOf(std::span<const Submesh> submeshes) {
    constexpr std::size_t kGrain = 1 << 14;
    std::vector<Sliver> all;
    for (std::uint32_t submesh = 0; submesh < submeshes.size(); ++submesh) {
        const std::size_t count = submeshes[submesh].mesh->triangles.size();
        if (count <= kGrain) {
            addSlivers(submeshes[submesh], submesh, 0, count, all);
            continue;
        }
        std::vector<std::vector<Sliver>> found(groupsFor(count, kGrain));
        parallelRanges(count, kGrain, [&](std::size_t begin, std::size_t end) {
            addSlivers(submeshes[submesh], submesh, begin, end, found[begin / kGrain]);
        });
        for (const std::vector<Sliver>& some : found) all.insert(all.end(), some.begin(), some.end());
    }
    return all;
}

// z along the slivers, and y across them if they lie in a plane.
glm::dmat3 axesOf(std::span<const Sliver> slivers) {
    dvec3 along(0);
    dvec3 normal(0);
    const auto addAligned = [](dvec3& sum, dvec3 term) { sum += glm::dot(sum, term) < 0 ? -term : term; };
    for (const Sliver& sliver : slivers) {
        addAligned(along, sliver.edge(1));
        addAligned(normal, glm::cross(sliver.edge(1), sliver.edge(2)));
    }
    const dvec3 z = glm::normalize(along);
    dvec3 x = glm::cross(normal, z);
    if (!(glm::length(x) > 1e-3 * glm::length(normal)))
        x = glm::cross(std::abs(z.x) < 0.7 ? dvec3(1, 0, 0) : dvec3(0, 1, 0), z);
    x = glm::normalize(x);
    return {x, glm::cross(z, x), z};
}

// Parts the slivers in the middle of the range of whichever of the keys varies most. Returns the size of the first
// half.
template <typename KeysOf>
std::size_t halve(std::span<Sliver> slivers, const KeysOf& keysOf) {
    auto low = keysOf(slivers[0]);
    auto high = low;
    for (const Sliver& sliver : slivers) {
        const auto keys = keysOf(sliver);
        for (std::size_t key = 0; key < keys.size(); ++key) {
            low[key] = std::min(low[key], keys[key]);
            high[key] = std::max(high[key], keys[key]);
        }
    }
    std::size_t widest = 0;
    for (std::size_t key = 0; key < low.size(); ++key)
        widest = high[key] - low[key] > high[widest] - low[widest] ? key : widest;
    const double middle = 0.5 * (low[widest] + high[widest]);
    return slivers.size() - std::ranges::partition(slivers, [&](const Sliver& sliver) {
                                return keysOf(sliver)[widest] < middle;
                            }).size();
}

std::array<double, 3> placeKeys(const Sliver& sliver) {
    const vec3 center = sliver.bounds().center();
    return {center.x, center.y, center.z};
}

// A direction and its opposite give the same result.
std::array<double, 6> directionKeys(const Sliver& sliver) {
    const dvec3 d = glm::normalize(sliver.edge(1));
    return {d.x * d.x, d.y * d.y, d.z * d.z, 2 * d.x * d.y, 2 * d.y * d.z, 2 * d.z * d.x};
}

// Adds the bundles that save most: all the slivers as one, or the best of each half, or none. Returns what they save.
double findBundles(std::span<Sliver> slivers, int level, std::vector<Bundle>& bundles) {
    if (double(slivers.size()) < kMinSaving) return 0;
    const glm::dmat3 axes = axesOf(slivers);
    Aabb bounds;
    double plainCost = 0;
    double framedCost = 0;
    double lengths = 0;
    for (const Sliver& sliver : slivers) {
        const dvec3 b = sliver.edge(1) * axes;
        const dvec3 c = sliver.edge(2) * axes;
        bounds.add(sliver.bounds());
        plainCost += halfArea(sliver.bounds().extent());
        framedCost += halfArea(glm::max(glm::max(b, c), 0.0) - glm::min(glm::min(b, c), 0.0));
        lengths += glm::length(b);
    }
    const double area = halfArea(bounds.extent());
    const double saving = plainCost - framedCost - kInstanceCost * area;
    const bool pays = saving > std::max(kMinSaving * area, plainCost / 2);

    const std::size_t before = bundles.size();
    if (level < kMaxLevels && !(pays && framedCost < kInstanceCost * area)) {
        const bool isScattered = glm::length(bounds.extent()) > 4 * lengths / double(slivers.size());
        const std::size_t half = isScattered ? halve(slivers, placeKeys) : halve(slivers, directionKeys);
        double halvesSave = half == 0 ? 0 : findBundles(slivers.first(half), level + 1, bundles);
        halvesSave += half == 0 ? 0 : findBundles(slivers.subspan(half), level + 1, bundles);
        if (!pays || halvesSave > saving) return halvesSave;
    }
    if (!pays) return 0;
    mat4 modelFromBlas{mat3(axes)};
    modelFromBlas[3] = vec4(bounds.center(), 1);
    bundles.resize(before);
    bundles.push_back({slivers, modelFromBlas, saving});
    return saving;
}

std::vector<FramedSubmeshes> distribute(std::span<const Submesh> submeshes, std::span<const Bundle> bundles) {
    std::vector<FramedSubmeshes> framed(bundles.size() + 1);
    const auto rest = std::uint32_t(bundles.size());
    std::vector<std::vector<std::uint32_t>> bundleOfTriangle(submeshes.size());
    for (std::uint32_t bundle = 0; bundle < bundles.size(); ++bundle) {
        framed[bundle].modelFromBlas = bundles[bundle].modelFromBlas;
        for (const Sliver& sliver : bundles[bundle].slivers) {
            bundleOfTriangle[sliver.submesh].resize(submeshes[sliver.submesh].mesh->triangles.size(), rest);
            bundleOfTriangle[sliver.submesh][sliver.triangle] = bundle;
        }
    }
    for (std::size_t submesh = 0; submesh < submeshes.size(); ++submesh) {
        if (bundleOfTriangle[submesh].empty()) {
            framed[rest].submeshes.push_back(submeshes[submesh]);
            continue;
        }
        std::map<std::uint32_t, std::vector<std::uint32_t>> trianglesOfBundle;
        for (std::uint32_t triangle = 0; triangle < bundleOfTriangle[submesh].size(); ++triangle) {
            trianglesOfBundle[bundleOfTriangle[submesh][triangle]].push_back(triangle);
        }
        SubmeshCutter cutter(submeshes[submesh]);
        for (const auto& [bundle, triangles] : trianglesOfBundle)
            framed[bundle].submeshes.push_back(cutter.cut(triangles));
    }
    if (framed.back().submeshes.empty()) framed.pop_back();
    return framed;
}

}  // namespace
}  // namespace slivers

std::vector<FramedSubmeshes> bundleSlivers(std::span<const Submesh> submeshes, std::size_t maxBundles) {
    std::vector<slivers::Sliver> found = slivers::sliversOf(submeshes);
    std::vector<slivers::Bundle> bundles;
    slivers::findBundles(found, 0, bundles);
    std::ranges::stable_sort(bundles, std::greater(), &slivers::Bundle::saving);
    return slivers::distribute(submeshes, std::span(bundles).first(std::min(bundles.size(), maxBundles)));
}

}  // namespace raywalk
