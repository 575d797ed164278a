#include <algorithm>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/engine_options.h"
#include "cli/hints.h"
#include "cli/outputs.h"
#include "cli/shipped_scenes.h"
#include "core/error.h"
#include "core/files.h"
#include "engine/comparison.h"
#include "engine/render.h"

namespace raywalk {
namespace {

Image8 asLdr(const Image8& ldr) {
    return ldr;
}

Image8 asLdr(const ImageF& hdr) {
    return ldrFromHdr(hdr);
}

template <typename Pixel>
ImageComparison comparePictures(const Options& options, std::string name, std::array<std::string, 2> labels,
                                const Image<Pixel>& first, const Image<Pixel>& second) {
    const DiffFlags& flags = options.diff;
    ImageComparison comparison{std::move(name), std::move(labels), compare(first, second, flags.limits.compare)};
    comparison.passed = flags.limits.allow(comparison.diff);
    if (options.output.empty() && flags.html.empty()) return comparison;
    const std::array<Image8, 3> pictures{asLdr(first), asLdr(second), heatMap(first, second)};
    if (!options.output.empty()) writeImage(options.output, sideBySide(pictures));
    if (!flags.html.empty()) {
        std::ranges::transform(pictures, comparison.pngs.begin(),
                               [](const Image8& picture) { return encodeImage(picture, ImageFormat::Png); });
    }
    return comparison;
}

Image8 renderedLdr(const Engine& engine, const Scene& scene) {
    const auto renderer = engine.rendererFor(scene);
    ProgressBar bar(rowOf(kBackends, engine.backend()).key);
    return ldrImageOf(render(*renderer, scene, {}, bar.progress(), consoleLog()));
}

// Against its stored picture if there are references, and else against the CPU's.
ImageComparison compareScene(const Options& options, const Engine& engine, const std::string& name) {
    const std::filesystem::path file = findScene(name);
    const OpenedScene loaded = openScene(file, options.scene, consoleLog());
    checkWritable(options.output, loaded.files);
    if (options.diff.references.empty()) {
        const Engine reference({.backend = Backend::Cpu});
        return comparePictures(options, name, {"vulkan", "cpu"}, renderedLdr(engine, loaded.scene),
                               renderedLdr(reference, loaded.scene));
    }
    const std::filesystem::path stored = options.diff.references / file.stem().concat(".png");
    checkWritable(options.output, {&stored, 1});
    const Image8 expected = readLdrImage(stored);
    return comparePictures(options, name, {"rendered", stored.string()}, renderedLdr(engine, loaded.scene), expected);
}

struct DiffResult {
    std::vector<ImageComparison> comparisons;
    int errorStatus = kExitSuccess;  // The worst, of the scenes that could not be compared.
};

DiffResult compareScenes(const Options& options) {
    const bool bothBackends = options.diff.references.empty();
    if (bothBackends && options.engine.backend != Backend::Auto) {
        throw InputError("diff renders on both back ends; --backend only goes with --references");
    }
    if (options.inputs.size() > 1 && !options.output.empty()) {
        throw InputError("-o holds one comparison; --html FILE holds many");
    }
    EngineOptions chosen = options.engine;
    chosen.backend = bothBackends ? Backend::Vulkan : resolveBackend(chosen, consoleLog());
    std::optional<Engine> engine;
    DiffResult result;
    std::vector<ImageComparison>& comparisons = result.comparisons;
    // One bad scene must not hide the results of the others.
    const auto fail = [&](const std::string& name, const std::string& cause, int status) {
        printProblem(cause);
        comparisons.push_back({.name = name, .error = cause});
        result.errorStatus = std::max(result.errorStatus, status);
    };
    for (const std::string& name : options.inputs) {
        if (!engine) engine.emplace(chosen, consoleLog());
        try {
            comparisons.push_back(compareScene(options, *engine, name));
        } catch (const InputError& error) {
            fail(name, explained(error), kExitBadInput);
        } catch (const DeviceError& error) {
            fail(name, located({name}, explained(error)), kExitDeviceFailed);
            engine.reset();  // It may be lost.
        } catch (const std::bad_alloc&) {
            fail(name, located({name}, "out of memory"), kExitDeviceFailed);
        }
        if (!options.json && comparisons.back().error.empty()) printResult(comparisonLine(comparisons.back()) + "\n");
    }
    return result;
}

DiffResult compareFiles(const Options& options) {
    const std::vector<std::string>& names = options.inputs;
    if (names.size() != 2) throw InputError("diff takes two pictures, or any number of scenes");
    const auto compareThese = [&](const auto& first, const auto& second) {
        return comparePictures(options, names[0] + " against " + names[1], {names[0], names[1]}, first, second);
    };
    const AnyImage first = readImage(names[0]);
    const AnyImage second = readImage(names[1]);
    const auto ldr = [](const auto& image) { return asLdr(image); };
    // LDR stops at white, so an HDR picture that is compared with it must too.
    const ImageComparison comparison = std::holds_alternative<ImageF>(first) && std::holds_alternative<ImageF>(second)
                                           ? compareThese(std::get<ImageF>(first), std::get<ImageF>(second))
                                           : compareThese(std::visit(ldr, first), std::visit(ldr, second));
    if (!options.json) printResult(comparisonLine(comparison) + "\n");
    return {.comparisons = {comparison}};
}

}  // namespace

int diffCommand(const Options& options) {
    const std::vector<std::filesystem::path> files(options.inputs.begin(), options.inputs.end());
    checkOutputsDiffer(options);
    if (!options.output.empty()) checkPictureOutput(pictureOutputOf(options), files);
    checkWritable(options.diff.html, files);
    const auto [comparisons, errorStatus] =
        std::ranges::any_of(files, hasImageExtension) ? compareFiles(options) : compareScenes(options);
    if (options.json) printResult(comparisonsJson(comparisons));
    if (!options.diff.html.empty()) writeFile(options.diff.html, comparisonsHtml(comparisons));
    if (errorStatus != kExitSuccess) return errorStatus;
    return std::ranges::all_of(comparisons, &ImageComparison::passed) ? kExitSuccess : kExitPicturesDiffer;
}

}  // namespace raywalk
