#include "engine/batch/merge.h"

#include <map>

#include <fmt/core.h>

#include "core/error.h"
#include "core/text.h"
#include "engine/batch/film_file.h"
#include "engine/batch/film_migration.h"
#include "engine/output/finishing.h"
#include "render/frame_record.h"

// Merging copies each shard's pixels into one film, and finishes that as a single run would. No pixel is in two shards,
// so nothing is averaged and the picture is exact. Every header is checked against the first, and against the first of
// its own format, as digests of different formats cannot be compared.
namespace raywalk {
namespace {

constexpr int kMissingPartsNamed = 20;

// Empty if none is missing.
std::string missingParts(const std::map<int, std::filesystem::path>& found, int parts) {
    std::string names;
    int missing = 0;
    for (int part = 1; part <= parts; ++part) {
        if (found.contains(part) || ++missing > kMissingPartsNamed) continue;
        names += fmt::format("{}{}/{}", names.empty() ? "" : ", ", part, parts);
    }
    if (missing > kMissingPartsNamed) names += fmt::format(" and {} more", missing - kMissingPartsNamed);
    return missing > 0 ? fmt::format("{} missing: {}", counted(missing, "part"), names) : "";
}

void checkBelongs(const FilmHeader& part, const std::filesystem::path& file, const FilmHeader& first,
                  const std::filesystem::path& firstFile, const Log& log) {
    const bool sameFormat = part.format == first.format;
    const bool sameJob = sameFormat ? part.job == first.job && part.settings == first.settings
                                    : sameSettingsAcrossFormats(part.settings, first.settings);
    if (!sameJob || part.layers.variance != first.layers.variance || part.layers.aovs != first.layers.aovs ||
        part.coverage.region != first.coverage.region ||
        (part.kind == first.kind && part.truthChannels != first.truthChannels)) {
        throw InputError({file},
                         fmt::format("is from another render than {}: the scene, its files or the options differ",
                                     firstFile.string()));
    }
    if (part.coverage.parts != first.coverage.parts) {
        throw InputError({file}, fmt::format("is one of {} parts, but {} is one of {}", part.coverage.parts,
                                             firstFile.string(), first.coverage.parts));
    }
    if (!sameFormat) {
        log.warn(located(
            {file},
            fmt::format("was written by another version of raywalk than {}, so only their settings can be compared",
                        firstFile.string())));
    }
    if (part.backend != first.backend) {
        log.warn(located({file}, fmt::format("was rendered by {}, and {} by {}; they round differently", part.backend,
                                             firstFile.string(), first.backend)));
    }
}

Film filmForAll(const FilmHeader& part) {
    FrameParams whole{.settings = part.settings, .layers = part.layers, .coverage = {part.coverage.region}};
    whole.layers.residual = false;  // No sample is added.
    whole.settings.samples = 1;
    whole.settings.adaptiveThreshold.reset();
    return emptyFilm(whole);
}

PictureOutput asThePartsSay(PictureOutput output, bool choseDenoiser, const FilmHeader& parts, const Log& log) {
    if (output.layers && !parts.layers.aovs) throw InputError("these parts hold no layers", Hint::RenderWithLayers);
    if (choseDenoiser && !parts.settings.denoise)
        throw InputError("these parts cannot be denoised", Hint::RenderForDenoising);
    if (!choseDenoiser) output.denoiser = parts.denoiser;
    output.exr = exrHeaderOf(
        {.camera = parts.camera.value_or(Camera{}), .settings = parts.settings, .coverage = parts.coverage});
    if (!parts.camera) output.exr.matrices.clear();
    warnIfAlphaIsLost(parts.settings, output.file, log);
    if (parts.writesLayers && imageFormatFor(output.file) == ImageFormat::Exr) {
        output.layers = true;
    } else if (parts.writesLayers) {
        log.warn(located({output.file}, "cannot hold the parts' layers; only an .exr file can"));
    }
    return output;
}

}  // namespace

MergeResult mergeParts(std::span<const std::filesystem::path> parts, const MergeOptions& options, const Log& log) {
    const PictureOutput asked{options.file, options.layers, options.denoiser.value_or(Denoiser::Auto),
                              options.sampleMap};
    checkPictureOutput(asked, parts);
    std::map<int, std::filesystem::path> found;
    FilmHeader first;
    std::map<int, std::pair<FilmHeader, std::filesystem::path>> firstOfFormat;
    Film film;
    ExrLayers truth;
    MergeResult result;
    for (const std::filesystem::path& file : parts) {
        FilmFile part(file);
        const Coverage& coverage = part.header().coverage;
        if (found.empty()) {
            first = part.header();
            film = filmForAll(first);
        }
        checkBelongs(part.header(), file, first, parts.front(), log);
        const auto& [peer, peerFile] =
            firstOfFormat.try_emplace(part.header().format, part.header(), file).first->second;
        checkBelongs(part.header(), file, peer, peerFile, {});
        if (part.header().kind == FilmKind::Checkpoint) ++result.checkpoints;
        if (const auto [other, isNew] = found.emplace(coverage.part, file); !isNew) {
            throw InputError({file}, fmt::format("is part {}/{}, and so is {}", coverage.part, coverage.parts,
                                                 other->second.string()));
        }
        part.copyInto(film);
        part.copyTruthInto(truth);
    }
    if (const std::string missing = missingParts(found, first.coverage.parts); !missing.empty()) {
        if (result.checkpoints == 0) throw InputError(missing);
        log.warn(missing + "; their tiles are filled in from the others");
    }
    result.samples = maxSamples(film);
    PictureOutput output = asThePartsSay(asked, options.denoiser.has_value(), first, log);
    if (!truth.channels.empty() && result.checkpoints > 0) {
        log.warn("a checkpoint holds no AOVs, so those of the finished parts are left out");
    } else if (!truth.channels.empty() && !writesExr(output)) {
        log.warn(located({output.file}, "cannot hold the parts' AOVs; only an .exr file can"));
    } else {
        output.exr.channels = std::move(truth.channels);
        output.exr.texts = std::move(truth.texts);
    }
    writeSampleMap(output.sampleMap, film, first.settings, first.coverage);
    writePicture(output, finishedFrame(std::move(film), first.settings, first.coverage, true));
    return result;
}

}  // namespace raywalk
