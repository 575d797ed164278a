#include "engine/output/picture.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/files.h"
#include "engine/batch/video.h"
#include "engine/output/finishing.h"
#include "render/film_edits.h"
#include "render/tone_mapping.h"

namespace raywalk {
namespace {

void addAveragedLayers(ExrLayers& layers, const RenderedFrame& frame) {
    const Size size = frame.settings.size;
    const auto add = [&](const char* name, const auto& valueAt) {
        Image<float>& channel = layers.channels[name] = Image<float>(size);
        for (int y = 0; y < size.height; ++y) {
            for (int x = 0; x < size.width; ++x)
                channel.at(x, y) = valueAt(frame.film.albedo.at(x, y), frame.film.normalDepth.at(x, y));
        }
    };
    for (int axis = 0; axis < 3; ++axis) {
        add(rowOf(kAovs, Aov::Albedo).channels.at(axis), [&](vec4 albedo, vec4) { return albedo[axis]; });
        add(rowOf(kAovs, Aov::Normal).channels.at(axis), [&](vec4, vec4 normalDepth) { return normalDepth[axis]; });
    }
    // Misses count as 0 in the mean, which would pull outlines towards the eye.
    add("depth.Z", [](vec4 albedo, vec4 normalDepth) { return albedo.w > 0 ? normalDepth.w / albedo.w : 0; });
}

ImageF transparencyOf(const RenderedFrame& frame) {
    const auto& [film, settings] = frame;
    return settings.denoise ? resolveTransparency({.transparency = denoisedTransparency(film)}, settings)
                            : resolveTransparency(film, settings);
}

std::string encodeFrame(const PictureOutput& output, const RenderedFrame& frame, std::string_view comment) {
    if (output.layers && frame.film.albedo.empty()) {
        throw InputError({output.file}, "cannot be given layers: the frame was rendered without AOVs");
    }
    const ImageFormat format = imageFormatFor(output.file);
    const bool hasAlpha = frame.settings.hasAlpha();
    if (!isHdr(format)) return encodeLdr(ldrImageOf(frame, output.denoiser), hasAlpha, format, comment);
    const Image<vec4> exposed = exposedImageOf(frame, output.denoiser);
    ExrLayers layers = output.exr;
    if (output.layers) addAveragedLayers(layers, frame);
    ImageF hdr(exposed.size);
    const float white = holdsAlpha(format) ? 0 : 1;
    std::ranges::transform(exposed.pixels, hdr.pixels.begin(),
                           [&](vec4 pixel) { return vec3(pixel) + white * (1 - pixel.w); });
    if (hasAlpha) {
        Image<float>& alpha = layers.channels["A"] = Image<float>(exposed.size);
        std::ranges::transform(exposed.pixels, alpha.pixels.begin(), [](vec4 pixel) { return pixel.w; });
    }
    return encodeImage(hdr, format, layers, comment);
}

}  // namespace

void checkPictureOutput(const PictureOutput& output, std::span<const std::filesystem::path> inputs) {
    if (imageFormatFor(output.file) != ImageFormat::Exr && output.layers) {
        throw InputError({output.file}, "cannot hold layers; expected an .exr file", Hint::DropLayers);
    }
    if (!output.aovs.empty() && !writesExr(output))
        throw InputError({output.file}, "cannot hold AOVs; expected an .exr file", Hint::DropAovs);
    requireDenoiser(output.denoiser);
    if (!output.sampleMap.empty()) (void)imageFormatFor(output.sampleMap);
    checkWritable(output.file, inputs);
    checkWritable(output.sampleMap, inputs);
}

bool writesExr(const PictureOutput& output) {
    return hasImageExtension(output.file) && imageFormatFor(output.file) == ImageFormat::Exr;
}

void warnIfAlphaIsLost(const RenderSettings& settings, const std::filesystem::path& file, const Log& log) {
    if (!settings.hasAlpha() || file.empty() ||
        (hasImageExtension(file) ? holdsAlpha(imageFormatFor(file)) : videoHoldsAlpha(file)))
        return;
    log.warn(located({file}, "has no alpha, so the background is white; .png, .exr, .webm, .mov, .apng and .gif have"));
}

ImageF hdrImageOf(const RenderedFrame& frame, Denoiser denoiser) {
    const auto& [film, settings] = frame;
    if (!settings.denoise || settings.show != Show::Color) return resolveFilm(film, settings);
    return resolveFilm({.color = denoisedColor(film, denoiser)}, settings);
}

Image8 ldrImageOf(const RenderedFrame& frame, Denoiser denoiser) {
    return toneMapped(hdrImageOf(frame, denoiser), frame.settings, transparencyOf(frame));
}

Image<vec4> exposedImageOf(const RenderedFrame& frame, Denoiser denoiser) {
    const RenderSettings& settings = frame.settings;
    const ImageF hdr = hdrImageOf(frame, denoiser);
    const ImageF transparency = transparencyOf(frame);
    const vec3 gain = displayGain(settings);
    Image<vec4> exposed(hdr.size);
    for (std::size_t i = 0; i < hdr.pixels.size(); ++i) {
        exposed.pixels[i] = vec4(gain * hdr.pixels[i], 1);
        if (transparency.empty()) continue;
        const vec3 shown = glm::max(transparency.pixels[i], 0.0f);
        const float grey = -shader::maxComponent(-shown);
        if (backgroundKind(settings) != shader::kOverNothing) {
            exposed.pixels[i] += vec4(shown * backgroundAt(settings, hdr.size, i), 0);
        } else {
            exposed.pixels[i] += vec4(shown - grey, grey > 0.99999f ? -1 : -grey);  // As in shader::overBackground().
        }
    }
    return exposed;
}

std::string encodeLdr(const Image8& ldr, bool hasAlpha, ImageFormat format, std::string_view comment) {
    if (!hasAlpha) return encodeImage(ldr, format, comment);
    return format == ImageFormat::Png ? encodeRgbaPng(ldr, comment) : encodeImage(overWhite(ldr), format, comment);
}

Image8 ldrImageOf(TakenPicture picture, Denoiser denoiser) {
    const auto* frame = std::get_if<RenderedFrame>(&picture.content);
    return frame ? ldrImageOf(*frame, denoiser) : std::get<Image8>(std::move(picture.content));
}

std::string encodePicture(const PictureOutput& output, const TakenPicture& picture, std::string_view comment) {
    if (const auto* frame = std::get_if<RenderedFrame>(&picture.content)) return encodeFrame(output, *frame, comment);
    return encodeLdr(std::get<Image8>(picture.content), picture.hasAlpha, imageFormatFor(output.file), comment);
}

void writePicture(const PictureOutput& output, const RenderedFrame& frame, std::string_view comment) {
    writeFile(output.file, encodeFrame(output, frame, comment));
}

RenderedFrame finishedFrame(Film film, const RenderSettings& settings, const FilmSubset& subset, bool timed) {
    if (timed) fillHoles(film, coveredRect(settings, subset));
    return {std::move(film), croppedSettings(settings, subset)};
}

void writeSampleMap(const std::filesystem::path& file, const Film& film, const RenderSettings& settings,
                    const FilmSubset& subset) {
    if (file.empty()) return;
    ImageF counts(subset.region ? Size{subset.region->width, subset.region->height} : settings.size);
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
