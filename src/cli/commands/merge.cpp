#include <map>

#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/film_file.h"
#include "cli/still.h"
#include "core/error.h"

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
    if (part.job != first.job || part.settings != first.settings || part.layers != first.layers) {
        throw InputError({file},
                         fmt::format("is from another render than {}: the scene, its files or the options differ",
                                     firstFile.string()));
    }
    if (part.coverage.parts != first.coverage.parts) {
        throw InputError({file}, fmt::format("is one of {} parts, but {} is one of {}", part.coverage.parts,
                                             firstFile.string(), first.coverage.parts));
    }
    if (part.backend != first.backend) {
        printProblem("warning: " +
                     located({file}, fmt::format("was rendered by {}, and {} by {}; they round differently",
                                                 part.backend, firstFile.string(), first.backend)));
    }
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
        if (found.empty()) first = part.header();
        checkBelongs(part.header(), file, first, files.front());
        if (const auto [other, isNew] = found.emplace(coverage.part, file); !isNew) {
            throw InputError({file}, fmt::format("is part {}/{}, and so is {}", coverage.part, coverage.parts,
                                                 other->second.string()));
        }
        part.copyInto(film);
    }
    checkNoneMissing(found, first.coverage.parts);
    if (options.layers && !first.layers.guides) throw InputError("--layers needs parts that were rendered with it");
    if (options.scene.denoise && !first.settings.denoise) {
        throw InputError("--denoiser needs parts that were rendered with --denoise");
    }

    writeSampleMap(options.sampleMap, film, first.settings, first.coverage);
    writePicture(options.output, finishedExposure(std::move(film), first.settings, first.coverage, true), options);
    printNote(fmt::format("wrote {} from {}", options.output.string(), counted(files.size(), "part")));
    return kExitSuccess;
}

}  // namespace raywalk
