#include <unordered_map>

#include "core/hash.h"
#include "formats/obj/geometry.h"

namespace raywalk::obj {

namespace {

struct NodeKey {
    std::uint32_t parent;
    bool isObject;
    std::string_view name;

    bool operator==(const NodeKey&) const = default;
};

struct NodeKeyHash {
    std::size_t operator()(const NodeKey& key) const { return hashBytes(key.name, key.parent); }
};

}  // namespace

GroupTree groupTree(const Geometry& geometry, std::string rootName) {
    GroupTree tree{.nodes = {{std::move(rootName)}}};
    // A name that comes again continues its node.
    std::unordered_map<NodeKey, std::uint32_t, NodeKeyHash> known(geometry.groups.size());
    const auto nodeOf = [&](const GroupRun& run, std::uint32_t parent) {
        const auto [entry, isNew] = known.try_emplace({parent, run.isObject, run.name}, tree.nodes.size());
        if (isNew) tree.nodes.push_back({run.name, parent});
        return entry->second;
    };

    std::uint32_t object = 0;
    for (std::size_t index = 0; index < geometry.groups.size(); ++index) {
        const GroupRun& run = geometry.groups[index];
        if (run.isObject) object = nodeOf(run, 0);
        const auto first = std::uint32_t(run.firstTriangle);
        const auto count = std::uint32_t(geometry.runEnd(geometry.groups, index) - first);
        if (count == 0) continue;
        const std::uint32_t node = run.isObject || run.name.empty() ? object : nodeOf(run, object);
        if (node == 0) continue;
        TriangleRange* const last = tree.ranges.empty() ? nullptr : &tree.ranges.back();
        if (last != nullptr && last->node == node && last->first + last->count == first) {
            last->count += count;
        } else {
            tree.ranges.push_back({.first = first, .count = count, .node = node});
        }
    }
    return tree;
}

}  // namespace raywalk::obj
