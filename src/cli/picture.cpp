#include "cli/picture.h"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "core/error.h"
#include "core/files.h"
#include "core/platform_replacement.h"
#include "render/film_edits.h"
#include "render/tone_mapping.h"

namespace raywalk {
namespace {

ImageF lightOf(const Exposure& exposure, Denoiser denoiser) {
    const auto& [film, settings] = exposure;
    if (!settings.denoise || settings.show != Show::Color) return resolveFilm(film, settings);
    return resolveFilm({.color = denoisedColor(film, denoiser)}, settings);
}

ExrLayers exrLayersOf(const Exposure& exposure) {
    const Size size = exposure.settings.size;
    ExrLayers layers{ImageF(size), ImageF(size), Image<float>(size)};
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            const vec4 albedo = exposure.film.albedo.at(x, y);
            const vec4 normalDepth = exposure.film.normalDepth.at(x, y);
            layers.albedo.at(x, y) = vec3(albedo);
            layers.normal.at(x, y) = vec3(normalDepth);
            // Misses count as 0 in the mean, which would pull outlines towards the eye.
            layers.depth.at(x, y) = albedo.w > 0 ? normalDepth.w / albedo.w : 0;
        }
    }
    return layers;
}

}  // namespace

void checkWritable(const std::filesystem::path& file, std::span<const std::filesystem::path> inputs) {
    if (file.empty()) return;
    std::error_code ignored;
    for (const std::filesystem::path& input : inputs) {
        if (std::filesystem::equivalent(file, input, ignored)) {
            throw InputError({file}, "is one of the inputs, so it is not overwritten; choose another name");
        }
    }
    const Replacement trial(file);
}

void checkPictureOutputs(const Options& options, std::span<const std::filesystem::path> inputs) {
    if (options.output.empty()) throw InputError("-o FILE is missing: say where the picture goes");
    if (imageFormatFor(options.output) != ImageFormat::Exr && options.layers) {
        throw InputError({options.output}, "cannot hold --layers; expected an .exr file");
    }
    requireDenoiser(options.denoiser);
    if (!options.sampleMap.empty()) (void)imageFormatFor(options.sampleMap);
    checkWritable(options.output, inputs);
    checkWritable(options.sampleMap, inputs);
}

void checkOutputsDiffer(const Options& options) {
    std::map<std::filesystem::path, const char*> writers;
    for (const auto& [file, option] : {std::pair{options.output, "-o"},
                                       {options.sampleMap, "--sample-map"},
                                       {options.stats, "--stats"},
                                       {options.batch.checkpoint, "--checkpoint"},
                                       {options.batch.video, "--video"},
                                       {options.diff.html, "--html"}}) {
        if (file.empty()) continue;
        const auto [first, isNew] = writers.emplace(weakly_canonical(absolute(file)), option);
        if (!isNew) throw InputError({file}, fmt::format("is named by both {} and {}", first->second, option));
    }
}

FrameParams paramsOf(const Scene& scene, bool wantsAovs) {
    const bool denoise = scene.settings.denoise;
    return {scene.camera, scene.settings, {.variance = denoise, .aovs = denoise || wantsAovs}};
}

Image8 levelsOf(const Exposure& exposure, Denoiser denoiser) {
    return toneMapped(lightOf(exposure, denoiser), exposure.settings);
}

Image8 readLevels(const std::filesystem::path& file) {
    AnyImage image = readImage(file);
    if (const auto* light = std::get_if<ImageF>(&image)) return srgbLevels(*light);
    return std::get<Image8>(std::move(image));
}

bool namesPicture(const std::filesystem::path& file) {
    try {
        (void)imageFormatFor(file);
        return true;
    } catch (const InputError&) {
        return false;
    }
}

void writePicture(const std::filesystem::path& file, const Exposure& exposure, const Options& options,
                  std::string_view comment) {
    if (!holdsLight(imageFormatFor(file))) return writeImage(file, levelsOf(exposure, options.denoiser), comment);
    ImageF light = lightOf(exposure, options.denoiser);
    const float gain = exposure.settings.show == Show::Color ? std::exp2(exposure.settings.exposureStops) : 1;
    for (vec3& pixel : light.pixels) pixel *= gain;
    writeImage(file, light, options.layers ? exrLayersOf(exposure) : ExrLayers{}, comment);
}

void writeSampleMap(const std::filesystem::path& file, const Film& film, const RenderSettings& settings,
                    const Coverage& coverage) {
    if (file.empty()) return;
    ImageF counts(coverage.region ? Size{coverage.region->width, coverage.region->height} : settings.size);
    for (int y = 0; y < counts.size.height; ++y) {
        for (int x = 0; x < counts.size.width; ++x) counts.at(x, y) = vec3(film.color.at(x, y).w);
    }
    if (holdsLight(imageFormatFor(file))) return writeImage(file, counts);
    const float scale = 255.0f / float(std::max(1, maxSamples(film)));
    Image8 greys(counts.size);
    std::ranges::transform(counts.pixels, greys.pixels.begin(),
                           [&](vec3 count) { return Rgba8(vec4(scale * count + 0.5f, 255)); });
    writeImage(file, greys);
}

int maxSamples(const Film& film) {
    float most = 0;
    for (const vec4& pixel : film.color.pixels) most = std::max(most, pixel.w);
    return int(most);
}

}  // namespace raywalk
