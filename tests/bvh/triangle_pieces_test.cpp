#include "bvh/triangle_pieces.h"

#include <algorithm>
#include <random>

#include "support/catch.h"

namespace raywalk {

TEST_CASE("a large triangle's pieces are tighter than its box, and hold every point of it") {
    std::mt19937 random(GENERATE(1, 2, 3, 4));
    const auto unit = [&] { return float(random() % 1001) / 1000; };
    const auto point = [&] { return vec3{unit(), unit(), unit()}; };
    const shader::Primitive large{.a = 100.0f * point(), .b = -100.0f * point(), .c = {50, -70, 0}};
    Blas blas;
    BlasBuffers mesh;
    const auto add = [&](vec3 a, vec3 b, vec3 c) {
        mesh.triangles.push_back({uvec3(0, 1, 2) + std::uint32_t(mesh.positions.size())});
        mesh.positions.insert(mesh.positions.end(), {a, b, c});
        blas.hold(mesh);
    };
    add(large.a, large.b, large.c);
    const float wholeArea = trianglePieces(blas)[0].halfArea();
    for (int i = 0; i < 900; ++i) {
        const std::array corners{point(), point(), point()};
        add(corners[0], corners[1], corners[2]);
    }

    std::vector<BvhItem> pieces = trianglePieces(blas);
    CHECK(std::erase_if(pieces, [](const BvhItem& piece) { return piece.number() != 0; }) == 900);
    CHECK(pieces.size() > 8);
    for (const BvhItem& piece : pieces) CHECK(piece.halfArea() < wholeArea / 3);

    int uncovered = 0;
    for (int b = 0; b <= 64; ++b) {
        for (int c = 0; b + c <= 64; ++c) {
            const vec3 inside((double(64 - b - c) * glm::dvec3(large.a) + double(b) * glm::dvec3(large.b) +
                               double(c) * glm::dvec3(large.c)) /
                              64.0);
            const auto holds = [&](const BvhItem& piece) {
                return glm::clamp(inside, piece.aabb().lower, piece.aabb().upper) == inside;
            };
            uncovered += std::ranges::any_of(pieces, holds) ? 0 : 1;
        }
    }
    CHECK(uncovered == 0);
}

}  // namespace raywalk
