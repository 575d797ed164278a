#include "pack/geometry/part_splitter.h"

#include <numeric>

#include "scene/animation/rig.h"

namespace raywalk {
namespace {

PartSplitter::Pieces splitModel(const Model& model, const PartTree& tree, std::span<const PartOverride> edits) {
    const std::vector<ResolvedPart> resolved = tree.resolve(edits);
    const auto pieceOf = [&](std::uint32_t entry) { return resolved[std::min(entry, tree.size())].entry; };
    std::map<std::uint32_t, std::vector<Submesh>> submeshesOfPiece;
    for (const Submesh& submesh : model.submeshes) {
        std::map<std::uint32_t, std::vector<std::uint32_t>> trianglesOfPiece;
        std::pair<std::uint32_t, std::vector<std::uint32_t>*> last(kNoNode, nullptr);
        for (std::uint32_t triangle = 0; !model.ranges.empty() && triangle < submesh.mesh->triangles.size();
             ++triangle) {
            const std::uint32_t entry = tree.entryOfTriangle(submesh.numbers.of(triangle));
            if (entry != last.first || last.second == nullptr) last = {entry, &trianglesOfPiece[pieceOf(entry)]};
            last.second->push_back(triangle);
        }
        if (trianglesOfPiece.size() <= 1) {
            submeshesOfPiece[pieceOf(tree.entryOfTriangle(submesh.numbers.first))].push_back(submesh);
            continue;
        }
        SubmeshCutter cutter(submesh);
        for (auto& [piece, triangles] : trianglesOfPiece)
            submeshesOfPiece[piece].push_back(cutter.cut(std::move(triangles)));
    }
    PartSplitter::Pieces pieces;
    for (auto& [piece, submeshes] : submeshesOfPiece) pieces[piece] = modelOfSubmeshes(std::move(submeshes));
    return pieces;
}

}  // namespace

const PartSplitter::Pieces& PartSplitter::piecesOf(const ModelUse& use, const PartTree& tree) {
    Key key(use.clip ? use.model->rig->still : use.model, {});
    for (const PartOverride& edit : use.parts) key.second.push_back(edit.entry);
    used_.insert(old_.extract(key));
    const auto [pieces, isNew] = used_.try_emplace(key);
    if (isNew && key.first) pieces->second = splitModel(*key.first, tree, use.parts);
    return pieces->second;
}

}  // namespace raywalk
