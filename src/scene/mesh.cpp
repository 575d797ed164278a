#include "scene/mesh.h"

#include <algorithm>
#include <unordered_map>

namespace raywalk {

std::shared_ptr<const Model> makeModel(std::vector<ModelPart> parts, std::filesystem::path file) {
    Model model{.file = std::move(file), .parts = std::move(parts)};
    std::unordered_map<const Mesh*, Aabb> meshBounds;
    for (const ModelPart& part : model.parts) {
        const Mesh& mesh = *part.mesh;
        const auto [entry, isNew] = meshBounds.try_emplace(&mesh);
        if (isNew) {
            for (const uvec3& triangle : mesh.triangles) {
                for (int corner = 0; corner < 3; ++corner) entry->second.add(mesh.positions[triangle[corner]]);
            }
            const std::uint32_t lastSlot = mesh.slots.empty() ? mesh.slot : std::ranges::max(mesh.slots);
            model.slotCount = std::max(model.slotCount, lastSlot + 1);
        }
        model.bounds.add(transformBounds(part.modelFromPart, entry->second));
    }
    return std::make_shared<const Model>(std::move(model));
}

std::shared_ptr<const Model> makeModel(Mesh mesh, std::filesystem::path file) {
    return makeModel({ModelPart{std::make_shared<const Mesh>(std::move(mesh))}}, std::move(file));
}

}  // namespace raywalk
