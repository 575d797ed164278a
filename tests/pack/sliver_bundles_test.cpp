#include "pack/geometry/sliver_bundles.h"

#include "support/catch.h"
#include "support/pipes.h"

namespace raywalk::test {
namespace {

// The half areas of all the triangles' boxes, each in its frame: by the surface area heuristic, what a ray costs.
double costOf(std::span<const FramedSubmeshes> contents) {
    double cost = 0;
    for (const FramedSubmeshes& framed : contents) {
        const glm::dmat4 blasFromModel = glm::inverse(glm::dmat4(framed.modelFromBlas));
        for (const Submesh& submesh : framed.submeshes) {
            for (const uvec3 corners : submesh.mesh->triangles) {
                Aabb box;
                for (int corner = 0; corner < 3; ++corner)
                    box.add(vec3(blasFromModel * glm::dvec4(submesh.mesh->positions[corners[corner]], 1)));
                const vec3 side = box.extent();
                cost += side.x * side.y + side.y * side.z + side.z * side.x;
            }
        }
    }
    return cost;
}

std::vector<FramedSubmeshes> bundlesOf(Mesh mesh, std::size_t maxBundles = 1000) {
    const Submesh submesh{std::make_shared<const Mesh>(std::move(mesh))};
    return bundleSlivers({&submesh, 1}, maxBundles);
}

Mesh crossedPipes(int sides) {
    Mesh mesh;
    for (const vec3 end : {vec3(1, 1, 1), vec3(-1, 0.7f, 1), vec3(0.3f, -1, 1)}) addPipe(mesh, -end, end, sides);
    return mesh;
}

}  // namespace

TEST_CASE("ten times the slivers in crossed pipes have no more area of boxes, and none is lost") {
    const std::vector<FramedSubmeshes> coarse = bundlesOf(crossedPipes(500));
    const std::vector<FramedSubmeshes> fine = bundlesOf(crossedPipes(5'000));
    CHECK(fine.size() == 3);
    CHECK(costOf(fine) < 1.1 * costOf(coarse));
    CHECK(costOf(fine) < costOf(bundlesOf(crossedPipes(5'000), 0)) / 1'000);
    for (const FramedSubmeshes& framed : fine) CHECK(framed.submeshes.at(0).mesh->triangles.size() == 10'000);
}

TEST_CASE("slivers that cost little stay where they are, as do those past the limit on bundles") {
    Mesh mesh;
    addPipe(mesh, {0, 0, 0}, {0, 5, 0}, 2'000);
    addPipe(mesh, {3, 0, 0}, {5, 2, 2}, 24);
    const Submesh submesh{std::make_shared<const Mesh>(std::move(mesh))};
    const std::vector<FramedSubmeshes> contents = bundleSlivers({&submesh, 1}, 1000);
    REQUIRE(contents.size() == 1);
    CHECK(contents[0].submeshes.at(0).mesh == submesh.mesh);

    const std::vector<FramedSubmeshes> limited = bundlesOf(crossedPipes(500), 1);
    REQUIRE(limited.size() == 2);
    CHECK(limited[1].modelFromBlas == mat4(1));
    CHECK(limited[1].submeshes.at(0).mesh->triangles.size() == 2'000);
}

}  // namespace raywalk::test
