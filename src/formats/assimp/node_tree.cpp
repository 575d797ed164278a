#include "formats/assimp/node_tree.h"

#include <fmt/format.h>
#include <algorithm>

#include "core/limits.h"
#include "formats/assimp/collada_morphs.h"
#include "formats/assimp/conversions.h"
#include "formats/text/text_reader.h"

namespace raywalk::assimp {
namespace {

const glm::dmat4 kUprightFromZUp(glm::dmat3(1, 0, 0, 0, 0, -1, 0, 1, 0));

// Some versions of assimp apply an FBX file's axes and unit, and some do not. The file's own root has no transform.
glm::dmat4 fbxRoot(const aiScene& scene) {
    glm::dmat3 axes(0);
    int row = 0;
    for (const std::string key : {"CoordAxis", "UpAxis", "FrontAxis"}) {
        const int axis = std::clamp(metadataOr(scene, key.c_str(), row), 0, 2);
        axes[axis][row++] = metadataOr(scene, (key + "Sign").c_str(), 1) < 0 ? -1 : 1;
    }
    if (glm::determinant(axes) == 0) axes = glm::dmat3(1);
    const double centimetres = metadataOr(scene, "UnitScaleFactor", double(metadataOr(scene, "UnitScaleFactor", 1.0f)));
    return {axes * (centimetres > 0 ? centimetres / 100 : 0.01)};
}

// A unit such as 0.001, or a quarter turn, is inexact in floats, and would shift a place on the map by metres.
glm::dmat4 tidied(glm::dmat4 matrix) {
    for (int column = 0; column < 3; ++column) {
        const double length = glm::length(matrix[column]);
        for (int row = 0; row < 3; ++row) {
            double& value = matrix[column][row];
            value = std::abs(value) < 1e-6 * length ? 0 : parseNumber(fmt::format("{:.7g}", value)).value_or(value);
        }
    }
    return matrix;
}

glm::dmat4 rootTransform(const aiScene& scene, Format format, const Prepared& prepared) {
    if (format == Format::Fbx) return fbxRoot(scene);
    glm::dmat4 own = tidied(fromAssimp(scene.mRootNode->mTransformation));
    // assimp takes IFC's feet and inches for metres.
    if (const double factor = prepared.metresPerUnit / glm::length(own[0]); factor > 0 && std::abs(factor - 1) > 1e-5)
        own = tidied(glm::dmat4(glm::dmat3(factor)) * own);
    const double unit = tidied(glm::dmat4(glm::length(own[0])))[0][0];
    return translation(glm::dmat3(kUprightFromZUp) * prepared.siteOffset * unit) * own;
}

}  // namespace

NodeTree importNodes(const aiScene& scene, Format format, const Prepared& prepared) {
    struct Pending {
        const aiNode* source;
        std::uint32_t parent;
        glm::dmat4 parentFromNode;
    };
    NodeTree tree;
    std::vector<Pending> pending{{scene.mRootNode, kNoNode, rootTransform(scene, format, prepared)}};
    while (!pending.empty()) {
        const auto [source, parent, local] = pending.back();
        pending.pop_back();
        if (tree.nodes.size() == limits::kNodes)
            throw InputError(fmt::format("has too many nodes; the limit is {}", limits::kNodes));
        const std::string name = fromAssimp(source->mName);
        const auto better = prepared.nodeNames.find(name);
        const auto node = std::uint32_t(tree.nodes.size());
        tree.nodes.push_back({better == prepared.nodeNames.end() ? name : better->second, parent, local});
        tree.sources.push_back(source);
        tree.modelFromNode.push_back(parent == kNoNode ? local : tree.modelFromNode[parent] * local);
        tree.byName.emplace(name, node);
        for (unsigned index = source->mNumChildren; index-- > 0;) {
            const aiNode* const child = source->mChildren[index];
            if (fromAssimp(child->mName) == kMorphHelpers) continue;
            const auto offset = prepared.nodeOffsets.find(fromAssimp(child->mName));
            const glm::dmat4 far = translation(offset == prepared.nodeOffsets.end() ? glm::dvec3(0) : offset->second);
            pending.push_back({child, node, far * fromAssimp(child->mTransformation)});
        }
    }
    return tree;
}

}  // namespace raywalk::assimp
