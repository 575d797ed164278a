#include "pack/geometry/mesh_pieces.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace raywalk {
namespace {

// For each vertex, the first one in the same place. Meshes split theirs at seams and creases.
std::vector<std::uint32_t> weldedVertices(std::span<const vec3> positions) {
    std::vector<std::uint32_t> order(positions.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {},
                      [&](std::uint32_t i) { return std::tuple(positions[i].x, positions[i].y, positions[i].z); });
    std::vector<std::uint32_t> welded(positions.size());
    for (std::size_t i = 0; i < order.size(); ++i) {
        const bool repeats = i > 0 && positions[order[i]] == positions[order[i - 1]];
        welded[order[i]] = repeats ? welded[order[i - 1]] : order[i];
    }
    return welded;
}

}  // namespace

// The pieces are closed if they run along every edge as often in one direction as in the other, which a sum of the
// edges' hashes tells with no table of them.
MeshPieces piecesOf(const Blas& blas, std::uint32_t slot) {
    MeshPieces pieces;
    for (const BlasTriangle& triangle : blas.triangles) {
        if (triangle.slot != slot || triangle.isCollapsed()) continue;
        for (int corner = 0; corner < 3; ++corner) pieces.corners.push_back(blas.positions[triangle.corners[corner]]);
    }
    const std::vector<std::uint32_t> welded = weldedVertices(pieces.corners);
    std::vector<std::uint32_t> parents(welded.size());
    std::iota(parents.begin(), parents.end(), 0);
    const auto rootOf = [&](std::uint32_t vertex) {
        while (parents[vertex] != vertex) vertex = parents[vertex] = parents[parents[vertex]];
        return vertex;
    };
    const auto hashOf = [](std::uint32_t from, std::uint32_t to) {
        return shader::mixBits(shader::mixBits(from) + to);
    };
    std::uint32_t balance = 0;
    for (std::size_t corner = 0; corner < welded.size(); ++corner) {
        const std::uint32_t from = welded[corner];
        const std::uint32_t to = welded[corner % 3 == 2 ? corner - 2 : corner + 1];
        balance += hashOf(from, to) - hashOf(to, from);
        const std::uint32_t root = rootOf(to);
        parents[rootOf(from)] = root;
    }
    pieces.isClosed = balance == 0;
    for (std::size_t first = 0; first < welded.size(); first += 3) pieces.roots.push_back(rootOf(welded[first]));
    return pieces;
}

std::span<const shader::Primitive> firstShapeOf(std::span<const shader::Primitive> analytic) {
    const auto end = std::ranges::find_if(analytic, [&](const shader::Primitive& each) {
        return each.tag >> shader::kOwnerShift != analytic.front().tag >> shader::kOwnerShift;
    });
    return {analytic.begin(), end};
}

}  // namespace raywalk
