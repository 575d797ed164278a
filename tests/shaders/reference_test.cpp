// What the CPU reference promises besides the right light: sound geometry, counts and guards.
#include "cpu/cpu_renderer.h"
#include "shaders/known_scenes.h"
#include "support/catch.h"
#include "support/films.h"

namespace raywalk {
namespace {

Shape octahedron() {
    Mesh mesh{.positions = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}};
    for (unsigned i = 0; i < 8; ++i) mesh.triangles.emplace_back(i & 1 ? 3 : 0, i & 2 ? 4 : 1, i & 4 ? 5 : 2);
    return ModelUse{makeModel(std::move(mesh))};
}

std::vector<Shape> solids() {
    return {Sphere{},
            Ellipsoid{.radii = {1, 0.5f, 0.8f}},
            Box{},
            Cone{.base = {0, -0.5f, 0}},
            Cone{.base = {0, -0.5f, 0}, .baseRadius = 0.6f, .apexRadius = 0.6f},
            octahedron()};
}

}  // namespace

TEST_CASE("no shape shadows itself, at any size or distance") {
    const auto renderer = makeCpuRenderer();
    std::vector<Shape> shapes = solids();
    shapes.insert(shapes.end(), {Plane{}, Disc{}, Quad{}});
    const vec3 towardsLight = glm::normalize(vec3(1, 2, 3));
    for (const Shape& shape : shapes) {
        for (const auto& [size, away] : {std::pair{1.0f, 0.0f}, {1e-5f, 0}, {1e6f, 0}, {1, 3000}}) {
            Scene scene{.settings = {.size = {32, 32}, .samples = 1}};
            const vec3 place(away, -away, away);
            scene.camera = {.eye = place + size * vec3(0, 1, 3), .lookAt = place};
            scene.lights = {{.source = DirectionalLight{}, .direction = -towardsLight}};
            test::add(scene, shape, test::matte(1), {place, Rotation::fromDegrees({20, 30, 10}), vec3(size)});
            const Film film = test::filmOf(*renderer, scene, {.surface = true});
            int lit = 0;
            int wrong = 0;
            for (std::size_t i = 0; i < film.color.pixels.size(); ++i) {
                const float cosine = glm::dot(vec3(film.normalDepth.pixels[i]), towardsLight);
                lit += cosine > 0.01f;
                wrong += cosine > 0.01f && std::abs(film.color.pixels[i].x - cosine) > 1e-4f;
            }
            CAPTURE(&shape - shapes.data(), size, away);
            CHECK(lit > 50);
            CHECK(wrong == 0);
        }
    }
}

TEST_CASE("no path leaks out of a closed shape") {
    const auto renderer = makeCpuRenderer();
    const std::vector<Shape> shapes = solids();
    for (const Shape& shape : shapes) {
        // An odd size aims rays exactly at the octahedron's corner and edges.
        Scene scene{.camera = {.eye = vec3(0), .lookAt = {0, 0, -1}, .fovDegrees = 150},
                    .settings = {.size = {15, 15}, .integrator = Integrator::Path, .samples = 4},
                    .sky = {.color = vec3(1)}};
        test::add(scene, shape, test::matte(1));
        float light = 0;
        for (const vec4 pixel : test::filmOf(*renderer, scene).color.pixels) light += pixel.x;
        CAPTURE(&shape - shapes.data());
        CHECK(light == 0);
    }
}

TEST_CASE("rays are counted where they are traced, and a tree's rays sum to its sample") {
    // Through the middle of a glass ball: every hit sends a reflection and a refraction, until depth 4.
    Scene scene{.camera = {.eye = {0, 0, 3}, .lookAt = vec3(0)},
                .settings = {.size = {1, 1}, .samples = 1, .depth = 4, .minWeight = 0},
                .sky = {.color = vec3(1)}};
    test::add(scene, Sphere{}, {.color = vec3(0), .classic = {.mirror = vec3(0.25f), .transmit = vec3(0.5f)}});
    const auto renderer = makeCpuRenderer();
    const float light = test::filmOf(*renderer, scene).color.pixels[0].x;
    CHECK(light == Approx(0.25 + 0.5 * 0.5 + 0.5 * 0.25 * 0.5));
    CHECK(renderer->statistics().rays == RayCounts{.eye = 1, .eyeHits = 1, .reflection = 3, .refraction = 3});

    const RayTree tree = renderer->traceTree({0, 0}, 0);
    float sum = 0;
    for (const RayRecord& ray : tree.rays) sum += ray.contribution.x;
    CHECK(tree.rays.size() == 7);
    CHECK(sum == Approx(light));
}

TEST_CASE("a sample that is no number is counted, and kept off the film") {
    Scene scene{.camera = {.eye = {0, 0, 3}, .lookAt = vec3(0)}, .settings = {.size = {1, 1}, .samples = 3}};
    scene.ambient = vec3(1e30f);
    test::add(scene, Sphere{}, test::matte(1e30f));
    const auto renderer = makeCpuRenderer();
    scene.camera.fovDegrees = 1;
    CHECK(test::filmOf(*renderer, scene).color.pixels[0] == vec4(0, 0, 0, 3));
    CHECK(renderer->statistics().badSamples == 3);
}

TEST_CASE("the firefly clamp caps indirect light and spares direct light") {
    Scene scene{.camera = {.eye = vec3(0), .lookAt = {0, 0, -1}},
                .settings = {.size = {8, 8}, .integrator = Integrator::Path, .samples = 16, .fireflyClamp = 1e-6f}};
    scene.lights = {{.intensity = 10 * kPi}};
    test::add(scene, Sphere{}, test::matte(0.5f));
    for (const vec4 pixel : test::filmOf(*makeCpuRenderer(), scene).color.pixels)
        CHECK(pixel.x == Approx(5).margin(1e-3));
}

}  // namespace raywalk
