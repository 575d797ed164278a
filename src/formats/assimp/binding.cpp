#include "formats/assimp/binding.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "core/hash.h"
#include "core/limits.h"
#include "formats/assimp/conversions.h"
#include "formats/assimp/meshes.h"

namespace raywalk::assimp {
namespace {

void requireAtMost(std::size_t count, std::size_t limit, std::string_view what) {
    if (count > limit) throw InputError(fmt::format("has too many {}; the limit is {}", what, limit));
}

// A last joint holds the vertices that no bone does, where the rest pose has them.
Skin skinOf(const aiMesh& source, const NodeTree& tree, std::uint32_t node, Format format, glm::dvec3 meshOffset) {
    requireAtMost(source.mNumBones + 1, limits::kJoints, "joints in a skin");
    Skin skin;
    for (const aiBone* bone : std::span(source.mBones, source.mNumBones)) {
        const auto joint = tree.byName.find(fromAssimp(bone->mName));
        const bool isKnown = joint != tree.byName.end();
        skin.joints.push_back(isKnown ? joint->second : 0);
        skin.inverseBinds.emplace_back((isKnown ? fromAssimp(bone->mOffsetMatrix) : glm::dmat4(1)) *
                                       translation(meshOffset));
    }
    skin.joints.push_back(format == Format::Collada ? skin.joints.front() : node);
    skin.inverseBinds.push_back(format == Format::Collada ? skin.inverseBinds.front() : mat4(1));
    return skin;
}

std::vector<std::vector<Influence>> influencesOf(const aiMesh& source) {
    std::vector<std::vector<Influence>> influences(source.mNumVertices);
    for (std::uint32_t bone = 0; bone < source.mNumBones; ++bone) {
        for (const aiVertexWeight& each : std::span(source.mBones[bone]->mWeights, source.mBones[bone]->mNumWeights)) {
            if (each.mVertexId < influences.size() && each.mWeight > 0 && each.mWeight < limits::kCoordinate)
                influences[each.mVertexId].push_back({bone, each.mWeight});
        }
    }
    for (std::vector<Influence>& own : influences) {
        if (own.empty() && source.HasBones()) own.push_back({source.mNumBones, 1});
        float total = 0;
        for (const Influence& each : own) total += each.weight;
        for (Influence& each : own) each.weight /= total;
    }
    return influences;
}

// Hands each vertex's share to a blend of its joints.
void addJointBlends(std::vector<std::vector<Influence>>& influences, std::span<const float> shares, Skin& skin) {
    std::map<std::uint64_t, std::uint32_t> known;
    for (std::size_t vertex = 0; vertex < shares.size(); ++vertex) {
        std::vector<Influence>& own = influences[vertex];
        if (own.size() < 2 || !(shares[vertex] > 0)) continue;
        const auto [blend, isNew] =
            known.try_emplace(hashValues(own.data(), own.size(), 0), skin.joints.size() + skin.blends.size());
        if (isNew) skin.blends.push_back({own});
        if (shares[vertex] >= 1) own.clear();
        for (Influence& each : own) each.weight *= 1 - shares[vertex];
        own.push_back({blend->second, std::min(shares[vertex], 1.0f)});
    }
}

}  // namespace

std::vector<MorphTarget> morphTargetsOf(const aiMesh& source) {
    requireAtMost(source.mNumAnimMeshes, limits::kMorphTargets, "morph targets in a mesh");
    const auto shifts = [&](const aiVector3D* shape, const aiVector3D* base) {
        std::vector<vec3> values(source.mNumVertices);
        for (std::size_t vertex = 0; shape != nullptr && vertex < values.size(); ++vertex) {
            const bool isRelative = source.mMethod == aiMorphingMethod_MORPH_RELATIVE;
            const vec3 shift = fromAssimp(shape[vertex]) - (isRelative ? vec3(0) : fromAssimp(base[vertex]));
            if (glm::length(shift) < limits::kCoordinate) values[vertex] = shift;
        }
        return values;
    };
    std::vector<MorphTarget> targets;
    for (const aiAnimMesh* shape : std::span(source.mAnimMeshes, source.mNumAnimMeshes)) {
        const bool fits = shape->mNumVertices == source.mNumVertices;
        targets.push_back({shifts(fits ? shape->mVertices : nullptr, source.mVertices)});
        if (fits && shape->HasNormals() && source.HasNormals())
            targets.back().normals = shifts(shape->mNormals, source.mNormals);
    }
    return targets;
}

void morph(Mesh& mesh, const MeshShapes& shapes) {
    for (std::size_t index = 0; index < shapes.targets.size(); ++index) {
        const MorphTarget& target = shapes.targets[index];
        const float weight = shapes.weights[index];
        for (std::size_t vertex = 0; weight != 0 && vertex < mesh.positions.size(); ++vertex) {
            mesh.positions[vertex] += weight * target.positions[vertex];
            if (!target.normals.empty()) mesh.normals[vertex] += weight * target.normals[vertex];
        }
    }
}

BoundMesh bindMesh(Mesh mesh, const aiMesh& source, const MeshShapes& shapes, const NodeTree& tree, std::uint32_t node,
                   Format format, glm::dvec3 meshOffset) {
    std::vector<std::vector<Influence>> influences = influencesOf(source);
    BoundMesh bound{std::move(mesh),
                    {shapes.targets},
                    source.HasBones() ? skinOf(source, tree, node, format, meshOffset) : Skin(),
                    shapes.weights};
    addJointBlends(influences, shapes.dualQuaternionShares, bound.skin);
    Deformation& deformation = bound.deformation;
    std::vector<std::uint64_t> keys;
    for (const std::vector<Influence>& own : influences) {
        deformation.influencesPerVertex = std::max(deformation.influencesPerVertex, std::uint32_t(own.size()));
        std::uint64_t key = hashValues(own.data(), own.size(), 0);
        for (const MorphTarget& target : deformation.targets) key = hashValues(&target.positions[keys.size()], 1, key);
        keys.push_back(key);
    }
    requireAtMost(deformation.influencesPerVertex, limits::kInfluences, "joints on a vertex");

    const std::vector<std::uint32_t> sources = weld(bound.mesh, keys);
    deformation.influences.resize(sources.size() * deformation.influencesPerVertex);
    for (std::size_t vertex = 0; vertex < sources.size(); ++vertex)
        std::ranges::copy(influences[sources[vertex]],
                          deformation.influences.data() + vertex * deformation.influencesPerVertex);
    for (MorphTarget& target : deformation.targets) {
        for (std::vector<vec3>* list : {&target.positions, &target.normals}) {
            std::vector<vec3> welded(list->empty() ? 0 : sources.size());
            for (std::size_t vertex = 0; vertex < welded.size(); ++vertex) welded[vertex] = (*list)[sources[vertex]];
            *list = std::move(welded);
        }
    }
    return bound;
}

}  // namespace raywalk::assimp
