#include "gpu/pictures.h"

#include <array>

#include "engine/engine.h"
#include "formats/load.h"
#include "formats/setup/defaults.h"
#include "image/image_file.h"
#include "support/catch.h"
#include "support/folders.h"

namespace raywalk::test {

Scene shippedScene(const std::filesystem::path& name) {
    LoadedScene loaded = loadScene(sourceFolder() / "scenes" / name);
    RenderSettings& settings = loaded.scene.settings;
    settings.size = {128, 128 * settings.size.height / settings.size.width};
    settings.samples = std::min(settings.samples, 4);
    settings.adaptiveThreshold.reset();
    settings.denoise = false;
    applyDefaults(loaded);
    return loaded.scene;
}

RenderedFrame frameOf(Renderer& renderer, const Scene& scene) {
    renderer.setScene(scene);
    return render(renderer, scene, {}, {}, {.onWarning = [](const std::string& warning) { FAIL_CHECK(warning); }});
}

Image8 pictureOf(Renderer& renderer, const Scene& scene) {
    return ldrImageOf(frameOf(renderer, scene));
}

Image8 referenceOf(const Scene& scene) {
    return pictureOf(*Engine({.backend = Backend::Cpu}).rendererFor(scene), scene);
}

bool areAlike(const ImageDiff& diff) {
    return diff.meanError < 0.25 && diff.outlierFraction < 0.003;
}

void checkAlike(const std::string& name, const Image8& picture, const Image8& reference) {
    const ImageDiff diff = compare(picture, reference);
    const std::filesystem::path file = buildFolder() / ("differs-" + name + ".png");
    if (!areAlike(diff)) writeImage(file, sideBySide(std::array{picture, reference, heatMap(picture, reference)}));
    INFO("mean error " << diff.meanError << ", " << diff.outlierPixels << " outliers; see " << file);
    CHECK(areAlike(diff));
}

}  // namespace raywalk::test
