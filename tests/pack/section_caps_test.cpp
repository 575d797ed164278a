#include "pack/geometry/section_caps.h"

#include "scene/geometry/measures.h"
#include "support/catch.h"

namespace raywalk::test {
namespace {

// A square tube about y from -1 to 1, with 4 across its outside and 2 across its hole. Its ends do not matter to a cut.
Mesh squareTube(int sides = 4) {
    Mesh tube;
    for (const float half : {2.0f, 1.0f}) {
        const std::array<vec2, 4> corners{{{-half, -half}, {half, -half}, {half, half}, {-half, half}}};
        for (int side = 0; side < sides; ++side) {
            vec2 from = corners.at(side);
            vec2 to = corners.at((side + 1) % 4);
            if (half == 1) std::swap(from, to);
            const auto first = std::uint32_t(tube.positions.size());
            tube.positions.insert(tube.positions.end(),
                                  {{from.x, -1, from.y}, {to.x, -1, to.y}, {to.x, 1, to.y}, {from.x, 1, from.y}});
            tube.triangles.insert(tube.triangles.end(), {uvec3(0, 2, 1) + first, uvec3(0, 3, 2) + first});
        }
    }
    return tube;
}

double capArea(const Node& object, const Section& section) {
    const auto caps = sectionCaps({object}, section);
    if (!caps) return 0;
    return measure({.nodes = {{.shape = ModelUse{caps}}}}).area;
}

}  // namespace

TEST_CASE("a section's cap fills what is solid, and leaves holes and open meshes") {
    const Node tube{.shape = ModelUse{makeModel(squareTube())},
                    .transform = {.rotation = Rotation::fromDegrees({0, 25, 0})}};
    CHECK(capArea(tube, {{0, 0.3f, 0}}) == Approx(16 - 4).epsilon(1e-4));
    CHECK(capArea(tube, {{0, 0, 0}, {0, -1, 0.2f}}) == Approx(12 * std::sqrt(1.04)).epsilon(1e-4));
    CHECK(capArea(tube, {{0, 2, 0}}) == 0);
    CHECK(capArea({.shape = ModelUse{makeModel(squareTube(3))}, .transform = tube.transform}, {}) == 0);
    // The hexagon across a unit cube's diagonal.
    CHECK(capArea({.shape = Box{}}, {vec3(0), vec3(1)}) == Approx(0.75 * std::sqrt(3)).epsilon(1e-4));
}

}  // namespace raywalk::test
