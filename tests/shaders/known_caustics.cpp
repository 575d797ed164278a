#include <cmath>

#include "pack/kernel/shader_math.h"
#include "shaders/known_scene_parts.h"

namespace raywalk::test {
namespace {

// All pixels read the same photons, so they measure a patch that holds many, and the bias allows for their noise.
KnownScene ofPatch(std::string name, float expected) {
    KnownScene known = named(std::move(name), Integrator::Path);
    known.scene.sky.color = vec3(0);
    known.scene.camera.parallelExtent = 0.06f;
    known.scene.settings.samples = 256;
    known.probes = {floorAt(0, expected)};
    known.bias = 0.02f * expected;
    return known;
}

// Too small to light itself by way of anything, and set in a black one.
void addTinyFloor(Scene& scene) {
    add(scene, Quad{{-0.1f, 0, 0.1f}, {0.2f, 0, 0}, {0, 0, -0.2f}}, matte(1));
    scene.nodes.push_back({.shape = Quad{{-3.9f, -0.01f, 3.9f}, {7.8f, 0, 0}, {0, 0, -7.8f}}, .material = 1});
    scene.materials.push_back(matte(0));
}

Material clearGlass(float ior) {
    Material glass = pbr({.roughness = 0, .transmission = 1});
    glass.ior = ior;
    return glass;
}

Shape smoothBall() {
    constexpr std::uint32_t kRows = 48;
    constexpr std::uint32_t kColumns = 2 * kRows;
    Mesh mesh;
    for (std::uint32_t row = 0; row <= kRows; ++row) {
        for (std::uint32_t column = 0; column < kColumns; ++column) {
            const float polar = kPi * float(row) / kRows;
            mesh.positions.emplace_back(std::sin(polar) * shader::unitCircle(float(column) / kColumns),
                                        std::cos(polar));
            const std::uint32_t own = row * kColumns + column;
            const std::uint32_t next = row * kColumns + (column + 1) % kColumns;
            if (row < kRows)
                mesh.triangles.insert(mesh.triangles.end(),
                                      {{own, own + kColumns, next}, {next, own + kColumns, next + kColumns}});
        }
    }
    mesh.normals = mesh.positions;
    return ModelUse{makeModel(std::move(mesh))};
}

// A ball of index 1.5 has its focus 1.5 radii from its middle, and near the axis a beam narrows in proportion.
void addLenses(std::vector<KnownScene>& all) {
    for (const bool mesh : {false, true}) {
        all.push_back(
            ofPatch(mesh ? "a smooth mesh focuses the sun" : "a ball focuses the sun", 0.96f * 0.96f * 2.25f));
        Scene& scene = all.back().scene;
        scene.lights = {sun(kDown)};
        addTinyFloor(scene);
        add(scene, mesh ? smoothBall() : Shape(Sphere{vec3(0), 1}), clearGlass(1.5f), {.translation = {0, 2.5f, 0}});
    }
}

// The lamp is at (0, 2, 0), and its image in the wall at (2, 2, 0). Each gives cos / distance^2 of its intensity.
void addMirrors(std::vector<KnownScene>& all) {
    constexpr vec3 kLamp(0, 2, 0);
    const auto start = [&](const char* name, float expected) -> Scene& {
        all.push_back(ofPatch(name, expected));
        addTinyFloor(all.back().scene);
        add(all.back().scene, Quad{{1, 0.1f, -1}, {0, 0, 2}, {0, 1.8f, 0}}, pbr({.metallic = 1, .roughness = 0}));
        return all.back().scene;
    };
    const float both = 1 + std::sqrt(0.5f) / 2;
    start("a mirror shows a point light's image", both).lights = {{.intensity = 4 * kPi, .position = kLamp}};
    start("a mirror shows a ball light's image", both).lights = {
        {.source = BallLight{.radius = 0.1f}, .intensity = 4 * kPi, .position = kLamp}};
    start("a mirror turns a spot light onto the floor", both - 1).lights = {
        {.source = SpotLight{.innerDegrees = 10, .outerDegrees = 15},
         .intensity = 4 * kPi,
         .position = kLamp,
         .direction = {1, -1, 0}}};
    start("a mirror shows an area light's image", 1.25f).lights = {
        {.source = AreaLight{vec2(0.1f)}, .intensity = 4 * kPi, .position = kLamp, .direction = kDown}};
    // Scattered rays find this one too, often enough to show if they counted it again.
    add(start("a glowing ball in a mirror is counted once", both), Sphere{kLamp, 0.25f}, emitting(vec3(64)));
    Scene& rough = start("a glowing ball in a slightly rough mirror is counted once", both);
    rough.materials.edit(2).pbr.roughness = 0.08f;
    add(rough, Sphere{kLamp, 0.25f}, emitting(vec3(64)));
}

// Under water the light is as the surface passes it, and shows over the square of the index.
void addPools(std::vector<KnownScene>& all) {
    const float underwater = (1 - shader::fresnelExact(0.8f, 1.33f)) * 0.8f / (1.33f * 1.33f);
    const auto start = [&](const char* name, float expected, const Shape& water) -> Scene& {
        all.push_back(ofPatch(name, expected));
        Scene& scene = all.back().scene;
        scene.lights = {sun({0.6f, -0.8f, 0})};
        scene.camera.projection = Projection::Perspective;
        scene.camera.fovDegrees = 15;
        addTinyFloor(scene);
        add(scene, water, clearGlass(1.33f));
        return scene;
    };
    start("the sun reaches the floor of an endless sea", underwater, Plane{{0, 2, 0}});
    start("the floor of a pool is seen through its water", 0.98f * underwater, Box{{-4, -9, -4}, {4, 2, 4}})
        .camera.fovDegrees = 3;
    all.back().probes.front().origin.y = 3;
    all.back().scene.settings.samples = 1024;  // The view holds a four-thousandth of the pool.
}

// One texel of 64 x 32, whose light falls on the floor directly, through a pane, or by way of a mirror.
void addSunsOfMaps(std::vector<KnownScene>& all) {
    const float polar = kPi * 8.5f / 32;
    const float direct = 100 * std::sin(polar) * std::cos(polar) * (kPi / 32) * (kPi / 32) / kPi;
    const auto start = [&](const char* name, float expected) -> Scene& {
        all.push_back(ofPatch(name, expected));
        TextureImage image{.hdr = ImageF({64, 32}, vec3(0))};
        image.hdr.at(0, 8) = vec3(100);  // Towards -x.
        all.back().scene.sky = {.kind = SkyKind::Image,
                                .image = std::make_shared<const TextureImage>(std::move(image))};
        addTinyFloor(all.back().scene);
        return all.back().scene;
    };
    const float reflected = shader::fresnelExact(std::cos(polar), 1.5f);
    add(start("a map's sun shines through a pane", direct * (1 - reflected) * (1 - reflected)),
        Box{{-9, 1, -9}, {9, 1.1f, 9}}, clearGlass(1.5f));
    add(start("a mirror doubles a map's sun", 2 * direct), Quad{{1, 0.1f, -1}, {0, 0, 2}, {0, 1.8f, 0}},
        pbr({.metallic = 1, .roughness = 0}));
}

}  // namespace

std::vector<KnownScene> causticScenes() {
    std::vector<KnownScene> all;
    addLenses(all);
    addMirrors(all);
    addPools(all);
    addSunsOfMaps(all);

    all.push_back(ofPatch("a pane needs no photons, though a lens shares its glass", 0.96f * 0.96f));
    Scene& room = all.back().scene;
    room.lights = {sun(kDown)};
    addTinyFloor(room);
    add(room, Box{{-1, 1, -1}, {1, 1.05f, 1}}, clearGlass(1.5f));
    room.nodes.push_back({.shape = Sphere{{30, 1, 0}, 0.2f}, .material = 2});
    all.back().bias = 2e-4f;
    return all;
}

}  // namespace raywalk::test
