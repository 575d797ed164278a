#pragma once

#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "cpu/photons/photon_tracer.h"

namespace raywalk {

// A run of one caster's triangles, or a rectangle of the numbers that sample one primitive.
struct CasterPatch {
    std::uint32_t caster = 0;
    std::uint32_t begin = 0;
    std::uint32_t end = 1;
    vec2 corner{0};
    vec2 size{1};
};

// The surfaces of a scene's casters, as patches that can be halved and sampled by area.
class CasterSurfaces {
public:
    // Of an endless plane, only a square of this half side under the eye is sampled.
    void update(const PackedScene& packed, vec3 eye, float planeReach);

    // One for each caster.
    [[nodiscard]] std::vector<CasterPatch> wholePatches() const;
    [[nodiscard]] std::pair<CasterPatch, CasterPatch> halvesOf(const CasterPatch& patch) const;
    // Its area is the inverse of its pdf within the patch.
    [[nodiscard]] PhotonTarget sample(const CasterPatch& patch, glm::dvec2 u) const;

private:
    struct Triangles {
        std::vector<std::uint32_t> indices;
        std::vector<double> areasBefore;  // And the whole area last.
    };

    const PackedScene* packed_ = nullptr;
    std::unique_ptr<shader::Kernel> kernel_;
    vec3 eye_{0};
    float planeReach_ = 1;
    std::map<std::pair<Revision, std::uint32_t>, Triangles> trianglesOfSlot_;
    std::vector<const Triangles*> trianglesOfCaster_;  // Null for an analytic primitive.
};

}  // namespace raywalk
