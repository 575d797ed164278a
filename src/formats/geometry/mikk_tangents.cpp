#include "formats/geometry/mikk_tangents.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <tuple>
#include <unordered_map>

#include "core/hash.h"
#include "core/parallel.h"
#include "formats/geometry/derived_model.h"
#include "scene/animation/rig.h"

namespace raywalk {
namespace mikk {
namespace {

using glm::dvec2;
using glm::dvec3;

constexpr std::uint32_t kNoGroup = ~0u;

dvec3 unitOrZero(dvec3 vector) {
    const double length = glm::length(vector);
    return length > 0 ? vector / length : dvec3(0);
}

dvec3 unitAcross(dvec3 normal, dvec3 vector) {
    return unitOrZero(vector - glm::dot(vector, normal) * normal);
}

// For each vertex, one that stands for all with its position, normal and uv. So the result does not depend on how a
// file indexes them.
std::vector<std::uint32_t> weldedVertices(const Mesh& mesh, std::span<const vec2> uvs) {
    const auto keyOf = [&](std::uint32_t vertex) {
        const vec3 position = mesh.positions[vertex];
        const vec3 normal = mesh.normals.empty() ? vec3(0) : mesh.normals[vertex];
        return std::tuple(position.x, position.y, position.z, uvs[vertex].x, uvs[vertex].y, normal.x, normal.y,
                          normal.z);
    };
    std::vector<std::uint32_t> order(mesh.positions.size());
    std::iota(order.begin(), order.end(), 0u);
    std::ranges::sort(order, {}, keyOf);
    std::vector<std::uint32_t> welded(order.size());
    for (std::size_t i = 0; i < order.size(); ++i) {
        welded[order[i]] = i > 0 && keyOf(order[i]) == keyOf(order[i - 1]) ? welded[order[i - 1]] : order[i];
    }
    return welded;
}

// A triangle, seen from one of its vertices.
struct Wedge {
    std::uint32_t corner = 0;  // Three times the triangle's number, plus 0, 1 or 2.
    std::uint32_t next = 0;    // The other two vertices, welded.
    std::uint32_t previous = 0;
    bool isCollapsed = false;
    double handedness = 0;  // 0 where the uvs have no area.
    dvec3 normal{0};
    dvec3 tangent{0};  // As long as the wedge's angle.
};

// Corners share a tangent if they have one vertex, and are joined by edges across which the map is not mirrored.
class CornerGroups {
public:
    CornerGroups(const Mesh& mesh, std::span<const vec2> uvs)
        : groupOf(3 * mesh.triangles.size(), kNoGroup),
          tangentOf(groupOf.size()),
          mesh_(mesh),
          uvs_(uvs),
          welded_(weldedVertices(mesh, uvs)) {
        std::vector<std::uint32_t> starts(welded_.size() + 1);
        for (std::uint32_t corner = 0; corner < groupOf.size(); ++corner) ++starts[vertexAt(corner, 0)];
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        std::vector<std::uint32_t> corners(groupOf.size());
        for (auto corner = std::uint32_t(corners.size()); corner-- > 0;)
            corners[--starts[vertexAt(corner, 0)]] = corner;

        parallelRanges(welded_.size(), 1 << 12, [&](std::size_t begin, std::size_t end) {
            Fan fan;
            for (std::size_t vertex = begin; vertex < end; ++vertex) {
                fan.wedges.clear();
                for (std::uint32_t i = starts[vertex]; i < starts[vertex + 1]; ++i)
                    fan.wedges.push_back(wedgeAt(corners[i]));
                groupAround(fan);
            }
        });
    }

    std::vector<std::uint32_t> groupOf;  // Each corner's, named by one of its corners.
    std::vector<vec4> tangentOf;         // Each group's.

private:
    // The wedges around one vertex.
    struct Fan {
        std::vector<Wedge> wedges;
        std::vector<const Wedge*> byNext, byPrevious, pending;
    };

    [[nodiscard]] std::uint32_t vertexAt(std::uint32_t corner, std::uint32_t steps) const {
        return welded_[mesh_.triangles[corner / 3][int((corner + steps) % 3)]];
    }

    [[nodiscard]] Wedge wedgeAt(std::uint32_t corner) const {
        const std::uint32_t vertex = vertexAt(corner, 0);
        Wedge wedge{corner, vertexAt(corner, 1), vertexAt(corner, 2)};
        const dvec3 edgeB = dvec3(mesh_.positions[wedge.next]) - dvec3(mesh_.positions[vertex]);
        const dvec3 edgeC = dvec3(mesh_.positions[wedge.previous]) - dvec3(mesh_.positions[vertex]);
        const dvec2 stepB = dvec2(uvs_[wedge.next]) - dvec2(uvs_[vertex]);
        const dvec2 stepC = dvec2(uvs_[wedge.previous]) - dvec2(uvs_[vertex]);
        const bool isFlat = mesh_.normals.empty() || mesh_.normals[vertex] == vec3(0);
        wedge.normal = unitOrZero(isFlat ? glm::cross(edgeB, edgeC) : dvec3(mesh_.normals[vertex]));
        wedge.isCollapsed = edgeB == dvec3(0) || edgeC == dvec3(0) || edgeB == edgeC;
        if (wedge.isCollapsed) return wedge;

        // v runs down the image, and the bitangent up it.
        wedge.handedness = glm::sign(stepB.y * stepC.x - stepB.x * stepC.y);
        const double cosine = glm::dot(unitAcross(wedge.normal, edgeB), unitAcross(wedge.normal, edgeC));
        wedge.tangent = std::acos(std::clamp(cosine, -1.0, 1.0)) *
                        unitAcross(wedge.normal, wedge.handedness * (edgeC * stepB.y - edgeB * stepC.y));
        return wedge;
    }

    void groupAround(Fan& fan) {
        if (fan.wedges.empty()) return;
        fan.byNext.clear();
        for (const Wedge& wedge : fan.wedges) fan.byNext.push_back(&wedge);
        fan.byPrevious = fan.byNext;
        std::ranges::sort(fan.byNext, {}, [](const Wedge* wedge) { return std::pair(wedge->next, wedge->corner); });
        std::ranges::sort(fan.byPrevious, {},
                          [](const Wedge* wedge) { return std::pair(wedge->previous, wedge->corner); });

        const Wedge* lender = nullptr;
        for (const Wedge& seed : fan.wedges) {
            if (groupOf[seed.corner] != kNoGroup || seed.handedness == 0) continue;
            grow(fan, seed);
            if (lender == nullptr) lender = &seed;
        }
        for (const Wedge& left : fan.wedges) {
            if (groupOf[left.corner] != kNoGroup) continue;
            const bool borrows = lender != nullptr && (left.isCollapsed || haveOneNormal(left, *lender));
            groupOf[left.corner] = borrows ? lender->corner : left.corner;
            if (borrows) continue;
            tangentOf[left.corner] = finished(dvec3(0), left);
            if (lender == nullptr && !left.isCollapsed) lender = &left;
        }
    }

    void grow(Fan& fan, const Wedge& seed) {
        dvec3 sum(0);
        groupOf[seed.corner] = seed.corner;
        for (fan.pending = {&seed}; !fan.pending.empty();) {
            const Wedge& wedge = *fan.pending.back();
            fan.pending.pop_back();
            sum += wedge.tangent;
            join(fan, seed, std::ranges::equal_range(fan.byPrevious, wedge.next, {}, &Wedge::previous));
            join(fan, seed, std::ranges::equal_range(fan.byNext, wedge.previous, {}, &Wedge::next));
        }
        tangentOf[seed.corner] = finished(sum, seed);
    }

    void join(Fan& fan, const Wedge& seed, std::span<const Wedge* const> neighbours) {
        // An edge has one, unless faces are written twice. Searching a huge number would be quadratic.
        constexpr std::size_t kMaxNeighbours = 8;
        for (const Wedge* wedge : neighbours.first(std::min(neighbours.size(), kMaxNeighbours))) {
            const bool fits =
                !wedge->isCollapsed && wedge->handedness != -seed.handedness && haveOneNormal(*wedge, seed);
            if (!fits || groupOf[wedge->corner] != kNoGroup) continue;
            groupOf[wedge->corner] = seed.corner;
            fan.pending.push_back(wedge);
        }
    }

    // Only flat triangles can differ.
    [[nodiscard]] static bool haveOneNormal(const Wedge& one, const Wedge& other) {
        return glm::dot(one.normal, other.normal) > 1 - 1e-8;
    }

    // Where the uvs give no direction, any along the surface will do.
    [[nodiscard]] static vec4 finished(dvec3 sum, const Wedge& seed) {
        if (glm::length(sum) < 1e-12) sum = std::abs(seed.normal.x) < 0.9 ? dvec3(1, 0, 0) : dvec3(0, 1, 0);
        return {vec3(unitAcross(seed.normal, sum)), seed.handedness < 0 ? -1 : 1};
    }

    const Mesh& mesh_;
    std::span<const vec2> uvs_;
    std::vector<std::uint32_t> welded_;
};

// Of the map that matters most; nothing if the material needs no tangents.
std::optional<int> uvSetOf(const Material& material) {
    for (const MapRole role : {MapRole::Normal, MapRole::Bump, MapRole::Anisotropy, MapRole::ClearcoatNormal}) {
        const auto map = std::ranges::find(material.maps, role, &TextureMap::role);
        if (map != material.maps.end()) return map->uvSet;
    }
    return material.pbr.anisotropy != 0 ? std::optional(0) : std::nullopt;
}

bool lacksTangents(const Mesh& mesh) {
    return mesh.tangents.empty() && !mesh.triangles.empty() && !(mesh.uvs.empty() && mesh.secondUvs.empty());
}

}  // namespace
}  // namespace mikk

std::vector<std::uint32_t> generateTangents(Mesh& mesh, int uvSet) {
    const std::vector<vec2>& uvs = uvSet == 1 && !mesh.secondUvs.empty() ? mesh.secondUvs : mesh.uvs;
    if (uvs.empty()) return {};
    const mikk::CornerGroups groups(mesh, uvs);

    const auto ownCount = std::ptrdiff_t(mesh.positions.size());
    std::vector<std::uint32_t> sources(mesh.positions.size());
    std::iota(sources.begin(), sources.end(), 0u);
    std::vector<vec4> tangents(sources.size(), vec4(0));
    std::unordered_map<std::uint64_t, std::uint32_t> copies;  // By vertex and group.
    for (std::size_t corner = 0; corner < groups.groupOf.size(); ++corner) {
        std::uint32_t& vertex = mesh.triangles[corner / 3][int(corner % 3)];
        const std::uint32_t group = groups.groupOf[corner];
        if (tangents[vertex].w == 0) tangents[vertex] = groups.tangentOf[group];
        if (tangents[vertex] == groups.tangentOf[group]) continue;
        const auto [copy, isNew] = copies.try_emplace(std::uint64_t(vertex) << 32 | group, sources.size());
        if (isNew) {
            sources.push_back(vertex);
            tangents.push_back(groups.tangentOf[group]);
        }
        vertex = copy->second;
    }
    std::ranges::replace(tangents, vec4(0), vec4(1, 0, 0, 1));  // Of unused vertices.

    if (!copies.empty()) {
        Mesh split = selectVertices(mesh, sources);
        split.triangles = std::move(mesh.triangles);
        split.slots = std::move(mesh.slots);
        mesh = std::move(split);
    }
    mesh.tangents = std::move(tangents);
    return {sources.begin() + ownCount, sources.end()};
}

std::vector<std::uint32_t> addMissingTangents(Mesh& mesh, const Material& material) {
    const std::optional<int> uvSet = mikk::uvSetOf(material);
    return uvSet && mikk::lacksTangents(mesh) ? generateTangents(mesh, *uvSet) : std::vector<std::uint32_t>();
}

std::shared_ptr<const Model> withTangents(std::shared_ptr<const Model> model, const Collection<Material>& materials,
                                          AssetCache* assets) {
    std::vector<int> uvSets;  // For each slot, or -1.
    for (const Material& material : materials) uvSets.push_back(mikk::uvSetOf(material).value_or(-1));
    const auto uvSetFor = [&](const Mesh& mesh) {
        if (!mikk::lacksTangents(mesh)) return -1;
        if (mesh.slots.empty()) return uvSets.at(mesh.slot);
        const auto needy = std::ranges::find_if(mesh.slots, [&](std::uint32_t slot) { return uvSets.at(slot) >= 0; });
        return needy == mesh.slots.end() ? -1 : uvSets[*needy];
    };
    if (std::ranges::all_of(model->submeshes, [&](const Submesh& submesh) { return uvSetFor(*submesh.mesh) < 0; }))
        return model;

    return derivedModel(std::move(model), hashValues(uvSets.data(), uvSets.size(), 0), assets, [&](Model& derived) {
        std::unordered_map<std::shared_ptr<const Mesh>, RigSubmesh> replacements;
        const auto replace = [&](auto& submesh) {
            const auto [entry, isNew] =
                replacements.try_emplace(submesh.mesh, RigSubmesh{submesh.mesh, submesh.deformation});
            RigSubmesh& replacement = entry->second;
            if (const int uvSet = isNew ? uvSetFor(*submesh.mesh) : -1; uvSet >= 0) {
                Mesh mesh = *submesh.mesh;
                const std::vector<std::uint32_t> copies = generateTangents(mesh, uvSet);
                replacement.mesh = std::make_shared<const Mesh>(std::move(mesh));
                if (submesh.deformation) {
                    const auto longer = std::make_shared<Deformation>(*submesh.deformation);
                    longer->appendCopies(copies);
                    replacement.deformation = longer;
                }
            }
            submesh.mesh = replacement.mesh;
            submesh.deformation = replacement.deformation;
        };
        for (Submesh& submesh : derived.submeshes) replace(submesh);
        if (!derived.rig) return;
        Rig rig = *derived.rig;
        for (RigSubmesh& submesh : rig.submeshes) replace(submesh);
        addRig(derived, std::move(rig));
    });
}

}  // namespace raywalk
