#include "formats/geometry/back_to_back.h"

#include <algorithm>
#include <bit>

#include "formats/geometry/derived_model.h"

namespace raywalk {
namespace {

using TriangleList = std::vector<std::uint32_t>;

// The two sides of a polygon may be cut into different triangles. So a triangle counts as backed if each of its corners
// is also a corner of a triangle that faces the opposite way, in another paint. A table of bits, set by the hashes of
// corners and their facings, first rules out nearly all triangles at four bytes each.
class BackedTriangles {
public:
    // The meshes share one space.
    BackedTriangles(std::span<const Mesh* const> meshes, const std::vector<bool>& isGlass)
        : meshes_(meshes), isGlass_(isGlass) {}

    // For each mesh, its triangles that lie back to back with another.
    std::vector<TriangleList> find() {
        std::size_t count = 0;
        for (const Mesh* mesh : meshes_) count += mesh->triangles.size();
        std::vector<bool> seen(std::bit_ceil(32 * count));
        const auto bit = [&](std::uint64_t key) { return seen[key & (seen.size() - 1)]; };
        forEachTriangle([&](const Face& face) {
            for (int corner = 0; corner < 3; ++corner) bit(keyOf(face, corner, 1)) = true;
        });
        std::vector<Face> candidates;
        std::vector<std::pair<std::uint64_t, std::uint64_t>> paints;
        forEachTriangle([&](const Face& face) {
            if (!bit(keyOf(face, 0, -1)) || !bit(keyOf(face, 1, -1)) || !bit(keyOf(face, 2, -1))) return;
            candidates.push_back(face);
            for (int corner = 0; corner < 3; ++corner)
                paints.emplace_back(keyOf(face, corner, 1), paintOf(face, corner));
        });
        std::ranges::sort(paints);

        std::vector<TriangleList> backed(meshes_.size());
        for (const Face& face : candidates) {
            int met = 0, differing = 0;
            for (int corner = 0; corner < 3; ++corner) {
                const auto others = std::ranges::equal_range(paints, keyOf(face, corner, -1), {},
                                                             [](const auto& entry) { return entry.first; });
                if (others.empty()) break;
                const std::uint64_t own = paintOf(face, corner);
                ++met;
                differing += int(others.front().second != own || others.back().second != own);
            }
            if (met == 3 && differing > 0 && !meshes_[face.mesh]->singleSided)
                backed[face.mesh].push_back(face.triangle);
        }
        return backed;
    }

private:
    struct Face {
        std::uint32_t mesh = 0, triangle = 0, slot = 0;
        glm::ivec3 facing{0};  // The normal, rounded to about a degree.
    };

    template <typename Visit>
    void forEachTriangle(const Visit& visit) const {
        for (std::uint32_t index = 0; index < meshes_.size(); ++index) {
            const Mesh& mesh = *meshes_[index];
            for (std::uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
                const uvec3 corners = mesh.triangles[triangle];
                const glm::dvec3 first = mesh.positions[corners.x];
                const glm::dvec3 normal = glm::cross(glm::dvec3(mesh.positions[corners.y]) - first,
                                                     glm::dvec3(mesh.positions[corners.z]) - first);
                const double length = glm::length(normal);
                const std::uint32_t slot = mesh.slots.empty() ? mesh.slot : mesh.slots[triangle];
                if (length > 0 && !isGlass_[slot])
                    visit(Face{index, triangle, slot, glm::round(normal * (61 / length))});
            }
        }
    }

    [[nodiscard]] std::uint64_t keyOf(const Face& face, int corner, int side) const {
        const Mesh& mesh = *meshes_[face.mesh];
        // Adding 0 turns -0 into 0.
        const std::array<vec3, 2> key{mesh.positions[mesh.triangles[face.triangle][corner]] + 0.0f,
                                      vec3(side * face.facing)};
        return hashValues(key.data(), key.size(), 0);
    }

    [[nodiscard]] std::uint64_t paintOf(const Face& face, int corner) const {
        const Mesh& mesh = *meshes_[face.mesh];
        return mesh.colors.empty() ? face.slot
                                   : hashValues(&mesh.colors[mesh.triangles[face.triangle][corner]], 1, face.slot);
    }

    std::span<const Mesh* const> meshes_;
    const std::vector<bool>& isGlass_;
};

// Whether two of their faces could differ in paint. Colours on shared vertices are the same on both sides.
bool mayDifferInPaint(std::span<const Mesh* const> meshes) {
    return std::ranges::any_of(meshes, [](const Mesh* mesh) { return !mesh->singleSided; }) &&
           std::ranges::any_of(meshes, [&](const Mesh* mesh) {
               return !mesh->slots.empty() || mesh->slot != meshes[0]->slot ||
                      (!mesh->triangles.empty() && mesh->colors.size() >= 2 * mesh->triangles.size());
           });
}

// Among the submeshes of each node.
std::map<const Mesh*, TriangleList> backedTrianglesOf(const Model& model, const std::vector<bool>& isGlass) {
    std::map<const Mesh*, TriangleList> all;
    for (auto submesh = model.submeshes.begin(); submesh != model.submeshes.end();) {
        std::vector<const Mesh*> meshes;
        for (const Submesh& first = *submesh; submesh != model.submeshes.end() && submesh->node == first.node &&
                                              submesh->modelFromMesh == first.modelFromMesh;
             ++submesh)
            meshes.push_back(submesh->mesh.get());
        if (all.contains(meshes[0]) || !mayDifferInPaint(meshes)) continue;
        std::vector<TriangleList> backed = BackedTriangles(meshes, isGlass).find();
        for (std::size_t index = 0; index < meshes.size(); ++index)
            all.emplace(meshes[index], std::move(backed[index]));
    }
    std::erase_if(all, [](const auto& entry) { return entry.second.empty(); });
    return all;
}

struct SidePiece {
    TriangleList triangles;  // Of the whole mesh, in order.
    std::shared_ptr<const Mesh> mesh;
};

// The backed triangles; and before them the others, if there are any.
std::vector<SidePiece> sidePiecesOf(const Submesh& submesh, const TriangleList& backed) {
    TriangleList others;
    for (std::uint32_t triangle = 0; triangle < submesh.mesh->triangles.size(); ++triangle) {
        if (!std::ranges::binary_search(backed, triangle)) others.push_back(triangle);
    }
    SubmeshCutter cutter(submesh);
    std::vector<SidePiece> pieces;
    if (!others.empty()) pieces.push_back({others, cutter.cut(others).mesh});
    Mesh oneSided = others.empty() ? *submesh.mesh : *cutter.cut(backed).mesh;
    oneSided.singleSided = true;
    pieces.push_back({backed, std::make_shared<const Mesh>(std::move(oneSided))});
    return pieces;
}

// New submeshes come last, so that the others keep their numbers.
void separateBacked(Model& model, const std::map<const Mesh*, TriangleList>& backed) {
    std::map<const Mesh*, std::vector<SidePiece>> pieces;
    std::vector<Submesh> submeshes = model.submeshes;
    std::vector<TriangleRange> ranges;
    for (std::uint32_t index = 0; index < model.submeshes.size(); ++index) {
        const Submesh& whole = model.submeshes[index];
        const auto ownRanges = std::ranges::equal_range(model.ranges, index, {}, &TriangleRange::submesh);
        const auto found = backed.find(whole.mesh.get());
        if (found == backed.end()) {
            ranges.insert(ranges.end(), ownRanges.begin(), ownRanges.end());
            continue;
        }
        std::vector<SidePiece>& own = pieces[found->first];
        if (own.empty()) own = sidePiecesOf(whole, found->second);
        for (const SidePiece& piece : own) {
            const auto place = &piece == own.data() ? index : std::uint32_t(submeshes.size());
            if (place != index) submeshes.push_back(whole);
            submeshes[place].mesh = piece.mesh;
            const auto rank = [&](std::uint32_t triangle) {
                return std::uint32_t(std::ranges::lower_bound(piece.triangles, triangle) - piece.triangles.begin());
            };
            for (const TriangleRange& range : ownRanges) {
                const std::uint32_t first = rank(range.first), end = rank(range.first + range.count);
                if (end > first) ranges.push_back({place, first, end - first, range.node});
            }
        }
    }
    std::ranges::stable_sort(ranges, {}, &TriangleRange::submesh);
    const std::shared_ptr<const Model> made = makeModel(std::move(submeshes), {}, model.nodes, std::move(ranges));
    model.submeshes = made->submeshes;
    model.ranges = made->ranges;
    model.rangeBounds = made->rangeBounds;
}

}  // namespace

void separateBackToBackFaces(Scene& scene, AssetCache* assets) {
    const auto& use = std::get<ModelUse>(scene.nodes[0].shape);
    if (use.model->rig) return;
    std::vector<bool> isGlass(use.model->slotCount);
    for (std::size_t slot = 0; slot < std::min(isGlass.size(), use.materials.size()); ++slot)
        isGlass[slot] = scene.materials[use.materials[slot]].enclosesMedium();
    const std::map<const Mesh*, TriangleList> backed = backedTrianglesOf(*use.model, isGlass);
    if (backed.empty()) return;
    std::shared_ptr<const Model> separated = derivedModel(use.model, std::hash<std::vector<bool>>()(isGlass), assets,
                                                          [&](Model& model) { separateBacked(model, backed); });
    std::get<ModelUse>(scene.nodes.edit(0).shape).model = std::move(separated);
}

}  // namespace raywalk
