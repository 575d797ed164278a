#include "engine/output/finishing.h"

#include "core/error.h"
#include "render/cell_noise.h"
#include "render/resident_film.h"

namespace raywalk {
namespace {

// Nothing if some pixel may have no sample.
std::optional<int> maxSamplesOnDevice(ResidentFilm& film, const RenderSettings& settings, const StopCriteria& criteria,
                                      Ending ending) {
    const Rect covered = coveredRect(settings, criteria.subset);
    if (covered.height == 0) return std::nullopt;
    if (!needsVariance(settings, criteria))
        return ending == Ending::Done ? std::optional(plainSamples(settings)) : std::nullopt;
    std::size_t sampled = 0;
    int largest = 0;
    for (const CellEstimate& cell : film.estimateCells().pixels) {
        sampled += std::size_t(cell.pixels);
        largest = std::max(largest, int(cell.maxSamples));
    }
    return sampled == Size{covered.width, covered.height}.area() ? std::optional(largest) : std::nullopt;
}

}  // namespace

std::optional<TakenPicture> takeFromDevice(Renderer& renderer, const RenderSettings& settings,
                                           const StopCriteria& criteria, Ending ending, const PictureOutput& output,
                                           const Log& log) {
    ResidentFilm* film = renderer.residentFilm();
    if (!film || (settings.denoise && !isBuiltin(output.denoiser))) return std::nullopt;
    const bool levels = output.file.empty() || !isHdr(imageFormatFor(output.file));
    if (settings.tracksTransparency() && (settings.denoise || !levels)) return std::nullopt;
    try {
        const std::optional<int> samples = maxSamplesOnDevice(*film, settings, criteria, ending);
        if (!samples) return std::nullopt;
        if (levels) return TakenPicture{film->readLdr(), *samples, settings.hasAlpha()};
        RenderedFrame frame = finishedFrame(film->readHdr(output.layers), settings, criteria.subset, false);
        frame.settings.denoise = false;
        return TakenPicture{std::move(frame), *samples};
    } catch (const DeviceMemoryError& error) {
        log.warn(std::string(error.what()) + "; the picture is finished on the CPU instead");
        return std::nullopt;
    }
}

TakenPicture takeFromFilm(Film film, const RenderSettings& settings, const StopCriteria& criteria) {
    const int samples = maxSamples(film);
    return {finishedFrame(std::move(film), settings, criteria.subset, criteria.seconds.has_value()), samples,
            settings.hasAlpha()};
}

RenderedFrame takeDenoisedFilm(Renderer& renderer, const RenderSettings& settings, const StopCriteria& criteria,
                               Denoiser denoiser, const Log& log) {
    Image<vec4> color;
    try {
        // A time limit may leave holes, which the host fills first.
        if (ResidentFilm* film = renderer.residentFilm(); film && isBuiltin(denoiser) && !criteria.seconds)
            color = film->readHdr(false).color;
    } catch (const DeviceMemoryError& error) {
        log.warn(std::string(error.what()) + "; the picture is finished on the CPU instead");
    }
    RenderedFrame frame = finishedFrame(renderer.takeFilm(), settings, criteria.subset, criteria.seconds.has_value());
    if (color.empty()) color = denoisedColor(frame.film, denoiser);
    const Image<vec4> transparency = denoisedTransparency(frame.film);
    for (std::size_t index = 0; index < transparency.pixels.size(); ++index) {
        vec4& own = frame.film.transparency.pixels[index];
        own = vec4(vec3(transparency.pixels[index]), own.w);
    }
    frame.film.color = std::move(color);
    frame.settings.denoise = false;
    return frame;
}

TakenPicture takePicture(Renderer& renderer, const RenderSettings& settings, const StopCriteria& criteria,
                         Ending ending, const PictureOutput& output, const Log& log) {
    std::optional<TakenPicture> picture = takeFromDevice(renderer, settings, criteria, ending, output, log);
    return picture ? std::move(*picture) : takeFromFilm(renderer.takeFilm(), settings, criteria);
}

}  // namespace raywalk
