#include "formats/obj/vertex_colors.h"

#include <algorithm>
#include <unordered_map>

namespace raywalk::obj {
namespace {

std::uint32_t addCopyOfVertex(Mesh& mesh, std::uint32_t vertex) {
    const auto copyIn = [&](auto&... attributes) {
        ((attributes.empty() ? void() : attributes.push_back(attributes[vertex])), ...);
    };
    copyIn(mesh.positions, mesh.normals, mesh.tangents, mesh.uvs, mesh.secondUvs, mesh.colors);
    return std::uint32_t(mesh.positions.size() - 1);
}

}  // namespace

void dropVertexColors(Mesh& mesh, const std::vector<bool>& ofSlots) {
    if (std::ranges::count(ofSlots, true) == 0) return;
    if (std::ranges::count(ofSlots, false) == 0) {
        mesh.colors = std::vector<vec4>();
        return;
    }
    std::vector<bool> keepsColor(mesh.positions.size());
    for (std::size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
        if (ofSlots[mesh.slots[triangle]]) continue;
        for (int corner = 0; corner < 3; ++corner) keepsColor[mesh.triangles[triangle][corner]] = true;
    }
    std::unordered_map<std::uint32_t, std::uint32_t> copies;
    for (std::size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
        if (!ofSlots[mesh.slots[triangle]]) continue;
        for (int corner = 0; corner < 3; ++corner) {
            std::uint32_t& vertex = mesh.triangles[triangle][corner];
            if (keepsColor[vertex]) {
                const auto [copy, isNew] = copies.try_emplace(vertex);
                if (isNew) copy->second = addCopyOfVertex(mesh, vertex);
                vertex = copy->second;
            }
            mesh.colors[vertex] = vec4(1);
        }
    }
}

}  // namespace raywalk::obj
