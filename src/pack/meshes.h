#pragma once

#include <span>

#include "pack/packed_scene.h"
#include "scene/mesh.h"

namespace raywalk {

// Makes geometry.blases[index] from these parts, each with its transform applied.
void makeBlas(PackedGeometry& geometry, std::uint32_t index, std::span<const ModelPart> parts,
              const std::vector<bool>& nonOpaqueSlots);

}  // namespace raywalk
