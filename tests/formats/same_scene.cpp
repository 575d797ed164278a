#include "formats/same_scene.h"

#include <algorithm>
#include <tuple>

#include "formats/parsing.h"
#include "scene/graph/tree.h"

namespace raywalk::test {
namespace {

auto meshContent(const Mesh& mesh) {
    return std::tie(mesh.positions, mesh.normals, mesh.tangents, mesh.uvs, mesh.secondUvs, mesh.colors, mesh.triangles,
                    mesh.slots, mesh.slot, mesh.singleSided);
}

void shareIfEqual(const std::shared_ptr<const TextureImage>& first, std::shared_ptr<const TextureImage>& second) {
    if (first && second && first->ldr == second->ldr && first->hdr == second->hdr) second = first;
}

void shareIfEqual(const ModelUse* first, ModelUse* second) {
    const auto equal = [](const Submesh& a, const Submesh& b) {
        return a.modelFromMesh == b.modelFromMesh && meshContent(*a.mesh) == meshContent(*b.mesh);
    };
    if (first && second && std::ranges::equal(first->model->submeshes, second->model->submeshes, equal))
        second->model = first->model;
}

}  // namespace

bool haveSameContent(Scene first, Scene second) {
    first = withChannelsByPlace(first);
    second = withChannelsByPlace(second);
    first.nodes = flattened(first.nodes);
    second.nodes = flattened(second.nodes);
    if (first.materials.size() != second.materials.size() || first.nodes.size() != second.nodes.size()) return false;
    shareIfEqual(first.sky.image, second.sky.image);
    for (std::size_t index = 0; index < first.materials.size(); ++index) {
        const auto& maps = first.materials[index].maps;
        auto& others = second.materials.edit(index).maps;
        for (std::size_t map = 0; map < std::min(maps.size(), others.size()); ++map)
            shareIfEqual(maps[map].image, others[map].image);
    }
    for (std::size_t index = 0; index < first.nodes.size(); ++index) {
        shareIfEqual(std::get_if<ModelUse>(&first.nodes[index].shape),
                     std::get_if<ModelUse>(&second.nodes.edit(index).shape));
    }
    return first == second;
}

}  // namespace raywalk::test
