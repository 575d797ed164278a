#include "gpu/film_reader.h"

#include "gpu/display_download.h"
#include "render/cell_noise.h"
#include "render/tone_mapping.h"

namespace raywalk {
namespace {

// As in shaders/noise.comp.
struct NoiseConstants {
    Size filmSize;
    ivec2 origin;
    float threshold;
    float sampleLimit;
    vec2 unused;
    shader::ToneResponse tone;
};

}  // namespace

template <typename Texel>
Image<Texel> FilmReader::measureNoise(StorageImage& target, Size size, VkFormat format) {
    const RenderSettings& settings = film_.params().settings;
    if (!film_.params().aovs.variance) throw std::logic_error("this frame keeps no variance");
    passes_.reserve(target, size, format, "the noise estimate");
    passes_.add({"noise.comp", {{"ADAPTIVE", format == VK_FORMAT_R32_UINT ? "1" : "0"}}}, size,
                {film_.image(DeviceFilm::Color).view(), film_.image(DeviceFilm::Variance).view(), target.view()},
                NoiseConstants{.filmSize = film_.size(),
                               .origin = CellGrid(film_.layout()).origin,
                               .threshold = settings.adaptiveThreshold.value_or(0),
                               .sampleLimit = float(settings.adaptiveLimit),
                               .tone = toneResponseOf(settings)});
    passes_.record();
    passes_.stream().submit();
    return target.download<Texel>(size);
}

Image<CellEstimate> FilmReader::estimateCells() {
    return measureNoise<CellEstimate>(cells_, CellGrid(film_.layout()).size, VK_FORMAT_R32G32B32A32_SFLOAT);
}

Image<std::uint32_t> FilmReader::unsettledPixels() {
    const Size words{groupsFor(film_.size().width, 32), film_.size().height};
    return measureNoise<std::uint32_t>(unsettled_, words, VK_FORMAT_R32_UINT);
}

StorageImage& FilmReader::recordColor() {
    const FrameParams& params = film_.params();
    if (!params.settings.denoise || params.settings.show != Show::Color) return film_.image(DeviceFilm::Color);
    if (!params.aovs.variance || !params.aovs.visibleSurface)
        throw std::logic_error("this frame lacks the denoiser's AOVs");
    return filter_.filter(passes_, film_);
}

DisplayImage FilmReader::recordLdr() {
    toneMapper_.toneMap(recordColor().view(), film_.image(DeviceFilm::Transparency).view(),
                        croppedSettings(film_.params().settings, film_.params().subset));
    return toneMapper_.display();
}

Image8 FilmReader::readLdr() {
    const DisplayImage picture = recordLdr();
    passes_.stream().submit();
    return downloadPicture(device_, picture);
}

Film FilmReader::readHdr(bool aovs) {
    StorageImage& color = recordColor();
    passes_.stream().submit();
    Film film{.color = color.download<vec4>(film_.size()), .layout = film_.layout()};
    if (aovs) {
        film.albedo = film_.image(DeviceFilm::Albedo).download<vec4>(film_.size());
        film.normalDepth = film_.image(DeviceFilm::NormalDepth).download<vec4>(film_.size());
    }
    return film;
}

std::function<Image8()> FilmReader::queueLdr() {
    Stream& stream = passes_.stream();
    const DisplayImage picture = recordLdr();
    const std::size_t bytes = picture.size.area() * sizeof(Rgba8);
    for (std::shared_ptr<Buffer>& buffer : queued_) {
        if (!buffer || buffer->size() < bytes)
            buffer = std::make_shared<Buffer>(device_, bytes, 0, Memory::Readback, "a frame");
    }
    std::swap(queued_[0], queued_[1]);
    const VkBufferImageCopy whole = packedRegion({0, 0, picture.size.width, picture.size.height});
    vkCmdCopyImageToBuffer(stream.commands(), picture.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, queued_[0]->handle(),
                           1, &whole);
    stream.whenDone([inUse = queued_[0]] {});
    stream.submit();
    return [&stream, ticket = stream.ticket(), buffer = queued_[0], size = picture.size] {
        stream.wait(ticket);
        Image8 ldr(size);
        buffer->download(std::as_writable_bytes(std::span(ldr.pixels)));
        return ldr;
    };
}

}  // namespace raywalk
