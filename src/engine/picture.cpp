#include "engine/picture.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/files.h"
#include "engine/finishing.h"
#include "render/film_edits.h"
#include "render/tone_mapping.h"

namespace raywalk {
namespace {

ExrLayers exrLayersOf(const RenderedFrame& frame) {
    const Size size = frame.settings.size;
    ExrLayers layers{ImageF(size), ImageF(size), Image<float>(size)};
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            const vec4 albedo = frame.film.albedo.at(x, y);
            const vec4 normalDepth = frame.film.normalDepth.at(x, y);
            layers.albedo.at(x, y) = vec3(albedo);
            layers.normal.at(x, y) = vec3(normalDepth);
            // Misses count as 0 in the mean, which would pull outlines towards the eye.
            layers.depth.at(x, y) = albedo.w > 0 ? normalDepth.w / albedo.w : 0;
        }
    }
    return layers;
}

std::string encodeFrame(const PictureOutput& output, const RenderedFrame& frame, std::string_view comment) {
    if (output.layers && frame.film.albedo.empty()) {
        throw InputError({output.file}, "cannot be given layers: the frame was rendered without AOVs");
    }
    const ImageFormat format = imageFormatFor(output.file);
    if (!isHdr(format)) return encodeImage(ldrImageOf(frame, output.denoiser), format, comment);
    ImageF hdr = hdrImageOf(frame, output.denoiser);
    const float gain = frame.settings.show == Show::Color ? std::exp2(frame.settings.exposureStops) : 1;
    for (vec3& pixel : hdr.pixels) pixel *= gain;
    return encodeImage(hdr, format, output.layers ? exrLayersOf(frame) : ExrLayers{}, comment);
}

}  // namespace

void checkPictureOutput(const PictureOutput& output, std::span<const std::filesystem::path> inputs) {
    if (imageFormatFor(output.file) != ImageFormat::Exr && output.layers) {
        throw InputError({output.file}, "cannot hold layers; expected an .exr file", Hint::DropLayers);
    }
    requireDenoiser(output.denoiser);
    if (!output.sampleMap.empty()) (void)imageFormatFor(output.sampleMap);
    checkWritable(output.file, inputs);
    checkWritable(output.sampleMap, inputs);
}

ImageF hdrImageOf(const RenderedFrame& frame, Denoiser denoiser) {
    const auto& [film, settings] = frame;
    if (!settings.denoise || settings.show != Show::Color) return resolveFilm(film, settings);
    return resolveFilm({.color = denoisedColor(film, denoiser)}, settings);
}

Image8 ldrImageOf(const RenderedFrame& frame, Denoiser denoiser) {
    return toneMapped(hdrImageOf(frame, denoiser), frame.settings);
}

Image8 ldrImageOf(TakenPicture picture, Denoiser denoiser) {
    const auto* frame = std::get_if<RenderedFrame>(&picture.content);
    return frame ? ldrImageOf(*frame, denoiser) : std::get<Image8>(std::move(picture.content));
}

std::string encodePicture(const PictureOutput& output, const TakenPicture& picture, std::string_view comment) {
    if (const auto* frame = std::get_if<RenderedFrame>(&picture.content)) return encodeFrame(output, *frame, comment);
    return encodeImage(std::get<Image8>(picture.content), imageFormatFor(output.file), comment);
}

void writePicture(const PictureOutput& output, const RenderedFrame& frame, std::string_view comment) {
    writeFile(output.file, encodeFrame(output, frame, comment));
}

RenderedFrame finishedFrame(Film film, const RenderSettings& settings, const Coverage& coverage, bool timed) {
    if (timed) fillHoles(film, coveredRect(settings, coverage));
    return {std::move(film), croppedSettings(settings, coverage)};
}

void writeSampleMap(const std::filesystem::path& file, const Film& film, const RenderSettings& settings,
                    const Coverage& coverage) {
    if (file.empty()) return;
    ImageF counts(coverage.region ? Size{coverage.region->width, coverage.region->height} : settings.size);
    for (int y = 0; y < counts.size.height; ++y) {
        for (int x = 0; x < counts.size.width; ++x) counts.at(x, y) = vec3(film.color.at(x, y).w);
    }
    if (isHdr(imageFormatFor(file))) return writeImage(file, counts);
    const float scale = 255.0f / float(std::max(1, maxSamples(film)));
    Image8 greys(counts.size);
    std::ranges::transform(counts.pixels, greys.pixels.begin(),
                           [&](vec3 count) { return Rgba8(vec4(scale * count + 0.5f, 255)); });
    writeImage(file, greys);
}

int maxSamples(const Film& film) {
    float largest = 0;
    for (const vec4& pixel : film.color.pixels) largest = std::max(largest, pixel.w);
    return int(largest);
}

}  // namespace raywalk
