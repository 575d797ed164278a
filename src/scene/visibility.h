#pragma once

#include <span>

#include "scene/scene.h"

namespace raywalk {

// An object, or an entry of its model's PartTree.
struct ObjectPart {
    std::size_t node = 0;
    std::uint32_t entry = kNoNode;

    auto operator<=>(const ObjectPart&) const = default;
};

void setHidden(Scene& scene, std::span<const ObjectPart> parts, bool hidden);
// Hides all the rest.
void isolate(Scene& scene, std::span<const ObjectPart> parts);
void showAll(Scene& scene);

// Every object and part of that name, in any letter case. Throws InputError if there is none.
[[nodiscard]] std::vector<ObjectPart> partsNamed(const Scene& scene, std::string_view name);

}  // namespace raywalk
