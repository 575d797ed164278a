#include <map>

#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/film_file.h"
#include "cli/still.h"
#include "core/error.h"
#include "render/frame_record.h"

namespace raywalk {
namespace {

constexpr int kMissingPartsNamed = 20;

void checkNoneMissing(const std::map<int, std::filesystem::path>& found, int parts) {
    std::string names;
    int missing = 0;
    for (int part = 1; part <= parts; ++part) {
        if (found.contains(part) || ++missing > kMissingPartsNamed) continue;
        names += fmt::format("{}{}/{}", names.empty() ? "" : ", ", part, parts);
    }
    if (missing > kMissingPartsNamed) names += fmt::format(" and {} more", missing - kMissingPartsNamed);
    if (missing > 0) throw InputError(fmt::format("{} missing: {}", counted(missing, "part"), names));
}

void checkBelongs(const FilmHeader& part, const std::filesystem::path& file, const FilmHeader& first,
                  const std::filesystem::path& firstFile) {
    const bool sameFormat = part.format == first.format;
    if ((sameFormat && part.job != first.job) || part.settings != first.settings || part.layers != first.layers ||
        part.coverage.region != first.coverage.region) {
        throw InputError({file},
                         fmt::format("is from another render than {}: the scene, its files or the options differ",
                                     firstFile.string()));
    }
    if (part.coverage.parts != first.coverage.parts) {
        throw InputError({file}, fmt::format("is one of {} parts, but {} is one of {}", part.coverage.parts,
                                             firstFile.string(), first.coverage.parts));
    }
    if (!sameFormat) {
        printProblem(
            "warning: " +
            located(
                {file},
                fmt::format("was written by another version of raywalk than {}, so only their settings can be compared",
                            firstFile.string())));
    }
    if (part.backend != first.backend) {
        printProblem("warning: " +
                     located({file}, fmt::format("was rendered by {}, and {} by {}; they round differently",
                                                 part.backend, firstFile.string(), first.backend)));
    }
}

Film filmForAll(const FilmHeader& part) {
    FrameParams whole{.settings = part.settings, .layers = part.layers, .coverage = {part.coverage.region}};
    whole.settings.samples = 1;  // No sample is added, so no residual is needed.
    whole.settings.adaptiveThreshold.reset();
    return emptyFilm(whole);
}

// The parts say how their picture is finished, unless the command does.
Options finishingOptions(Options options, const FilmHeader& parts) {
    if (options.layers && !parts.layers.aovs) throw InputError("--layers needs parts that were rendered with it");
    if (options.scene.denoise && !parts.settings.denoise) {
        throw InputError("--denoiser needs parts that were rendered with --denoise");
    }
    if (!options.scene.denoise) options.denoiser = parts.denoiser;
    if (parts.writesLayers && imageFormatFor(options.output) == ImageFormat::Exr) {
        options.layers = true;
    } else if (parts.writesLayers) {
        printProblem("warning: " + located({options.output}, "cannot hold the parts' --layers; only an .exr file can"));
    }
    return options;
}

}  // namespace

int mergeCommand(const Options& options) {
    const std::vector<std::filesystem::path> files(options.inputs.begin(), options.inputs.end());
    checkOutputsDiffer(options);
    checkPictureOutputs(options, files);
    std::map<int, std::filesystem::path> found;
    FilmHeader first;
    Film film;
    for (const std::filesystem::path& file : files) {
        const FilmFile part(file, FilmKind::Part);
        const Coverage& coverage = part.header().coverage;
        if (found.empty()) {
            first = part.header();
            film = filmForAll(first);
        }
        checkBelongs(part.header(), file, first, files.front());
        if (const auto [other, isNew] = found.emplace(coverage.part, file); !isNew) {
            throw InputError({file}, fmt::format("is part {}/{}, and so is {}", coverage.part, coverage.parts,
                                                 other->second.string()));
        }
        part.copyInto(film);
    }
    checkNoneMissing(found, first.coverage.parts);
    const Options finishing = finishingOptions(options, first);

    writeSampleMap(options.sampleMap, film, first.settings, first.coverage);
    writePicture(options.output, finishedExposure(std::move(film), first.settings, first.coverage, true), finishing);
    printNote(fmt::format("wrote {} from {}", options.output.string(), counted(files.size(), "part")));
    return kExitSuccess;
}

}  // namespace raywalk
