#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scene/graph/part_overrides.h"

namespace raywalk {

struct RigSubmesh;

// What the overrides of an entry and of its ancestors come to.
struct ResolvedPart {
    std::uint32_t entry = kNoNode;  // The nearest that has an override.
    bool hidden = false;
    std::optional<std::uint32_t> material;
    mat4 displacement{1};  // In the model's space.
};

// What can be hidden or moved in a model. Its entries are the model's nodes, and then one for each of its submeshes.
// A submesh counts only if it shares its node with another.
class PartTree {
public:
    // The model must outlive it.
    explicit PartTree(const Model& model);

    [[nodiscard]] std::uint32_t size() const { return std::uint32_t(parents_.size()); }
    // kNoNode for a root.
    [[nodiscard]] std::uint32_t parentOf(std::uint32_t entry) const { return parents_[entry]; }
    // The children that have geometry, in or below them. The children of kNoNode are the roots.
    [[nodiscard]] const std::vector<std::uint32_t>& childrenOf(std::uint32_t entry) const {
        return children_[std::min(entry, size())];
    }
    // Whether it has two entries with triangles of their own.
    [[nodiscard]] bool branches() const { return branches_; }
    [[nodiscard]] bool contains(std::uint32_t ancestor, std::uint32_t entry) const;

    // The submesh that an entry stands for, unless it is a node.
    [[nodiscard]] const Submesh* submeshOf(std::uint32_t entry) const;
    // Each may give kNoNode.
    [[nodiscard]] std::uint32_t entryOfSubmesh(std::size_t submesh) const { return entriesOfSubmeshes_[submesh]; }
    [[nodiscard]] std::uint32_t entryOfSubmesh(const RigSubmesh& submesh) const;
    [[nodiscard]] std::uint32_t entryOfTriangle(std::uint32_t number) const;

    // For each entry: its name if no other has that, and else its number.
    [[nodiscard]] std::vector<std::string> keys() const;

    // By its own override or an ancestor's.
    [[nodiscard]] bool isHidden(std::uint32_t entry, std::span<const PartOverride> overrides) const;
    // For every entry, and last for kNoNode. Without a pose, the model is at rest.
    [[nodiscard]] std::vector<ResolvedPart> resolve(std::span<const PartOverride> overrides,
                                                    const ModelPose* pose = nullptr) const;
    // The box of what is shown of the entry and all below it; of the whole model, for kNoNode.
    [[nodiscard]] Aabb bounds(std::uint32_t entry, std::span<const PartOverride> overrides,
                              const ModelPose* pose = nullptr) const;

private:
    void addGeometry(std::uint32_t entry, std::vector<bool>& listed);

    const Model& model_;
    std::vector<std::uint32_t> parents_;
    std::vector<std::uint32_t> entriesOfSubmeshes_;
    std::vector<std::vector<std::uint32_t>> children_;
    bool branches_ = false;
};

// Hides all of the model but these entries and those below them.
void isolateParts(ModelUse& use, std::span<const std::uint32_t> entries);
void showAllParts(ModelUse& use);

}  // namespace raywalk
