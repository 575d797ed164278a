#include <algorithm>

#include "cli/backend.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/diff_report.h"
#include "cli/open_scene.h"
#include "cli/still.h"
#include "core/error.h"
#include "core/files.h"

namespace raywalk {
namespace {

Comparison comparePictures(const Options& options, std::string name, std::array<std::string, 2> labels, Image8 first,
                           Image8 second) {
    const DiffFlags& flags = options.diff;
    Comparison comparison{std::move(name), std::move(labels), compare(first, second, flags.compare)};
    const ImageDiff& diff = comparison.diff;
    comparison.passed = diff.meanError <= flags.maxMeanError && diff.outlierShare <= flags.maxOutlierShare &&
                        diff.psnr >= flags.minPsnr;
    if (options.output.empty() && flags.html.empty()) return comparison;
    Image8 heat = heatMap(first, second);
    const std::array pictures{std::move(first), std::move(second), std::move(heat)};
    if (!options.output.empty()) writeImage(options.output, sideBySide(pictures));
    if (!flags.html.empty()) {
        std::ranges::transform(pictures, comparison.pngs.begin(),
                               [](const Image8& picture) { return encodeImage(picture, ImageFormat::Png); });
    }
    return comparison;
}

Image8 renderedLevels(const Backend& backend, const Scene& scene) {
    const auto renderer = backend.rendererFor(scene);
    traceWithProgress(*renderer, shotOf(scene), {}, renderer->statistics().backend);
    return levelsOf({renderer->readFilm(), scene.settings});
}

// Against its stored picture if there are references, and else against the CPU's.
Comparison compareScene(const Options& options, const Backend& backend, const std::string& name) {
    const std::filesystem::path file = findScene(name);
    const LoadedScene loaded = openScene(file, options.scene);
    checkWritable(options.output, loaded.files);
    if (options.diff.references.empty()) {
        const Backend reference(BackendChoice::Cpu, {}, false);
        return comparePictures(options, name, {"vulkan", "cpu"}, renderedLevels(backend, loaded.scene),
                               renderedLevels(reference, loaded.scene));
    }
    const std::filesystem::path stored = options.diff.references / file.stem().concat(".png");
    checkWritable(options.output, {&stored, 1});
    Image8 expected = readLevels(stored);
    return comparePictures(options, name, {"rendered", stored.string()}, renderedLevels(backend, loaded.scene),
                           std::move(expected));
}

std::vector<Comparison> compareScenes(const Options& options) {
    const bool bothBackends = options.diff.references.empty();
    if (bothBackends && options.backend.choice != BackendChoice::Auto) {
        throw InputError("diff renders on both back ends; --backend only goes with --references");
    }
    if (options.inputs.size() > 1 && !options.output.empty()) {
        throw InputError("-o holds one comparison; --html FILE holds many");
    }
    const Backend backend(bothBackends ? BackendChoice::Vulkan : resolveBackend(options.backend), options.backend,
                          false);
    std::vector<Comparison> comparisons;
    for (const std::string& name : options.inputs) {
        try {
            comparisons.push_back(compareScene(options, backend, name));
            if (!options.json) printResult(comparisonLine(comparisons.back()) + "\n");
        } catch (const InputError& error) {  // One bad scene must not hide the results of the others.
            printProblem(error.what());
            comparisons.push_back({.name = name, .error = error.what()});
        }
    }
    return comparisons;
}

std::vector<Comparison> compareFiles(const Options& options) {
    const std::vector<std::string>& names = options.inputs;
    if (names.size() != 2) throw InputError("diff takes two pictures, or any number of scenes");
    const Comparison comparison = comparePictures(options, names[0] + " against " + names[1], {names[0], names[1]},
                                                  readLevels(names[0]), readLevels(names[1]));
    if (!options.json) printResult(comparisonLine(comparison) + "\n");
    return {comparison};
}

}  // namespace

int diffCommand(const Options& options) {
    const std::vector<std::filesystem::path> files(options.inputs.begin(), options.inputs.end());
    checkOutputsDiffer(options);
    if (!options.output.empty()) checkPictureOutputs(options, files);
    checkWritable(options.diff.html, files);
    const auto comparisons = std::ranges::any_of(files, namesPicture) ? compareFiles(options) : compareScenes(options);
    if (options.json) printResult(comparisonsJson(comparisons));
    if (!options.diff.html.empty()) writeFile(options.diff.html, comparisonsHtml(comparisons));
    if (!std::ranges::all_of(comparisons, &std::string::empty, &Comparison::error)) return kExitBadInput;
    return std::ranges::all_of(comparisons, &Comparison::passed) ? kExitSuccess : kExitPicturesDiffer;
}

}  // namespace raywalk
