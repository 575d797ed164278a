// Each sampler of lights against its own pdf.
#include <random>

#include "cpu/embree_scene.h"
#include "cpu/guide_builder.h"
#include "shaders/chi_square.h"
#include "shaders/known_scenes.h"
#include "shaders/packed_path_kernel.h"
#include "support/catch.h"

namespace raywalk::test {

TEST_CASE("area lights are sampled with the pdf that rays find") {
    const auto emitting = [](float radiance) { return Material{.emission = vec3(radiance)}; };
    const Transform skewed{{0.3f, 0, 0}, Rotation::fromDegrees({20, 30, 40}), {0.6f, 1.7f, 1}};
    std::vector<Scene> scenes(6);
    add(scenes[0], Sphere{{0, 0, 1.5f}}, emitting(1));
    add(scenes[0], Quad{{-1, -1, -1}, {2, 0, 0}, {0, 2, 0}}, emitting(2));
    add(scenes[0], Disc{{1.5f, 0, 0}, {0, 1, 0}, {0, 0, 0.8f}, 0.4f}, emitting(3));
    add(scenes[1], Sphere{{0.5f, 0.2f, 0}}, emitting(1));
    // From inside, so that each direction meets one point of them.
    add(scenes[2], Ellipsoid{{0.2f, 0, 0.1f}, {1, 2, 0.7f}}, emitting(1));
    add(scenes[3], Cone{{0, -1, 0}, {0.2f, 1, 0}, 1.2f, 0.4f}, emitting(1), skewed);
    add(scenes[4], Plane{{0, 0, -2}, {0, 0, 1}}, emitting(1));
    // More triangles than are listed one by one: a skewed tetrahedron, and 1,100 faint copies of a mesh far away.
    const Mesh tetrahedron{.positions = {{1, 1, 1}, {1, -1, -1}, {-2, 2, -2}, {-1, -1, 1}},
                           .triangles = {{0, 1, 2}, {0, 3, 1}, {0, 2, 3}, {1, 3, 2}}};
    add(scenes[5], ModelUse{makeModel(tetrahedron)}, emitting(1), skewed);
    add(scenes[5],
        ModelUse{makeModel({.positions = tetrahedron.positions, .triangles = std::vector(1000, uvec3(0, 1, 2))})},
        emitting(1e-12f), {.translation = vec3(20)});
    for (int copy = 1; copy < 1100; ++copy) scenes[5].nodes.push_back(scenes[5].nodes.back());

    for (const Scene& scene : scenes) {
        CAPTURE(&scene - scenes.data());
        PackedPathKernel kernel(scene);
        CHECK(kernel->has.meshLights == (&scene == &scenes[5]));
        EmbreeScene geometry(kernel.packed());
        geometry.update();
        checkSampler([&](vec2 choose, vec2 u) { return kernel->sampleAreaLight(vec3(0), choose, u).direction; },
                     [&](vec3 direction) {
                         const SceneHit hit = geometry.nearest({vec3(0), 0, direction, shader::kFar}, false);
                         if (hit.primitive == shader::kNone) return 0.0f;
                         const shader::Surface surface =
                             kernel->surfaceAt(geometry.primitiveOf(hit), vec3(0), direction, hit);
                         return kernel->areaLightPdf(kernel->materialAt(surface.material), surface, vec3(0), direction,
                                                     hit.distance);
                     });
    }
}

TEST_CASE("a turned environment map is sampled with its pdf") {
    TextureImage image{.hdr = ImageF({16, 8})};
    for (int y = 0; y < 8; ++y) {
        for (int x = 0; x < 16; ++x) image.hdr.at(x, y) = vec3(x == 5 && y == 2 ? 60 : (x + 3 * y) % 4);
    }
    PackedPathKernel kernel(
        {.sky = {.kind = SkyKind::Image, .image = std::make_shared<TextureImage>(image), .rotationDegrees = 70}});
    checkSampler([&](vec2 choose, vec2 u) { return kernel->sampleEnvironment(choose, u).direction; },
                 [&](vec3 direction) { return kernel->environmentPdf(direction); });
}

TEST_CASE("lights are picked as often as their stated pmfs") {
    Scene scene;
    for (int light = 0; light < 40; ++light)
        scene.lights.push_back({.source = DirectionalLight{}, .intensity = float(light % 7 * light)});
    PackedPathKernel kernel(scene);
    std::vector<double> drawn(scene.lights.size());
    std::vector<double> expected(drawn.size());
    std::mt19937 bits(1);
    for (int draw = 0; draw < kDraws; ++draw) {
        const std::uint32_t cell = kernel->cellOf(shader::fractionOf(bits()), kernel->world.punctualLightCount);
        const auto pick = kernel->sampleAlias(kernel->aliasAt(cell), cell, shader::fractionOf(bits()));
        ++drawn[pick.index];
        expected[pick.index] = kDraws * pick.pmf;
    }
    checkChiSquare(drawn, expected);
    CHECK(drawn[7] == 0);
}

// Lamps and one-sided triangles, above and below the plane y = 0.
TEST_CASE("the light BVH picks with its pmfs, and misses no light that can be seen") {
    std::mt19937 bits(1);
    const auto point = [&] {
        return 6.0f * vec3{shader::fractionOf(bits()), shader::fractionOf(bits()), shader::fractionOf(bits())} - 3.0f;
    };
    Scene scene;
    Mesh shards{.singleSided = true};
    for (std::uint32_t light = 0; light < 60; ++light) {
        scene.lights.push_back({.intensity = 0.01f * float(1 + light % 7), .position = point()});
        const vec3 corner = point();
        shards.positions.insert(shards.positions.end(), {corner, corner + 0.1f * point(), corner + 0.1f * point()});
        shards.triangles.emplace_back(3 * light, 3 * light + 1, 3 * light + 2);
    }
    add(scene, ModelUse{makeModel(shards)}, {.emission = vec3(1)});
    PackedPathKernel kernel(scene);
    REQUIRE(kernel->usesLightTree());
    const vec4 side(0, 1, 0, 0);
    std::vector<double> drawn(120);
    std::vector<double> expected(drawn.size());
    for (int draw = 0; draw < 10 * kDraws; ++draw) {
        const auto pick =
            kernel->sampleLightTree(vec3(0), side, {shader::fractionOf(bits()), shader::fractionOf(bits())});
        if (pick.pmf == 0) continue;
        ++drawn.at(pick.index);
        expected[pick.index] = 10 * kDraws * pick.pmf;
    }
    checkChiSquare(drawn, expected);
    for (std::uint32_t light = 0; light < drawn.size(); ++light) {
        const auto& [a, tag, b, material, c, extra] = kernel->lightAt(light).shape;
        const bool seen =
            light < 60 ? a.y > 0 : std::max({a.y, b.y, c.y}) > 0 && glm::dot(glm::cross(b - a, c - a), a) < 0;
        if (seen) CHECK(drawn[light] > 0);
        if (light < 60 && a.y < -0.01f) CHECK(drawn[light] == 0);
    }
}

TEST_CASE("a guide learns where the light is, and is sampled with its pdf") {
    const vec3 window = glm::normalize(vec3(1, 2, -1));
    std::mt19937 bits(1);
    std::vector<GuideVertex> vertices(kDraws,
                                      {.position = vec3(0), .normal = {0, 1, 0}, .albedo = 0.5f, .scatters = true});
    for (GuideVertex& vertex : vertices) {
        vertex.position.x = shader::fractionOf(bits());
        vertex.direction = shader::basisAround(vertex.normal) *
                           shader::sampleCosineHemisphere({shader::fractionOf(bits()), shader::fractionOf(bits())});
        vertex.found = 1;
    }
    CHECK(buildGuide(vertices).rows.empty());

    for (GuideVertex& vertex : vertices) vertex.found = glm::dot(vertex.direction, window) > 0.95f ? 1 : 0.02f;
    Packer packer;
    packer.update({});
    REQUIRE(packer.setGuide(buildGuide(vertices)));
    shader::Kernel kernel(packer.packed());
    const std::uint32_t row = kernel.guideCellAt({0.5f, 0, 0}, {0, 1, 0}).row;
    REQUIRE(row != 0);
    CHECK(kernel.guidePdf(row, window) > 3 * window.y / kPi);
    checkSampler([&](vec2 u, vec2) { return kernel.sampleGuide(row, u); },
                 [&](vec3 direction) { return kernel.guidePdf(row, direction); });
}

}  // namespace raywalk::test
