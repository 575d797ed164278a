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

// The library's own choice is its fastest device, and OIDN_DEFAULT_DEVICE overrides that. Starting a GPU takes longer
// than denoising, so the device lasts. It is never released, since its driver may be gone when the program ends.
oidn::DeviceRef& lastingDevice() {
    static oidn::DeviceRef& lasting = *[] {
        oidn::DeviceRef device = oidn::newDevice(oidn::DeviceType::Default);
        throwOnFailure(device);
        device.commit();
        throwOnFailure(device);
        return new oidn::DeviceRef(device);
    }();
    return lasting;
}

// A copy, since a GPU may be unable to reach the host's memory.
oidn::BufferRef bufferOf(oidn::DeviceRef& device, const Image<vec4>& image) {
    const std::size_t bytes = image.pixels.size() * sizeof(vec4);
    oidn::BufferRef buffer = device.newBuffer(bytes);
    throwOnFailure(device);
    buffer.write(0, bytes, image.pixels.data());
    return buffer;
}

}  // namespace

Image<vec4> openImageDenoised(const Film& film) {
    oidn::DeviceRef& device = lastingDevice();
    oidn::FilterRef filter = device.newFilter("RT");
    throwOnFailure(device);

    const auto bind = [&](const char* name, const oidn::BufferRef& buffer) {
        filter.setImage(name, buffer, oidn::Format::Float3, std::size_t(film.color.size.width),
                        std::size_t(film.color.size.height), 0, sizeof(vec4));
    };
    oidn::BufferRef color = bufferOf(device, film.color);
    bind("color", color);
    bind("albedo", bufferOf(device, film.visibleAlbedo));
    bind("normal", bufferOf(device, film.visibleNormalDepth));
    bind("output", color);
    filter.set("hdr", true);
    filter.commit();
    filter.execute();
    Image<vec4> result(film.color.size);
    color.read(0, result.pixels.size() * sizeof(vec4), result.pixels.data());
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
