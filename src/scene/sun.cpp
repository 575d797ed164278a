#include "scene/sun.h"

#include <algorithm>
#include <array>

namespace raywalk {

int daysInMonth(int month) {
    constexpr std::array kDays{31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return kDays.at(std::size_t(month - 1));
}

SunAngles sunAt(const PlaceAndTime& when) {
    const float utc = when.hour - when.utcOffset.value_or(std::round(when.longitude / 15));
    // Of a year between two leap years.
    float day = float(when.day - 1) - (when.month > 2 ? 1.0f : 0.0f) + (utc - 12) / 24;
    for (int month = 1; month < when.month; ++month) day += float(daysInMonth(month));
    const float year = 2 * kPi * day / 365;
    const auto series = [&](int harmonic, float cosine, float sine) {
        return cosine * std::cos(float(harmonic) * year) + sine * std::sin(float(harmonic) * year);
    };
    const float declination = 0.006918f + series(1, -0.399912f, 0.070257f) + series(2, -0.006758f, 0.000907f) +
                              series(3, -0.002697f, 0.00148f);
    const float equationOfTime = 0.000075f + series(1, 0.001868f, -0.032077f) + series(2, -0.014615f, -0.040849f);
    const float hourAngle = glm::radians(15 * (utc - 12) + when.longitude) + equationOfTime;

    const float latitude = glm::radians(when.latitude);
    const float meridian = std::cos(declination) * std::cos(hourAngle);
    const float east = -std::cos(declination) * std::sin(hourAngle);
    const float north = std::sin(declination) * std::cos(latitude) - meridian * std::sin(latitude);
    const float up = std::sin(declination) * std::sin(latitude) + meridian * std::cos(latitude);
    return {glm::mod(glm::degrees(std::atan2(east, north)), 360.0f),
            glm::degrees(std::asin(std::clamp(up, -1.0f, 1.0f)))};
}

SunAngles sunOf(const Sky& sky) {
    return sky.when ? sunAt(*sky.when) : sky.sun;
}

vec3 towardsSun(SunAngles sun) {
    const float azimuth = glm::radians(sun.azimuth);
    const float elevation = glm::radians(sun.elevation);
    return {std::sin(azimuth) * std::cos(elevation), std::sin(elevation), -std::cos(azimuth) * std::cos(elevation)};
}

}  // namespace raywalk
