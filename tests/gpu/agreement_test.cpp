#include <algorithm>

#include "core/files.h"
#include "formats/load.h"
#include "gpu/pictures.h"
#include "gpu/random_world.h"
#include "gpu/vulkan/faults.h"
#include "image/image_file.h"
#include "support/folders.h"
#include "support/vulkan.h"

namespace raywalk::test {

TEST_CASE("every shipped scene looks the same on both back ends") {
    ValidatedDevice device;
    const std::filesystem::path folder = sourceFolder() / "scenes";
    int count = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        const std::filesystem::path name = entry.path().lexically_relative(folder);
        if (*name.begin() == "assets" || std::ranges::count(sceneExtensions(), name.extension().string()) == 0)
            continue;
        INFO(name);
        const Scene scene = shippedScene(name);
        const Image8 reference = referenceOf(scene);
        CHECK(compare(reference, Image8(reference.size, {0, 0, 0, 255})).meanError > 5);
        checkAlike(name.stem().string(), pictureOf(*makeGpuRenderer(device), scene), reference);
        ++count;
    }
    CHECK(count >= 10);
}

TEST_CASE("the comparison notices a shader that drops refractions from its stack") {
    const ScratchFolder scratch;
    std::filesystem::copy(sourceFolder() / "shaders", scratch.path(), std::filesystem::copy_options::recursive);
    std::string source = readFile(scratch.path() / "trace/stages.glsl");
    const std::string_view condition = "if ((scatters || first || fan) && second)";
    source.replace(source.find(condition), condition.size(), "if (false)");
    scratch.write("trace/stages.glsl", source);

    ValidatedDevice device;
    const Scene scene = shippedScene("default.json");
    const Image8 wrong = pictureOf(*makeGpuRenderer(device, {.shaderFolder = scratch.path()}), scene);
    CHECK_FALSE(areAlike(compare(wrong, referenceOf(scene))));
}

TEST_CASE("random scenes look the same on both back ends, each an edit of the last") {
    const auto integrator = GENERATE(Integrator::Whitted, Integrator::Path);
    ValidatedDevice device;
    const auto renderer = makeGpuRenderer(device, {.interactive = true});
    for (std::uint32_t seed = 0; seed < 12; ++seed) {
        Scene scene = randomWorld(seed);
        scene.settings.integrator = integrator;
        INFO("seed " << seed);
        checkAlike("random-" + std::to_string(seed), pictureOf(*renderer, scene), referenceOf(scene));
    }
}

TEST_CASE("every shipped scene looks like its stored picture") {
    // To renew one, look at the picture that the failure names, and copy it to tests/gpu/references/.
    int count = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(sourceFolder() / "scenes")) {
        const std::filesystem::path name = entry.path().lexically_relative(sourceFolder() / "scenes");
        if (*name.begin() == "assets" || std::ranges::count(sceneExtensions(), name.extension().string()) == 0)
            continue;
        const std::filesystem::path png = name.stem().concat(".png");
        const Image8 picture = referenceOf(shippedScene(name));
        writeImage(buildFolder() / ("reference-" + png.string()), picture);
        INFO("this build's picture is " << buildFolder() / ("reference-" + png.string()));
        checkAlike(name.stem().string(), picture,
                   std::get<Image8>(readImage(sourceFolder() / "tests/gpu/references" / png)));
        ++count;
    }
    CHECK(count >= 10);
}

TEST_CASE("the compute traversal takes over, and says so, when acceleration structures do not fit") {
    ValidatedDevice device;
    if (!device.info().rayQuery || device.isSoftware()) {
        WARN("TEST SKIPPED: this device does not choose ray queries");
        return;
    }
    const Scene scene = randomWorld(3);
    std::string warning;
    const auto renderer = makeGpuRenderer(device, {.onWarning = [&](const std::string& text) { warning = text; }});
    planFaults({.failAllocation = 1});
    checkAlike("fallback", pictureOf(*renderer, scene), referenceOf(scene));
    CHECK(warning.starts_with("using the compute traversal"));
    CHECK(renderer->statistics().traversal == "compute");
}

TEST_CASE("ray queries draw what the reference draws") {
    ValidatedDevice device;
    if (!device.info().rayQuery) {
        WARN("TEST SKIPPED: this device has no VK_KHR_ray_query");
        return;
    }
    const auto integrator = GENERATE(Integrator::Whitted, Integrator::Path);
    const auto renderer = makeGpuRenderer(device, {.traversal = Traversal::Hardware, .interactive = true});
    for (std::uint32_t seed = 0; seed < 12; ++seed) {
        Scene scene = randomWorld(seed);
        scene.settings.integrator = integrator;
        INFO("seed " << seed);
        checkAlike("hardware-" + std::to_string(seed), pictureOf(*renderer, scene), referenceOf(scene));
    }
    CHECK(renderer->statistics().traversal == "hardware");
}

}  // namespace raywalk::test
