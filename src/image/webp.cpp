#include <webp/decode.h>

#include "core/error.h"
#include "image/codecs.h"

namespace raywalk::codecs {
namespace {

const std::uint8_t* webpBytes(std::string_view bytes) {
    return reinterpret_cast<const std::uint8_t*>(bytes.data());
}

void checkWebpStatus(VP8StatusCode status, const std::filesystem::path& name) {
    if (status == VP8_STATUS_OK) return;
    if (status == VP8_STATUS_OUT_OF_MEMORY) throw std::bad_alloc();
    throw InputError({name}, status == VP8_STATUS_NOT_ENOUGH_DATA
                                 ? "is a damaged image: the file ends before its pixels do"
                                 : "is a damaged WebP image");
}

}  // namespace

Size webpSize(std::string_view bytes, const std::filesystem::path& name) {
    WebPBitstreamFeatures features;
    checkWebpStatus(WebPGetFeatures(webpBytes(bytes), bytes.size(), &features), name);
    if (features.has_animation != 0) throw InputError({name}, "is an animation; expected a still WebP image");
    return {features.width, features.height};
}

StoredImage decodeWebp(std::string_view bytes, const std::filesystem::path& name) {
    Image8 image(webpSize(bytes, name));
    WebPDecoderConfig config;
    if (WebPInitDecoderConfig(&config) == 0) throw DeviceError("libwebp is not the version that raywalk was built for");
    config.output.colorspace = MODE_RGBA;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = {.rgba = &image.pixels[0].r,
                            .stride = image.size.width * int(sizeof(Rgba8)),
                            .size = image.pixels.size() * sizeof(Rgba8)};
    checkWebpStatus(WebPDecode(webpBytes(bytes), bytes.size(), &config), name);
    return image;
}

}  // namespace raywalk::codecs
