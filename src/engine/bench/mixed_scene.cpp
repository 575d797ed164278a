#include "engine/bench/mixed_scene.h"

#include "engine/bench/built_in_scenes.h"

namespace raywalk {
namespace {

// `at` takes both coordinates from 0 to 1.
std::shared_ptr<const TextureImage> paintedImage(Size size, const std::function<vec4(vec2)>& at) {
    Image8 levels(size);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x)
            levels.at(x, y) = Rgba8(glm::round(255.0f * at((vec2(x, y) + 0.5f) / vec2(size.width, size.height))));
    }
    return std::make_shared<const TextureImage>(TextureImage{.ldr = std::move(levels)});
}

Material tiledMaterial() {
    const auto tiles = paintedImage({16, 16}, [](vec2 uv) {
        return (uv.x < 0.5f) == (uv.y < 0.5f) ? vec4(0.9f, 0.85f, 0.75f, 1) : vec4(0.25f, 0.3f, 0.4f, 1);
    });
    return {.maps = {{.image = tiles, .srgb = true, .scale = vec2(0.5f)}}, .classic = {.mirror = vec3(0.1f)}};
}

Material rippledMaterial() {
    const auto colors =
        paintedImage({48, 32}, [](vec2 uv) { return vec4(0.9f, 0.3f + 0.4f * uv.x, 0.2f + 0.3f * uv.y, 1); });
    const auto normals =
        paintedImage({32, 32}, [](vec2 uv) { return vec4(0.5f + 0.15f * glm::sin(4 * kPi * uv), 0.95f, 1); });
    return {.kind = MaterialKind::Pbr,
            .maps = {{.image = colors, .srgb = true, .wrapU = Wrap::Mirror}, {MapRole::Normal, normals}},
            .pbr = {.clearcoat = 1}};
}

Material perforatedMaterial() {
    const auto holes = paintedImage(
        {32, 32}, [](vec2 uv) { return vec4(0.3f, 0.8f, 0.3f, std::min(1.6f * glm::length(uv - 0.5f), 1.0f)); });
    return {.maps = {{.image = holes, .srgb = true, .scale = vec2(3)}}, .alphaMode = AlphaMode::Mask};
}

Sky sunnySky() {
    TextureImage image{.hdr = ImageF({32, 16}, vec3(0.25f, 0.35f, 0.5f))};
    image.hdr.at(22, 3) = vec3(30, 28, 24);
    return {.kind = SkyKind::Image, .image = std::make_shared<const TextureImage>(std::move(image)), .ambient = 0.15f};
}

ModelUse ringModel() {
    Mesh mesh;
    addSheet(mesh, 96, 32, [](float u, float v) {
        const float reach = 0.55f + 0.22f * std::cos(2 * kPi * v);
        return vec3(reach * std::cos(2 * kPi * u), reach * std::sin(2 * kPi * u), 0.22f * std::sin(2 * kPi * v));
    });
    return {makeModel(std::move(mesh))};
}

// The camera looks through the back of a single-sided sheet, at the fronts of two more, and at the backs of two-sided
// ones.
ModelUse screensModel() {
    const auto sheet = [](vec3 corner, float width, bool singleSided, std::uint32_t slot) {
        Mesh mesh{.slot = slot, .singleSided = singleSided};
        addSheet(mesh, 4, 4, [&](float u, float v) { return corner + vec3(width * u, 2 * v, 0); });
        for (const vec3 position : mesh.positions) mesh.uvs.emplace_back(position / 2.0f);
        return Submesh{std::make_shared<const Mesh>(std::move(mesh))};
    };
    return {makeModel({sheet({-1.5f, 0, -0.8f}, -1.5f, true, 0), sheet({-3.5f, 0, -2}, 2, true, 1),
                       sheet({1, 0, -2}, -2, false, 1), sheet({1.5f, 0, -2.5f}, 2, true, 0),
                       sheet({5, 0, -1.5f}, -1.5f, false, 0)})};
}

}  // namespace

Scene mixedScene() {
    enum : std::uint32_t { Tiled, Rippled, Perforated, Glass, Gold, Veil, Lamp };
    const auto pbr = [](vec3 color, const PbrSurface& surface) {
        return Material{.kind = MaterialKind::Pbr, .color = color, .pbr = surface};
    };
    const ModelUse ring = ringModel();
    ModelUse screens = screensModel();
    screens.materials = {Rippled, Perforated};
    Scene scene{.camera = {.eye = {0.3f, 2.2f, 5.5f}, .lookAt = {0, 0.7f, 0}},
                .settings = {.depth = 6},
                .materials = {tiledMaterial(),
                              rippledMaterial(),
                              perforatedMaterial(),
                              pbr(vec3(1), {.roughness = 0, .transmission = 1}),
                              pbr({1, 0.8f, 0.35f}, {.metallic = 1, .roughness = 0.25f}),
                              {.color = {0.8f, 0.2f, 0.6f}, .opacity = 0.5f, .alphaMode = AlphaMode::Blend},
                              {.emission = vec3(4)}},
                .nodes = {{.shape = Plane{}, .material = Tiled},
                          {.shape = screens},
                          {.shape = ring,
                           .transform = {{-0.1f, 0.77f, -0.3f}, Rotation::fromDegrees({0, 30, 0})},
                           .material = Gold},
                          {.shape = ring,
                           .transform = {{2.2f, 0.25f, 1.5f}, Rotation::fromDegrees({90, 0, 0}), {-1, 0.8f, 1}},
                           .material = Gold},
                          {.shape = Sphere{{-1.3f, 0.62f, 1.4f}, 0.6f}, .material = Glass},
                          {.shape = Box{{1.1f, 0, -0.7f}, {2, 1.1f, 0.2f}}, .material = Rippled},
                          {.shape = Cone{{0.5f, 0.01f, 1.8f}, {0.5f, 0.8f, 1.8f}, 0.35f}, .material = Rippled},
                          {.shape = Quad{{-3.2f, 0, 1}}, .material = Veil},
                          {.shape = Disc{.center = {0, 4, 0}, .axisV = {0, 0, 1}}, .material = Lamp}},
                .lights = {{.intensity = 20, .position = {-3, 4, 3}},
                           {.source = DirectionalLight{2}, .intensity = 2.5f, .direction = {-1, -2, -1}}},
                .sky = sunnySky()};
    // Instances among shapes, so that they share the TLAS's leaves. A driver has been seen to go wrong just there.
    for (int bead = 0; bead < 24; ++bead) {
        const vec3 place(0.22f * float(bead % 12) - 1, 0.12f, bead < 12 ? 2.5f : 2.8f);
        scene.nodes.push_back(
            {.shape = ring, .transform = {.translation = place, .scale = vec3(0.15f)}, .material = Rippled});
        scene.nodes.push_back({.shape = Sphere{place, 0.06f}, .material = Gold});
    }
    return scene;
}

}  // namespace raywalk
