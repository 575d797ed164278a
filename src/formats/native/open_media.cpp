#include "formats/native/open_media.h"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "formats/text/text_reader.h"
#include "scene/geometry/measures.h"
#include "scene/graph/tree.h"

namespace raywalk::native {

std::vector<std::string> openMediaWarnings(const Scene& scene) {
    const auto isMedium = [](const Material& material) { return material.kind == MaterialKind::Medium; };
    std::vector<std::string> warnings;
    if (std::ranges::none_of(scene.materials, isMedium)) return warnings;
    std::set<std::pair<const Model*, std::vector<std::uint32_t>>> judged;
    forEachObject(scene.nodes, [&](std::size_t index, const Node& object, const Transform&) {
        const char* open = nullptr;
        if (const auto* use = std::get_if<ModelUse>(&object.shape)) {
            const auto materials = use->materials.empty() ? std::vector{object.material} : use->materials;
            if (!judged.emplace(use->model.get(), materials).second) return;
            std::vector<Submesh> boundary;
            for (const Submesh& submesh : use->model->submeshes) {
                const std::uint32_t material = materials[use->materials.empty() ? 0 : submesh.mesh->slot];
                if (isMedium(scene.materials[material])) boundary.push_back(submesh);
            }
            if (!boundary.empty() && !openEdges(*modelOfSubmeshes(std::move(boundary)), 1).empty()) open = "mesh";
        } else if (isMedium(scene.materials[object.material])) {
            const auto* cone = std::get_if<Cone>(&object.shape);
            const bool flat = std::holds_alternative<Quad>(object.shape) || std::holds_alternative<Disc>(object.shape);
            if (flat || (cone != nullptr && !cone->capped)) open = "shape";
        }
        if (open == nullptr) return;
        warnings.push_back(
            fmt::format("object {} is an open {}, but a medium needs a closed boundary; it will leak out",
                        object.name.empty() ? std::to_string(index) : quote(object.name), open));
    });
    return warnings;
}

}  // namespace raywalk::native
