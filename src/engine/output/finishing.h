#pragma once

#include <variant>

#include "engine/callbacks.h"
#include "engine/output/picture.h"
#include "render/schedule.h"

namespace raywalk {

// The film, as a picture of its region alone. A time limit may have left pixels without a sample; they are filled in.
[[nodiscard]] RenderedFrame finishedFrame(Film film, const RenderSettings& settings, const FilmSubset& subset,
                                          bool timed);

// What has been taken from a renderer to be written: levels, or a film that the host has yet to make a picture of.
struct TakenPicture {
    std::variant<Image8, RenderedFrame> content;
    int samples = 0;  // The most that a pixel took.
    bool hasAlpha = false;
};

// The frame that runSchedule() has traced, denoised and tone mapped where it lies as far as `output` allows.
// Nothing if that is on the host, or if the host must have the whole film.
[[nodiscard]] std::optional<TakenPicture> takeFromDevice(Renderer& renderer, const RenderSettings& settings,
                                                         const StopCriteria& criteria, Ending ending,
                                                         const PictureOutput& output, const Log& log);
[[nodiscard]] TakenPicture takeFromFilm(Film film, const RenderSettings& settings, const StopCriteria& criteria);
// takeFromDevice() if that serves, and else takeFromFilm(). It ends the frame.
[[nodiscard]] TakenPicture takePicture(Renderer& renderer, const RenderSettings& settings, const StopCriteria& criteria,
                                       Ending ending, const PictureOutput& output, const Log& log);

// The whole film of that frame, with its colour and its transparency denoised. It ends the frame.
[[nodiscard]] RenderedFrame takeDenoisedFilm(Renderer& renderer, const RenderSettings& settings,
                                             const StopCriteria& criteria, Denoiser denoiser, const Log& log);

[[nodiscard]] Image8 ldrImageOf(TakenPicture picture, Denoiser denoiser);
[[nodiscard]] std::string encodeLdr(const Image8& ldr, bool hasAlpha, ImageFormat format, std::string_view comment);
// The content of `output.file`.
[[nodiscard]] std::string encodePicture(const PictureOutput& output, const TakenPicture& picture,
                                        std::string_view comment = {});

// Of the film as it was traced, before any pixel is filled in. Does nothing if `file` is empty.
void writeSampleMap(const std::filesystem::path& file, const Film& film, const RenderSettings& settings,
                    const FilmSubset& subset);

}  // namespace raywalk
