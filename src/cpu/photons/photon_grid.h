#pragma once

#include <cstdint>
#include <vector>

#include "cpu/photons/photon_tracer.h"

namespace raywalk {

// Sums photons in the cells of one map of shaders/caustics/photon_map.h. It keeps no photon, so its memory follows the
// cells alone.
class PhotonGrid {
public:
    PhotonGrid(vec3 eye, float nearRange, float cellAngle);

    void add(const Landing& landing);
    // Appends the map's hash table to `table`.
    [[nodiscard]] shader::PhotonMap finish(std::vector<shader::PhotonCell>& table);

private:
    // A photon, or the sum of some.
    struct Deposit {
        std::uint32_t level = 0;
        std::uint32_t side = 0;
        // Means by weight, withAxisLast().
        vec3 place{0};
        vec3 normal{0};
        vec3 direction{0};  // Of one photon, picked by weight.
        glm::dvec3 light{0};
        double weight = 0;
        double squares = 0;  // Of the photons' weights.
    };
    struct Cell {
        std::uint64_t key = 0;
        vec2 column{0};
        Deposit sum;
    };

    [[nodiscard]] float widthOf(std::uint32_t level) const;
    void add(const Deposit& deposit);
    [[nodiscard]] std::uint32_t& entryOf(std::uint64_t key);

    shader::PhotonMap map_{};
    std::uint32_t tier_ = 0;
    std::uint32_t deposits_ = 0;
    std::vector<Cell> cells_;
    std::vector<std::uint32_t> entries_;  // A hash table of the cells' indices, plus 1.
};

}  // namespace raywalk
