#include "render/denoise/open_image_denoise.h"

#include <algorithm>

#include "core/error.h"

#if RAYWALK_HAS_OIDN
#include <OpenImageDenoise/oidn.hpp>
#endif

namespace raywalk {

bool hasOpenImageDenoise() {
    return RAYWALK_HAS_OIDN != 0;
}

#if RAYWALK_HAS_OIDN

namespace {

void throwOnFailure(oidn::DeviceRef& device) {
    const char* message = nullptr;
    if (device.getError(message) == oidn::Error::None) return;
    throw DeviceError(std::string("Open Image Denoise failed: ") + (message ? message : "it gave no reason"),
                      Hint::UseBuiltinDenoiser);
}

}  // namespace

Image<vec4> openImageDenoised(const Film& film) {
    oidn::DeviceRef device = oidn::newDevice(oidn::DeviceType::CPU);
    throwOnFailure(device);
    device.commit();
    oidn::FilterRef filter = device.newFilter("RT");
    throwOnFailure(device);

    Image<vec4> result = film.color;
    // The library takes no pointers to const, but writes only to "output".
    const auto bind = [&](const char* name, const Image<vec4>& image) {
        filter.setImage(name, const_cast<vec4*>(image.pixels.data()), oidn::Format::Float3,
                        std::size_t(image.size.width), std::size_t(image.size.height), 0, sizeof(vec4));
    };
    bind("color", film.color);
    bind("albedo", film.albedo);
    bind("normal", film.normalDepth);
    bind("output", result);
    filter.set("hdr", true);
    filter.commit();
    filter.execute();
    throwOnFailure(device);
    std::ranges::replace_if(result.pixels, [](vec4 pixel) { return pixel.w == 0; }, vec4(0));
    return result;
}

#else

Image<vec4> openImageDenoised(const Film& /*film*/) {
    throw DeviceError("this raywalk was built without Open Image Denoise");
}

#endif

}  // namespace raywalk
