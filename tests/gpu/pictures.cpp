#include "gpu/pictures.h"

#include <array>

#include "cpu/cpu_renderer.h"
#include "formats/defaults.h"
#include "formats/load.h"
#include "image/image_file.h"
#include "render/schedule.h"
#include "render/tone_mapping.h"
#include "support/catch.h"
#include "support/folders.h"

namespace raywalk::test {

Scene shippedScene(const std::filesystem::path& name) {
    LoadedScene loaded = loadScene(sourceFolder() / "scenes" / name);
    RenderSettings& settings = loaded.scene.settings;
    settings.size = {128, 128 * settings.size.height / settings.size.width};
    settings.samples = std::min(settings.samples, 4);
    settings.adaptiveThreshold.reset();
    applyDefaults(loaded);
    return loaded.scene;
}

FrameParams paramsOf(const Scene& scene) {
    return {scene.camera, scene.settings};
}

Film filmOf(Renderer& renderer, const Scene& scene) {
    renderer.setScene(scene);
    runSchedule(renderer, paramsOf(scene));
    CHECK(renderer.statistics().badSamples == 0);
    return renderer.readFilm();
}

Image8 pictureOf(Renderer& renderer, const Scene& scene) {
    return toneMapped(resolveFilm(filmOf(renderer, scene), scene.settings), scene.settings);
}

Image8 referenceOf(const Scene& scene) {
    return pictureOf(*makeCpuRenderer(), scene);
}

bool areAlike(const ImageDiff& diff) {
    return diff.meanError < 0.25 && diff.outlierShare < 0.003;
}

void checkAlike(const std::string& name, const Image8& picture, const Image8& reference) {
    const ImageDiff diff = compare(picture, reference);
    const std::filesystem::path file = buildFolder() / ("differs-" + name + ".png");
    if (!areAlike(diff)) writeImage(file, sideBySide(std::array{picture, reference, heatMap(picture, reference)}));
    INFO("mean error " << diff.meanError << ", " << diff.outlierPixels << " outliers; see " << file);
    CHECK(areAlike(diff));
}

}  // namespace raywalk::test
