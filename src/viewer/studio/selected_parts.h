#pragma once

#include "cpu/scene_probe.h"
#include "viewer/studio/studio.h"

namespace raywalk {

// The entry of its model's PartTree that was hit; none in a model that is all one.
[[nodiscard]] ObjectPart partOfHit(const Scene& scene, const ProbeHit& hit);

// The box of the objects and parts, in the world.
[[nodiscard]] Aabb boundsOfParts(const Scene& scene, std::span<const ObjectPart> parts);

// An object or a part inWorld(), with the objectPivot() that the gizmo turns and scales it about. A part's is its
// node's origin, such as a door's hinge. If the file gives the node no place of its own, and that origin lies outside
// the part, as in an OBJ, it is the part's middle.
[[nodiscard]] Node handleOf(const Scene& scene, ObjectPart part);

// Gives `scene` the nodes of `before`, with those parts moved by an offset in the world.
void moveParts(Scene& scene, const Collection<Node>& before, std::span<const ObjectPart> parts, vec3 offset);

void hideSelection(Studio& studio);
void isolateSelection(Studio& studio);

}  // namespace raywalk
