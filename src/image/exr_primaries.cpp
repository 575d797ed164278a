#include "image/exr_primaries.h"

#include <cmath>
#include <stdexcept>

#include <glm/gtc/type_ptr.hpp>

namespace raywalk::codecs {
namespace {

// Imath's row vectors make its layout that of GLM's columns.
glm::mat3 xyzFromRgb(const Imf::Chromaticities& primaries) {
    const glm::mat3 matrix(glm::make_mat4(Imf::RGBtoXYZ(primaries, 1).getValue()));
    if (!std::isnormal(glm::determinant(matrix))) throw std::runtime_error("its chromaticities span no colours");
    return matrix;
}

glm::mat3 bradfordAdaptation(vec3 fromWhite, vec3 toWhite) {
    const glm::mat3 conesFromXyz(0.8951f, -0.7502f, 0.0389f, 0.2664f, 1.7135f, -0.0685f, -0.1614f, 0.0367f, 1.0296f);
    const vec3 gain = (conesFromXyz * toWhite) / (conesFromXyz * fromWhite);
    return glm::inverse(conesFromXyz) * glm::mat3(gain.x, 0, 0, 0, gain.y, 0, 0, 0, gain.z) * conesFromXyz;
}

bool isNearly(const Imf::Chromaticities& one, const Imf::Chromaticities& other) {
    constexpr float kRounding = 5e-4f;
    return one.red.equalWithAbsError(other.red, kRounding) && one.green.equalWithAbsError(other.green, kRounding) &&
           one.blue.equalWithAbsError(other.blue, kRounding) && one.white.equalWithAbsError(other.white, kRounding);
}

}  // namespace

void rgbFromLuminanceAndChroma(ImageF& image, const Imf::Chromaticities& primaries) {
    const vec3 weights = glm::transpose(xyzFromRgb(primaries))[1];
    for (vec3& pixel : image.pixels) {
        const float red = (pixel[1] + 1) * pixel[0];
        const float blue = (pixel[2] + 1) * pixel[0];
        pixel = {red, (pixel[0] - weights.r * red - weights.b * blue) / weights.g, blue};
    }
}

void convertToRec709(ImageF& image, const Imf::Chromaticities& primaries) {
    const Imf::Chromaticities rec709;
    if (isNearly(primaries, rec709)) return;
    glm::mat3 toXyz = xyzFromRgb(primaries);
    // These say that the channels are CIE XYZ themselves, which have no white of their own.
    const bool isXyz = isNearly(primaries, {{1, 0}, {0, 1}, {0, 0}, {1.0f / 3, 1.0f / 3}});
    if (!isXyz) toXyz = bradfordAdaptation(toXyz * vec3(1), xyzFromRgb(rec709) * vec3(1)) * toXyz;
    const glm::mat3 toRec709 = glm::inverse(xyzFromRgb(rec709)) * toXyz;
    for (vec3& pixel : image.pixels) pixel = toRec709 * pixel;
}

}  // namespace raywalk::codecs
