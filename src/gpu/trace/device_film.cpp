#include "gpu/trace/device_film.h"

#include <algorithm>

#include "render/frame_record.h"

namespace raywalk {
static_assert(kFilmAovs.size() == shader::kFilmAovCount);

bool DeviceFilm::uses(std::size_t aov) const {
    return aovsOf(params_).has(kFilmAovs.at(aov));
}

bool DeviceFilm::holds(const FrameParams& params) const {
    const Size size = FilmLayout(params.settings, params.subset).size();
    for (std::size_t aov = 0; aov < images_.size(); ++aov) {
        const Size needed = aovsOf(params).has(kFilmAovs.at(aov)) ? size : Size{1, 1};
        if (needed.width > images_.at(aov).size().width || needed.height > images_.at(aov).size().height) return false;
    }
    return true;
}

void DeviceFilm::start(const FrameParams& params) {
    params_ = params;
    layout_ = FilmLayout(params.settings, params.subset);
    stale_ = true;
    for (std::size_t aov = 0; aov < images_.size(); ++aov) {
        const Size needed = uses(aov) ? size() : Size{1, 1};
        const Size held = images_.at(aov).size();
        if (needed.width <= held.width && needed.height <= held.height) continue;
        const Size grown{std::max(needed.width, held.width), std::max(needed.height, held.height)};
        stream_.finish();
        images_.at(aov) = {};  // First, or both would need room.
        images_.at(aov) = StorageImage(device_, grown, VK_FORMAT_R32G32B32A32_SFLOAT, "the film");
    }
}

void DeviceFilm::clearIfStale() {
    if (!stale_) return;
    for (std::size_t aov = 0; aov < images_.size(); ++aov) {
        if (uses(aov)) images_.at(aov).clear(stream_.commands());
    }
    stale_ = false;
}

Film DeviceFilm::read() {
    if (stale_) return emptyFilm(params_);
    stream_.submit();
    Film film{.layout = layout_};
    for (std::size_t aov = 0; aov < images_.size(); ++aov) {
        if (uses(aov)) film.*kFilmAovs.at(aov) = images_.at(aov).download<vec4>(size());
    }
    // The shader takes a pixel's first residual for 0, whatever the image holds.
    for (std::size_t i = 0; i < film.residual.pixels.size(); ++i) {
        if (film.color.pixels[i].w <= shader::kUncompensatedSamples) film.residual.pixels[i] = vec4(0);
    }
    return film;
}

void DeviceFilm::write(const Film& film) {
    requireFilmOf(params_, film);
    stream_.submit();
    for (std::size_t aov = 0; aov < images_.size(); ++aov) {
        if (!uses(aov)) continue;
        const std::span pixels((film.*kFilmAovs.at(aov)).pixels);
        images_.at(aov).upload(std::as_bytes(pixels), {0, 0, size().width, size().height});
    }
    stale_ = false;
}

}  // namespace raywalk
