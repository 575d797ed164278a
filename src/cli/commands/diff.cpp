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

Image8 shownLevels(const Image8& levels) {
    return levels;
}

Image8 shownLevels(const ImageF& light) {
    return srgbLevels(light);
}

template <typename Pixel>
Comparison comparePictures(const Options& options, std::string name, std::array<std::string, 2> labels,
                           const Image<Pixel>& first, const Image<Pixel>& second) {
    const DiffFlags& flags = options.diff;
    Comparison comparison{std::move(name), std::move(labels), compare(first, second, flags.compare)};
    const ImageDiff& diff = comparison.diff;
    comparison.passed = diff.meanError <= flags.maxMeanError && diff.outlierShare <= flags.maxOutlierShare &&
                        diff.psnr >= flags.minPsnr;
    if (options.output.empty() && flags.html.empty()) return comparison;
    const std::array<Image8, 3> pictures{shownLevels(first), shownLevels(second), heatMap(first, second)};
    if (!options.output.empty()) writeImage(options.output, sideBySide(pictures));
    if (!flags.html.empty()) {
        std::ranges::transform(pictures, comparison.pngs.begin(),
                               [](const Image8& picture) { return encodeImage(picture, ImageFormat::Png); });
    }
    return comparison;
}

Image8 renderedLevels(const Backend& backend, const Scene& scene) {
    const auto renderer = backend.rendererFor(scene);
    traceWithProgress(*renderer, paramsOf(scene), {}, renderer->statistics().backend);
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
    const Image8 expected = readLevels(stored);
    return comparePictures(options, name, {"rendered", stored.string()}, renderedLevels(backend, loaded.scene),
                           expected);
}

std::vector<Comparison> compareScenes(const Options& options) {
    const bool bothBackends = options.diff.references.empty();
    if (bothBackends && options.backend.choice != BackendChoice::Auto) {
        throw InputError("diff renders on both back ends; --backend only goes with --references");
    }
    if (options.inputs.size() > 1 && !options.output.empty()) {
        throw InputError("-o holds one comparison; --html FILE holds many");
    }
    const BackendChoice choice = bothBackends ? BackendChoice::Vulkan : resolveBackend(options.backend);
    std::optional<Backend> backend;
    std::vector<Comparison> comparisons;
    // One bad scene must not hide the results of the others.
    const auto fail = [&](const std::string& name, const std::string& cause, int status) {
        printProblem(cause);
        comparisons.push_back({.name = name, .error = cause, .errorStatus = status});
    };
    for (const std::string& name : options.inputs) {
        if (!backend) backend.emplace(choice, options.backend, false);
        try {
            comparisons.push_back(compareScene(options, *backend, name));
        } catch (const InputError& error) {
            fail(name, error.what(), kExitBadInput);
        } catch (const DeviceError& error) {
            fail(name, located({name}, error.what()), kExitDeviceFailed);
            backend.reset();  // It may be lost.
        } catch (const std::bad_alloc&) {
            fail(name, located({name}, "out of memory"), kExitDeviceFailed);
        }
        if (!options.json && comparisons.back().error.empty()) printResult(comparisonLine(comparisons.back()) + "\n");
    }
    return comparisons;
}

std::vector<Comparison> compareFiles(const Options& options) {
    const std::vector<std::string>& names = options.inputs;
    if (names.size() != 2) throw InputError("diff takes two pictures, or any number of scenes");
    const auto compareThese = [&](const auto& first, const auto& second) {
        return comparePictures(options, names[0] + " against " + names[1], {names[0], names[1]}, first, second);
    };
    const AnyImage first = readImage(names[0]);
    const AnyImage second = readImage(names[1]);
    const auto levels = [](const auto& image) { return shownLevels(image); };
    // Levels stop at white, so light that is compared with them must too.
    const Comparison comparison = std::holds_alternative<ImageF>(first) && std::holds_alternative<ImageF>(second)
                                      ? compareThese(std::get<ImageF>(first), std::get<ImageF>(second))
                                      : compareThese(std::visit(levels, first), std::visit(levels, second));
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
    const int worst = std::ranges::max_element(comparisons, {}, &Comparison::errorStatus)->errorStatus;
    if (worst != kExitSuccess) return worst;
    return std::ranges::all_of(comparisons, &Comparison::passed) ? kExitSuccess : kExitPicturesDiffer;
}

}  // namespace raywalk
