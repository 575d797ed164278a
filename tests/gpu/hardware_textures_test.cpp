// Textures filtered by the device's samplers.

#include <random>

#include "engine/bench/mixed_scene.h"
#include "gpu/pictures.h"
#include "gpu/scene/device_scene.h"
#include "gpu/scene/srgb_texels.h"
#include "gpu/vulkan/stream.h"
#include "image/image_file.h"
#include "pack/packer.h"
#include "support/vulkan.h"

namespace raywalk::test {
namespace {

bool usesSamplers(const Device& device) {
    const bool uses = device.info().descriptorIndexing && !device.isSoftware();
    if (!uses) WARN("TEST SKIPPED: this device does not use its samplers");
    return uses;
}

// Each level is from `low` up to `low + spread`.
std::shared_ptr<const TextureImage> speckles(Size size, unsigned low, unsigned spread, unsigned seed = 1) {
    std::mt19937 random(seed);
    Image8 levels(size);
    const auto level = [&] { return low + random() % spread; };
    for (Rgba8& texel : levels.pixels) texel = {level(), level(), level(), 255};
    return std::make_shared<const TextureImage>(TextureImage{.ldr = std::move(levels)});
}

// A strip of floor for each map, running far enough to use every mip level.
Scene stripsOf(const std::vector<TextureMap>& maps) {
    Scene scene{.camera = {.eye = {0, 1.5f, 0}, .lookAt = {0, 0, -2}},
                .settings = {.size = {96, 64}, .samples = 2},
                .ambient = vec3(1)};
    const float width = 4 / float(maps.size());
    for (const TextureMap& map : maps) {
        const auto index = std::uint32_t(scene.nodes.size());
        scene.materials.push_back({.color = vec3(1), .maps = {map}});
        scene.nodes.push_back(
            {.shape = Quad{{width * float(index) - 2, 0, 0}, {width, 0, 0}, {0, 0, -20}}, .material = index});
    }
    return scene;
}

Scene stripsOf(int count, Size size) {
    std::vector<TextureMap> maps(count);
    for (int i = 0; i < count; ++i) maps[i].image = speckles(size, 0, 256, i);
    return stripsOf(maps);
}

std::vector<std::uint32_t> mipChainOf(const Scene& scene) {
    Packer packer;
    packer.update(scene);
    const auto texels = packer.packed().texels.at({0, packer.packed().texels.allocator().end()});
    return {texels.begin(), texels.end()};
}

}  // namespace

TEST_CASE("only an sRGB image with sharp contrast needs its squares") {
    const Size size{70, 40};
    CHECK(filtersAlikeAsSrgb(mipChainOf(stripsOf({{.image = speckles(size, 100, 40), .srgb = true}})), size));
    CHECK_FALSE(filtersAlikeAsSrgb(mipChainOf(stripsOf({{.image = speckles(size, 0, 256), .srgb = true}})), size));
}

TEST_CASE("samplers wrap, filter and decode as the reference does") {
    ValidatedDevice device;
    if (!usesSamplers(device)) return;
    const auto renderer = makeGpuRenderer(device, {.interactive = true, .maxSamplers = GENERATE(UINT32_MAX, 16u)});
    const auto sharp = speckles({7, 5}, 0, 256);
    const auto soft = speckles({64, 32}, 120, 30);
    for (const Filter filter : {Filter::Trilinear, Filter::Bilinear, Filter::Nearest}) {
        for (const bool spans : {false, true}) {
            std::vector<TextureMap> maps{{.image = sharp, .srgb = true},
                                         {.image = sharp, .wrapU = Wrap::Mirror, .wrapV = Wrap::Clamp},
                                         {.image = sharp, .srgb = true, .wrapU = Wrap::Clamp, .wrapV = Wrap::Mirror},
                                         {.image = soft, .srgb = true}};
            for (TextureMap& map : maps) {
                map.filter = filter;
                map.spansTexelCenters = spans;
                map.offset = {-0.7f, -30};
                map.scale = {2.5f, 33};
            }
            Scene scene = stripsOf(maps);
            if (spans) scene.sky = {.kind = SkyKind::Image, .image = speckles({16, 8}, 0, 256)};
            INFO("filter " << int(filter) << ", spans " << spans);
            checkAlike("samplers", pictureOf(*renderer, scene), referenceOf(scene));
        }
    }
}

TEST_CASE("samplers filter float and 16-bit maps as the reference does") {
    ValidatedDevice device;
    if (!usesSamplers(device)) return;
    const Size size{7, 5};
    const auto levels = std::make_shared<const TextureImage>(
        TextureImage{.ldr = speckles(size, 60, 196)->ldr, .lowBytes = speckles(size, 0, 256, 2)->ldr});
    const auto floats = std::make_shared<const TextureImage>(TextureImage{.hdr = hdrFromLdr(levels->ldr)});
    Scene scene = stripsOf({{.image = levels, .srgb = true, .scale = {2, 30}},
                            {.image = floats, .scale = {2, 30}},
                            {.role = MapRole::Emission, .image = floats, .scale = {2, 30}},
                            {.role = MapRole::Normal, .image = levels, .scale = {2, 30}}});
    scene.ambient = vec3(0.2f);
    scene.lights.push_back({.position = {1, 2, -2}});
    scene.materials.edit(2).emission = vec3(0.5f);
    checkAlike("deep-maps", pictureOf(*makeGpuRenderer(device), scene), referenceOf(scene));
}

TEST_CASE("paths that bounce off normal maps go where the reference's do") {
    ValidatedDevice device;
    if (!usesSamplers(device)) return;
    Scene scene = mixedScene();
    scene.settings = {.size = {96, 54}, .integrator = Integrator::Path, .samples = 2, .depth = 6};
    scene.materials.edit(0).maps.push_back({MapRole::Bump, speckles({256, 256}, 0, 256)});
    checkAlike("sampled-normals", pictureOf(*makeGpuRenderer(device), scene), referenceOf(scene));
}

TEST_CASE("images share allocations, are held once, and give their memory back") {
    ValidatedDevice device;
    if (!usesSamplers(device)) return;
    Packer packer;
    HardwareTextures textures(device, UINT32_MAX, UINT32_MAX);
    Scene scene = stripsOf(300, {64, 64});
    for (int edit = 0; edit < 40; ++edit) {
        scene.materials.edit(edit % 2).maps[0].image = speckles({256, 256}, 0, 256, edit);
        packer.update(scene);
        const std::uint64_t before = textures.uploadedBytes();
        REQUIRE_FALSE(textures.update(packer.packed()));
        if (edit > 0) CHECK(textures.uploadedBytes() - before == 4 * (256 * 256 * 4 - 1) / 3);
        CHECK(textures.allocationCount() <= 4);
    }

    Stream stream(device);
    DeviceScene onDevice(device, stream, {});
    onDevice.update(packer.packed());
    CHECK(onDevice.images().size() >= 300);
    CHECK(onDevice.tables()[shader::kTableTexels].uploadedBytes() == 0);
}

TEST_CASE("an image larger than the staging buffer arrives whole") {
    ValidatedDevice device;
    if (!usesSamplers(device)) return;
    const Scene scene = stripsOf({{.image = speckles({1500, 1501}, 0, 256), .srgb = true, .filter = Filter::Nearest}});
    checkAlike("large-image", pictureOf(*makeGpuRenderer(device), scene), referenceOf(scene));
}

TEST_CASE("the shader filters, and says so, while a scene has more images than the device binds") {
    ValidatedDevice device;
    if (!usesSamplers(device)) return;
    int warnings = 0;
    const auto renderer =
        makeGpuRenderer(device, {.onWarning = [&](const std::string&) { ++warnings; }, .maxImages = 3});
    for (const auto& [images, warned] : {std::pair{3, 0}, {4, 1}, {5, 1}, {2, 1}, {4, 2}}) {
        const Scene scene = stripsOf(images, {9, 40});
        checkAlike("many-images", pictureOf(*renderer, scene), referenceOf(scene));
        CHECK(warnings == warned);
    }
}

}  // namespace raywalk::test
