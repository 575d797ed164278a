#include "cpu/cpu_renderer.h"
#include "engine/batch/animation.h"
#include "engine/batch/merge.h"
#include "engine/batch/still.h"
#include "engine/engine.h"
#include "engine/render.h"
#include "engine/scene.h"
#include "gpu/pictures.h"
#include "support/folders.h"
#include "support/vulkan.h"

namespace raywalk::test {
namespace {

// The far end of a room, lit only by the patch of floor that a spot shines on behind the camera.
constexpr const char* kRoom = R"({"raywalk": 1,
    "camera": {"eye": [0, 1, 0], "look_at": [0, 1, -2], "fov": 60},
    "render": {"integrator": "path", "size": [128, 64], "samples": 32, "depth": 3},
    "lights": [{"type": "spot", "position": [0, 1.9, 1], "inner_angle": 18, "outer_angle": 20, "intensity": 100}],
    "objects": [{"type": "box", "min": [-2, 0, -2], "max": [2, 2, 2], "material": {"color": 0.5}}]})";

// Of two seeds: the mean light, and the variance of a pixel.
glm::dvec2 lightAndNoise(Scene scene) {
    const auto renderer = makeCpuRenderer();
    const Film first = frameOf(*renderer, scene).film;
    ++scene.settings.seed;
    const Film second = frameOf(*renderer, scene).film;
    glm::dvec2 sums(0);
    for (std::size_t pixel = 0; pixel < first.color.pixels.size(); ++pixel) {
        const double one = first.color.pixels[pixel].r;
        const double other = second.color.pixels[pixel].r;
        sums += glm::dvec2(one + other, (one - other) * (one - other)) / 2.0;
    }
    return sums / double(first.color.pixels.size());
}

TEST_CASE("guiding lowers the noise, and keeps the light") {
    const ScratchFolder folder;
    Scene scene = openScene(folder.write("room.json", kRoom)).scene;
    const glm::dvec2 guided = lightAndNoise(scene);
    scene.settings.guiding = false;
    const glm::dvec2 plain = lightAndNoise(scene);
    CHECK(guided.y < 0.7 * plain.y);
    CHECK(std::abs(guided.x - plain.x) < 5 * std::sqrt((guided.y + plain.y) / double(2 * scene.settings.size.area())));
}

TEST_CASE("both back ends and a crop follow the same guide") {
    const ScratchFolder folder;
    const Scene scene = openScene(folder.write("room.json", kRoom)).scene;
    ValidatedDevice device;
    const auto renderer = makeGpuRenderer(device);
    const Image8 whole = pictureOf(*renderer, scene);
    checkAlike("guided", whole, referenceOf(scene));
    renderer->setScene(scene);
    const Image8 crop = ldrImageOf(render(*renderer, scene, {.criteria = {.subset = {Rect{32, 16, 8, 8}}}}));
    for (int y = 0; y < 8; ++y) CHECK(std::equal(&crop.at(0, y), &crop.at(0, y) + 8, &whole.at(32, 16 + y)));
}

}  // namespace
}  // namespace raywalk::test
