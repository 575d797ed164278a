#pragma once

#include "scene/settings.h"

namespace raywalk {

// How the Vulkan back end finds hits: in our own BVH, or by the device's ray queries.
enum class Traversal { Auto, Compute, Hardware };
inline constexpr auto kTraversals = std::to_array<Named<Traversal>>({
    {Traversal::Auto, "auto"},
    {Traversal::Compute, "compute"},
    {Traversal::Hardware, "hardware"},
});

// Ray queries do not report their cost, so that view takes the compute traversal, unless the user chose.
[[nodiscard]] inline Traversal traversalFor(Show show, Traversal asked) {
    return asked == Traversal::Auto && show == Show::TraversalCost ? Traversal::Compute : asked;
}

}  // namespace raywalk
