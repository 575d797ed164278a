#pragma once

#include "pack/packed_scene.h"
#include "scene/scene.h"

namespace raywalk {

// Fills the lights, and starts the choices with theirs. world.size must be set.
void packLights(PackedScene& packed, const Scene& scene);

// The area lights that can be sampled. Those left out are still found by rays that hit them.
struct EmitterSet {
    std::vector<shader::Emitter> emitters;
    std::vector<shader::AliasEntry> aliases;
    std::vector<float> pdfs;  // For each material.
};

// The geometry, the materials and the maps must be packed.
[[nodiscard]] EmitterSet findEmitters(const PackedScene& packed);

}  // namespace raywalk
