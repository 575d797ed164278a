#include <algorithm>
#include <random>

#include "gpu/random_world.h"
#include "gpu/ray_caster.h"
#include "pack/packer.h"
#include "support/vulkan.h"

namespace raywalk::test {
namespace {

using glm::dvec3;

// Moller and Trumbore's test, in doubles, against every triangle of every object.
float bruteForceDistance(const Scene& scene, const Segment& ray) {
    double nearest = shader::kFar;
    for (const Node& object : scene.nodes) {
        const Mesh& mesh = *std::get<ModelUse>(object.shape).model->submeshes[0].mesh;
        const glm::dmat4 objectFromWorld = glm::inverse(glm::dmat4(object.transform.matrix()));
        const dvec3 origin(objectFromWorld * glm::dvec4(ray.origin, 1));
        const dvec3 direction(objectFromWorld * glm::dvec4(ray.direction, 0));
        for (const uvec3 corners : mesh.triangles) {
            const dvec3 a(mesh.positions[corners.x]);
            const dvec3 edgeB = dvec3(mesh.positions[corners.y]) - a;
            const dvec3 edgeC = dvec3(mesh.positions[corners.z]) - a;
            const dvec3 solved = glm::inverse(glm::dmat3(edgeB, edgeC, -direction)) * (origin - a);
            const bool inside = solved.x >= 0 && solved.y >= 0 && solved.x + solved.y <= 1;
            if (inside && solved.z > ray.tMin && solved.z < ray.tMax) nearest = std::min(nearest, solved.z);
        }
    }
    return float(nearest);
}

// A ball with one long triangle through it, in place and as two instances.
Scene threeBalls() {
    Mesh mesh = lumpyBall(10, 1);
    const auto first = std::uint32_t(mesh.positions.size());
    mesh.positions.insert(mesh.positions.end(), {{-2, -1.5f, -1}, {2, 1, 0.3f}, {1.5f, 1.7f, 1}});
    mesh.triangles.emplace_back(first, first + 1, first + 2);
    const ModelUse ball{makeModel(std::move(mesh))};
    return {
        .materials = {Material{}},
        .nodes = {{.shape = ball},
                  {.shape = ball, .transform = {{1, 0.5f, 0}, Rotation::fromDegrees({20, 40, 60}), {0.5f, 1, 0.7f}}},
                  {.shape = ball, .transform = {{-1, 0, 0.5f}, Rotation::fromDegrees({0, 10, 0}), {-1, 0.4f, 1}}}}};
}

std::vector<Segment> crossingRays(std::size_t count) {
    std::mt19937 random(7);
    const auto point = [&] { return vec3{random() % 4001, random() % 4001, random() % 4001} / 1000.0f - 2.0f; };
    std::vector<Segment> rays(count);
    for (std::size_t i = 0; i < count; ++i) {
        const vec3 origin = point();
        vec3 direction = 0.5f * point() - origin;
        if (i % 8 < 3) direction[int(i % 8)] = 0;  // These divide by zero in a plain box test.
        rays[i] = {origin, i % 5 == 0 ? 0.5f : 0, glm::normalize(direction), i % 7 == 0 ? 1.5f : shader::kFar};
    }
    return rays;
}

std::vector<float> castOn(RayCaster& caster, std::span<const Segment> rays, bool anyHit) {
    caster.setRays(rays, anyHit);
    caster.cast();
    return caster.distances();
}

}  // namespace

TEST_CASE("every kernel variant finds the hits that brute force finds") {
    const Scene scene = threeBalls();
    const std::vector<Segment> rays = crossingRays(400);
    std::vector<float> expected;
    expected.reserve(rays.size());
    for (const Segment& ray : rays) expected.push_back(bruteForceDistance(scene, ray));
    CHECK(std::ranges::count(expected, shader::kFar) < 200);
    Packer packer;
    packer.update(scene);

    ValidatedDevice device;
    for (const KernelVariant& variant : kernelVariantsOf(device.info())) {
        RayCaster caster(device, packer.packed(), {.traversal = Traversal::Compute, .variant = variant});
        const std::vector<float> nearest = castOn(caster, rays, false);
        const std::vector<float> any = castOn(caster, rays, true);
        int wrong = 0;
        for (std::size_t i = 0; i < rays.size(); ++i) {
            const bool sameAny = (any[i] < shader::kFar) == (expected[i] < shader::kFar);
            wrong += sameAny && std::abs(nearest[i] - expected[i]) < 1e-4f ? 0 : 1;
        }
        INFO(variant.name());
        CHECK(wrong == 0);
    }
}

TEST_CASE("no ray slips between a closed mesh's triangles, near the origin or far from it") {
    const vec3 center = GENERATE(vec3(0), vec3(1000, -300, 20));
    Mesh mesh = lumpyBall(40, 2);
    for (vec3& position : mesh.positions) position += center;
    std::vector<Segment> rays;
    for (const uvec3 corners : mesh.triangles) {
        const vec3 corner = mesh.positions[corners.x];
        for (const vec3 target : {corner, 0.5f * (corner + mesh.positions[corners.y])}) {
            rays.push_back({center, 0, glm::normalize(target - center), shader::kFar});
        }
    }
    Packer packer;
    packer.update({.materials = {Material{}}, .nodes = {{.shape = ModelUse{makeModel(std::move(mesh))}}}});

    ValidatedDevice device;
    RayCaster caster(device, packer.packed(), {.traversal = Traversal::Compute});
    const std::vector<float> distances = castOn(caster, rays, false);
    CHECK(std::ranges::min(distances) > 0.85f);
    CHECK(std::ranges::max(distances) < 1.01f);
}

}  // namespace raywalk::test
