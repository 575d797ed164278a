// Texture lookups, the lens and the film, on both back ends, against answers known on paper.
#include <functional>

#include "core/limits.h"
#include "cpu/cpu_renderer.h"
#include "gpu/gpu_renderer.h"
#include "shaders/known_scenes.h"
#include "support/catch.h"
#include "support/films.h"
#include "support/vulkan.h"

namespace raywalk::test {
namespace {

void onBothBackends(const std::function<void(Renderer&)>& check) {
    SECTION("cpu") {
        check(*makeCpuRenderer());
    }
    SECTION("vulkan") {
        ValidatedDevice device;
        check(*makeGpuRenderer(device));
    }
}

std::shared_ptr<const TextureImage> imageOf(Size size, const std::function<Rgba8(int x, int y)>& texel) {
    Image8 levels(size);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) levels.at(x, y) = texel(x, y);
    }
    return std::make_shared<const TextureImage>(TextureImage{.ldr = std::move(levels)});
}

// The unit square, with the image upright on it, fills a picture of `side` pixels.
Scene mappedSquare(const TextureMap& map, int side) {
    Scene scene{.camera = {.eye = {0.5f, 0.5f, 1},
                           .lookAt = {0.5f, 0.5f, 0},
                           .projection = Projection::Parallel,
                           .parallelExtent = 1},
                .settings = {.size = {side, side}, .samples = 1}};
    add(scene, Quad{}, {.color = vec3(1), .maps = {map}});
    return scene;
}

// The red levels of a row.
std::vector<int> redRow(const Film& film, int y = 0) {
    std::vector<int> row;
    row.reserve(film.albedo.size.width);
    for (int x = 0; x < film.albedo.size.width; ++x) row.push_back(int(std::lround(255 * film.albedo.at(x, y).r)));
    return row;
}

TEST_CASE("an image stands upright, and wraps as its map says") {
    onBothBackends([](Renderer& renderer) {
        TextureMap map{.image = imageOf({2, 2}, [](int x, int y) { return Rgba8(10 + 10 * x + 100 * y, 0, 0, 255); }),
                       .filter = Filter::Nearest,
                       .offset = {-1, 0},
                       .scale = {3, 1}};
        const auto row = [&](int y) {
            return redRow(test::filmOf(renderer, mappedSquare(map, 6), {.surface = true}), y);
        };
        CHECK(row(0) == std::vector{10, 20, 10, 20, 10, 20});
        CHECK(row(5) == std::vector{110, 120, 110, 120, 110, 120});
        map.wrapU = Wrap::Mirror;
        CHECK(row(0) == std::vector{20, 10, 10, 20, 20, 10});
        map.wrapU = Wrap::Clamp;
        CHECK(row(0) == std::vector{10, 10, 10, 20, 20, 20});
    });
}

TEST_CASE("bilinear filtering blends between texel centres, and sRGB levels become light") {
    onBothBackends([](Renderer& renderer) {
        TextureMap map{.image = imageOf({2, 1}, [](int x, int) { return Rgba8(200 * x, 128, 0, 255); })};
        CHECK(redRow(test::filmOf(renderer, mappedSquare(map, 4), {.surface = true})) == std::vector{50, 50, 150, 150});
        map.wrapU = Wrap::Clamp;
        CHECK(redRow(test::filmOf(renderer, mappedSquare(map, 4), {.surface = true})) == std::vector{0, 50, 150, 200});
        map.srgb = true;
        const vec4 light = test::filmOf(renderer, mappedSquare(map, 4), {.surface = true}).albedo.at(3, 0);
        CHECK(light.r == Approx(0.57758).margin(1e-3));
        CHECK(light.g == Approx(0.21586).margin(1e-3));
    });
}

std::shared_ptr<const TextureImage> sharedImage(TextureImage image) {
    return std::make_shared<const TextureImage>(std::move(image));
}

TEST_CASE("a float emission map keeps its range, and its mip levels their mean") {
    onBothBackends([](Renderer& renderer) {
        ImageF light({2, 2}, vec3(0.0015f, 2e-5f, 8));
        light.at(1, 0) = vec3(0.0015f, 2e-5f, 100'000);
        TextureMap map{.role = MapRole::Emission, .image = sharedImage({.hdr = light}), .srgb = true};
        const auto seen = [&](int x) {
            Scene scene = mappedSquare(map, 2);
            scene.materials.edit(0).color = vec3(0);
            scene.materials.edit(0).emission = vec3(1);
            return test::filmOf(renderer, scene).color.at(x, 0);
        };
        CHECK(seen(0).r == Approx(0.0015).epsilon(0.001));
        CHECK(seen(0).g == Approx(2e-5).epsilon(0.01));
        CHECK(seen(0).b == Approx(8).epsilon(0.001));
        CHECK(seen(1).b == Approx(100'000).epsilon(0.001));
        map.scale = vec2(16);
        CHECK(seen(0).b == Approx(25'006).epsilon(0.001));
    });
}

TEST_CASE("a deep colour map keeps its dark shades, and reflects no more than all") {
    onBothBackends([](Renderer& renderer) {
        const auto albedo = [&](TextureImage image) {
            const TextureMap map{.image = sharedImage(std::move(image)), .srgb = true};
            return test::filmOf(renderer, mappedSquare(map, 1), {.surface = true}).albedo.at(0, 0);
        };
        const vec4 levels =
            albedo({.ldr = Image8({1, 1}, {0, 128, 0, 255}), .lowBytes = Image8({1, 1}, {100, 0, 0, 255})});
        CHECK(levels.r == Approx(100 / 65'535.0 / 12.92).epsilon(0.002));
        CHECK(levels.g == Approx(0.21405).epsilon(0.002));
        const vec4 floats = albedo({.hdr = ImageF({1, 1}, {0.001f, 3, 0}), .alpha = Image<float>({1, 1}, 0.5f)});
        CHECK(floats.r == Approx(0.002).epsilon(0.002));
        CHECK(floats.g == Approx(1));
    });
}

TEST_CASE("deep bump and normal maps lean by less than a byte can say, and missing blue is restored") {
    onBothBackends([](Renderer& renderer) {
        const auto normals = [&](MapRole role, TextureImage image) {
            const TextureMap map{.role = role, .image = sharedImage(std::move(image))};
            return test::filmOf(renderer, mappedSquare(map, 16), {.surface = true}).normalDepth;
        };
        // It climbs 1,600 of 65,535 levels, and white is 0.004 high.
        TextureImage ramp{.ldr = Image8({16, 1}), .lowBytes = Image8({16, 1})};
        for (int x = 0; x < 16; ++x) {
            ramp.ldr.at(x, 0).r = 100 * x / 256;
            ramp.lowBytes.at(x, 0).r = 100 * x % 256;
        }
        const auto slope = normals(MapRole::Bump, ramp);
        for (int x = 1; x < 15; ++x) CHECK(slope.at(x, 0).x == Approx(-0.004 * 1600 / 65'535).epsilon(0.01));
        const vec4 lean = normals(MapRole::Normal, {.hdr = ImageF({1, 1}, {0.501f, 0.5f, 1})}).at(0, 0);
        CHECK(lean.x == Approx(0.002).epsilon(0.01));
        CHECK(lean.y == Approx(0).margin(1e-6));
        const vec4 restored = normals(MapRole::Normal, {.ldr = Image8({1, 1}, {204, 128, 0, 255})}).at(0, 0);
        CHECK(restored.z == Approx(0.8).margin(0.005));
    });
}

TEST_CASE("the mip level is the one whose texels are 0.7 of a pixel wide") {
    onBothBackends([](Renderer& renderer) {
        // Stripes of 4 texels stand out whole on level 2, and are gone from level 3.
        const TextureMap map{.image = imageOf({64, 64}, [](int x, int) { return Rgba8(x & 4 ? 240 : 0, 0, 0, 255); })};
        const auto darkStripeOn = [&](float level) {
            const float texelsToPixel = std::exp2(level) / 0.7f;
            TextureMap scaled = map;
            scaled.scale = vec2(texelsToPixel / 4);
            scaled.offset.x = (2 - texelsToPixel / 2) / 64;  // The first pixel is in the middle of the stripe.
            return redRow(test::filmOf(renderer, mappedSquare(scaled, 16), {.surface = true}))[0];
        };
        CHECK(darkStripeOn(2) == 0);
        CHECK(darkStripeOn(2.5f) == 60);
        CHECK(darkStripeOn(3) == 120);
    });
}

TEST_CASE("a normal map's red leans right and its green up, and a bump map's slope leans downhill") {
    onBothBackends([](Renderer& renderer) {
        const auto normalUnder = [&](const TextureMap& map, float stretch = 1) {
            Scene scene = mappedSquare(map, 1);
            if (stretch < 0) {
                scene.nodes.edit(0).shape = ModelUse{makeModel(Mesh{.positions = {{0, 0, 0}, {2, 0, 0}, {0, 2, 0}},
                                                                    .uvs = {{0, 1}, {2, 1}, {0, -1}},
                                                                    .triangles = {{0, 1, 2}}})};
            }
            scene.nodes.edit(0).transform = {.translation = {0.5f - stretch / 2, 0, 0}, .scale = {stretch, 1, 1}};
            return vec3(test::filmOf(renderer, scene, {.surface = true}).normalDepth.pixels[0]);
        };
        const vec3 lean = glm::normalize(vec3(64, 32, 105));
        TextureMap map{MapRole::Normal, imageOf({1, 1}, [](int, int) { return Rgba8(192, 160, 233, 255); })};
        CHECK(glm::distance(normalUnder(map), lean) < 1e-3f);
        CHECK(glm::distance(normalUnder(map, -1), lean * vec3(-1, 1, 1)) < 1e-3f);
        map.scale.y = -1;
        CHECK(glm::distance(normalUnder(map), lean * vec3(1, -1, 1)) < 1e-3f);

        // White is 0.004 of the side high, so 40 levels to each of 512 texels is a slope of 0.321.
        const auto ramp = [](int x, int) { return Rgba8(std::clamp(128 + 40 * (x - 256), 0, 255), 0, 0, 255); };
        const TextureMap bump{.role = MapRole::Bump, .image = imageOf({512, 512}, ramp), .filter = Filter::Nearest};
        CHECK(glm::distance(normalUnder(bump), glm::normalize(vec3(-0.321f, 0, 1))) < 0.01f);
    });
}

TEST_CASE("an edge is sharp at the focus distance, and elsewhere blurred by the circle of confusion") {
    onBothBackends([](Renderer& renderer) {
        Scene scene{.camera = {.eye = {0, 0, 4},
                               .lookAt = vec3(0),
                               .window = ScreenWindow{-0.05f, 0.05f, -1e-4f, 1e-4f},
                               .aperture = 0.2f},
                    .settings = {.size = {20, 1}, .samples = 2048},
                    .sky = {.kind = SkyKind::Color, .color = vec3(0)}};
        add(scene, Quad{{0, -5, 0}, {5, 0, 0}, {0, 10, 0}}, {.color = vec3(0), .emission = vec3(1)});
        scene.camera.focusDistance = 4;
        const Film sharp = test::filmOf(renderer, scene, {.surface = true});
        CHECK(sharp.color.at(9, 0).r == Approx(0).margin(1e-3));
        CHECK(sharp.color.at(10, 0).r == Approx(1).margin(1e-3));

        // The lens covers a disc of radius 0.2 * (4 - 2) / 2 on the edge's plane, which is 10 pixels.
        scene.camera.focusDistance = 2;
        const Film blurred = test::filmOf(renderer, scene, {.surface = true});
        for (int x = 0; x < 20; ++x) {
            const double offset = (x - 9.5) / 10;
            const double fraction = 0.5 + (std::asin(offset) + offset * std::sqrt(1 - offset * offset)) / kPi;
            CHECK(blurred.color.at(x, 0).r == Approx(fraction).margin(0.02));
        }
    });
}

TEST_CASE("the film's mean holds to 0.01 % at the limit on samples", "[slow]") {
    onBothBackends([](Renderer& renderer) {
        // Samples are 1 where they meet the quad, which covers 0.702 of the pixel. So late, each moves the mean by
        // less than half a float's last place.
        Scene scene = mappedSquare({}, 1);
        scene.materials.edit(0) = {.color = vec3(0), .emission = vec3(1)};
        scene.sky = {.kind = SkyKind::Color, .color = vec3(0)};
        std::get<Quad>(scene.nodes.edit(0).shape).edgeU.x = 0.702f;
        scene.settings.samples = limits::kSamples;
        constexpr int kLast = 1 << 15;
        renderer.setScene(scene);
        renderer.startFrame({scene.camera, scene.settings});
        Film film = renderer.readFilm();
        film.color.pixels[0] = vec4(vec3(0.5f), limits::kSamples - kLast);
        renderer.writeFilm(film);
        renderer.trace({0, 0, 1, 1}, kLast);
        const double gain = (0.702 - 0.5) * kLast / limits::kSamples;
        CHECK(renderer.readFilm().color.pixels[0].r - 0.5 == Approx(gain).epsilon(0.005));
    });
}

}  // namespace
}  // namespace raywalk::test
