#include "cpu/embree_pool.h"

#include "cpu/cpu_renderer.h"
#include "cpu/scene_probe.h"
#include "support/catch.h"
#include "support/films.h"

namespace raywalk {
namespace {

// A square of side 2 about the origin, with too many triangles to be copied into the top scene.
std::shared_ptr<const Model> slattedSquare() {
    constexpr std::uint32_t kSlats = 1500;
    Mesh mesh;
    for (std::uint32_t slat = 0; slat <= kSlats; ++slat) {
        const float x = 2 * float(slat) / kSlats - 1;
        mesh.positions.insert(mesh.positions.end(), {{x, -1, 0}, {x, 1, 0}});
        const std::uint32_t first = 2 * slat;
        if (slat < kSlats)
            mesh.triangles.insert(mesh.triangles.end(),
                                  {{first, first + 2, first + 1}, {first + 1, first + 2, first + 3}});
    }
    return makeModel(std::move(mesh));
}

TEST_CASE("a probe and a renderer build each mesh's BVH once, and either may go first") {
    Scene scene;
    scene.camera = {.eye = {0, 0, 5}, .lookAt = vec3(0)};
    scene.settings = {.size = {16, 16}, .samples = 2};
    scene.sky.color = vec3(1);
    scene.materials = {{.color = {1, 0, 0}, .opacity = 0.5f, .alphaMode = AlphaMode::Blend}};
    scene.nodes = {{.shape = ModelUse{slattedSquare()}},
                   {.shape = ModelUse{slattedSquare()}, .transform = {.translation = {0, 0, -1}}}};
    const Film alone = test::filmOf(*makeCpuRenderer(), scene);

    const auto pool = EmbreePool::share();
    auto probe = std::make_unique<SceneProbe>();
    probe->setScene(scene);
    CHECK(pool->builtBvhs == 2);
    const auto renderer = makeCpuRenderer();
    renderer->setScene(scene);
    probe.reset();
    CHECK(test::filmOf(*renderer, scene) == alone);

    // The BLAS that is left has another number in a new probe.
    scene.nodes.erase(0);
    probe = std::make_unique<SceneProbe>();
    probe->setScene(scene);
    CHECK(probe->cast({0.1f, 0.2f, 5}, {0, 0, -1}).value().distance == Approx(6));
    CHECK(pool->builtBvhs == 2);

    scene.nodes.push_back({.shape = ModelUse{slattedSquare()}, .transform = {.translation = {0, 0, 1}}});
    probe->setScene(scene);
    CHECK(probe->cast({0.1f, 0.2f, 5}, {0, 0, -1}).value().distance == Approx(4));
}

}  // namespace
}  // namespace raywalk
