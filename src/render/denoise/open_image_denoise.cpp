#include "render/denoise/open_image_denoise.h"

#include <algorithm>
#include <mutex>
#include <optional>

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

// Making a filter and its buffers takes longer than running it, so the frames of a video share one.
class LastingFilter {
public:
    explicit LastingFilter(Size size) : size_(size), filter_(lastingDevice().newFilter("RT")) {
        throwOnFailure(lastingDevice());
        // Copies, since a GPU may be unable to reach the host's memory.
        for (oidn::BufferRef* buffer : {&color_, &albedo_, &normal_}) *buffer = lastingDevice().newBuffer(bytes());
        throwOnFailure(lastingDevice());
        const auto bind = [&](const char* name, const oidn::BufferRef& buffer) {
            filter_.setImage(name, buffer, oidn::Format::Float3, std::size_t(size.width), std::size_t(size.height), 0,
                             sizeof(vec4));
        };
        bind("color", color_);
        bind("albedo", albedo_);
        bind("normal", normal_);
        bind("output", color_);
        filter_.set("hdr", true);
        filter_.commit();
        throwOnFailure(lastingDevice());
    }

    [[nodiscard]] Size size() const { return size_; }

    [[nodiscard]] Image<vec4> run(const Film& film) {
        color_.write(0, bytes(), film.color.pixels.data());
        albedo_.write(0, bytes(), film.visibleAlbedo.pixels.data());
        normal_.write(0, bytes(), film.visibleNormalDepth.pixels.data());
        filter_.execute();
        Image<vec4> result(size_);
        color_.read(0, bytes(), result.pixels.data());
        throwOnFailure(lastingDevice());
        return result;
    }

private:
    [[nodiscard]] std::size_t bytes() const { return size_.area() * sizeof(vec4); }

    Size size_;
    oidn::FilterRef filter_;
    oidn::BufferRef color_;
    oidn::BufferRef albedo_;
    oidn::BufferRef normal_;
};

}  // namespace

Image<vec4> openImageDenoised(const Film& film) {
    static std::mutex mutex;
    static auto& filter = *new std::optional<LastingFilter>;  // It lasts as the device does.
    const std::lock_guard lock(mutex);
    if (!filter || filter->size() != film.color.size) filter.emplace(film.color.size);
    Image<vec4> result = filter->run(film);
    std::ranges::replace_if(result.pixels, [](vec4 pixel) { return pixel.w == 0; }, vec4(0));
    return result;
}

#else

Image<vec4> openImageDenoised(const Film& /*film*/) {
    throw DeviceError("this raywalk was built without Open Image Denoise");
}

#endif

}  // namespace raywalk
