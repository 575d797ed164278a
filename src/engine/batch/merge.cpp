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

constexpr int kMissingShardsNamed = 20;

// Empty if none is missing.
std::string missingShards(const std::map<int, std::filesystem::path>& found, int shards) {
    std::string names;
    int missing = 0;
    for (int shard = 1; shard <= shards; ++shard) {
        if (found.contains(shard) || ++missing > kMissingShardsNamed) continue;
        names += fmt::format("{}{}/{}", names.empty() ? "" : ", ", shard, shards);
    }
    if (missing > kMissingShardsNamed) names += fmt::format(" and {} more", missing - kMissingShardsNamed);
    return missing > 0 ? fmt::format("{} missing: {}", counted(missing, "part"), names) : "";
}

void checkBelongs(const FilmHeader& shard, const std::filesystem::path& file, const FilmHeader& first,
                  const std::filesystem::path& firstFile, const Log& log) {
    const bool sameFormat = shard.format == first.format;
    const bool sameJob = sameFormat ? shard.job == first.job && shard.settings == first.settings
                                    : sameSettingsAcrossFormats(shard.settings, first.settings);
    if (!sameJob || shard.aovs.variance != first.aovs.variance || shard.aovs.surface != first.aovs.surface ||
        shard.subset.region != first.subset.region ||
        (shard.kind == first.kind && shard.truthChannels != first.truthChannels)) {
        throw InputError({file},
                         fmt::format("is from another render than {}: the scene, its files or the options differ",
                                     firstFile.string()));
    }
    if (shard.subset.shardCount != first.subset.shardCount) {
        throw InputError({file}, fmt::format("is one of {} parts, but {} is one of {}", shard.subset.shardCount,
                                             firstFile.string(), first.subset.shardCount));
    }
    if (!sameFormat) {
        log.warn(located(
            {file},
            fmt::format("was written by another version of raywalk than {}, so only their settings can be compared",
                        firstFile.string())));
    }
    if (shard.backend != first.backend) {
        log.warn(located({file}, fmt::format("was rendered by {}, and {} by {}; they round differently", shard.backend,
                                             firstFile.string(), first.backend)));
    }
}

Film filmForAll(const FilmHeader& shard) {
    FrameParams whole{.settings = shard.settings, .aovs = shard.aovs, .subset = {shard.subset.region}};
    whole.aovs.residual = false;  // No sample is added.
    whole.settings.samples = 1;
    whole.settings.adaptiveThreshold.reset();
    return emptyFilm(whole);
}

PictureOutput asTheShardsSay(PictureOutput output, bool choseDenoiser, const FilmHeader& shards, const Log& log) {
    if (output.layers && !shards.aovs.surface) throw InputError("these parts hold no layers", Hint::RenderWithLayers);
    if (choseDenoiser && !shards.settings.denoise)
        throw InputError("these parts cannot be denoised", Hint::RenderForDenoising);
    if (!choseDenoiser) output.denoiser = shards.denoiser;
    output.exr =
        exrHeaderOf({.camera = shards.camera.value_or(Camera{}), .settings = shards.settings, .subset = shards.subset});
    if (!shards.camera) output.exr.matrices.clear();
    warnIfAlphaIsLost(shards.settings, output.file, log);
    if (shards.writesLayers && imageFormatFor(output.file) == ImageFormat::Exr) {
        output.layers = true;
    } else if (shards.writesLayers) {
        log.warn(located({output.file}, "cannot hold the parts' layers; only an .exr file can"));
    }
    return output;
}

}  // namespace

MergeResult mergeShards(std::span<const std::filesystem::path> shards, const MergeOptions& options, const Log& log) {
    const PictureOutput asked{options.file, options.layers, options.denoiser.value_or(Denoiser::Auto),
                              options.sampleMap};
    checkPictureOutput(asked, shards);
    std::map<int, std::filesystem::path> found;
    FilmHeader first;
    std::map<int, std::pair<FilmHeader, std::filesystem::path>> firstOfFormat;
    Film film;
    ExrLayers truth;
    MergeResult result;
    for (const std::filesystem::path& file : shards) {
        FilmFile shard(file);
        const FilmSubset& subset = shard.header().subset;
        if (found.empty()) {
            first = shard.header();
            film = filmForAll(first);
        }
        checkBelongs(shard.header(), file, first, shards.front(), log);
        const auto& [peer, peerFile] =
            firstOfFormat.try_emplace(shard.header().format, shard.header(), file).first->second;
        checkBelongs(shard.header(), file, peer, peerFile, {});
        if (shard.header().kind == FilmKind::Checkpoint) ++result.checkpoints;
        if (const auto [other, isNew] = found.emplace(subset.shard, file); !isNew) {
            throw InputError({file}, fmt::format("is part {}/{}, and so is {}", subset.shard, subset.shardCount,
                                                 other->second.string()));
        }
        shard.copyInto(film);
        shard.copyTruthInto(truth);
    }
    if (const std::string missing = missingShards(found, first.subset.shardCount); !missing.empty()) {
        if (result.checkpoints == 0) throw InputError(missing);
        log.warn(missing + "; their tiles are filled in from the others");
    }
    result.samples = maxSamples(film);
    PictureOutput output = asTheShardsSay(asked, options.denoiser.has_value(), first, log);
    if (!truth.channels.empty() && result.checkpoints > 0) {
        log.warn("a checkpoint holds no AOVs, so those of the finished parts are left out");
    } else if (!truth.channels.empty() && !writesExr(output)) {
        log.warn(located({output.file}, "cannot hold the parts' AOVs; only an .exr file can"));
    } else {
        output.exr.channels = std::move(truth.channels);
        output.exr.texts = std::move(truth.texts);
    }
    writeSampleMap(output.sampleMap, film, first.settings, first.subset);
    writePicture(output, finishedFrame(std::move(film), first.settings, first.subset, true));
    return result;
}

}  // namespace raywalk
