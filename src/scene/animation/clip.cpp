#include "scene/animation/clip.h"

#include <algorithm>

namespace raywalk {

std::vector<float> Channel::valueAt(float seconds, std::vector<float> reused) const {
    std::vector<float> value = track->at(seconds, std::move(reused));
    if (!gain) return value;
    const float factor = gain->at(seconds)[0];
    for (float& number : value) number *= factor;
    return value;
}

float Channel::lastKeySeconds() const {
    return std::max(track->times.back(), gain ? gain->times.back() : 0);
}

bool Channel::placesNode() const {
    return target == Target::Node && std::ranges::count(kPlacementKeys, key) > 0;
}

bool Channel::operator==(const Channel& other) const {
    const auto areEqual = [](const auto& first, const auto& second) {
        return first == second || (first && second && *first == *second);
    };
    return target == other.target && item == other.item && key == other.key && firstWeight == other.firstWeight &&
           areEqual(track, other.track) && areEqual(gain, other.gain);
}

Channel makeChannel(Channel::Target target, ItemId item, std::string key, Track track, std::uint32_t firstWeight) {
    return {target, item, std::move(key), std::make_shared<const Track>(std::move(track)), nullptr, firstWeight};
}

Channel withMappedKeys(Channel channel, const glm::dmat3& linear, glm::dvec3 shift) {
    if (linear == glm::dmat3(1) && shift == glm::dvec3(0)) return channel;
    Track track = *channel.track;
    const std::size_t width = track.width();
    for (std::size_t at = 0; at < track.values.size(); at += width) {
        float* const value = &track.values[at];
        const bool isTangent = track.interpolation == Interpolation::Hermite && at / width % 3 != 1;
        if (width != 3) {
            for (float& number : std::span(value, width)) number = float(number * linear[0][0]);
            continue;
        }
        const vec3 mapped(linear * glm::dvec3(value[0], value[1], value[2]) + (isTangent ? glm::dvec3(0) : shift));
        std::copy_n(&mapped.x, 3, value);
    }
    channel.track = std::make_shared<const Track>(std::move(track));
    return channel;
}

}  // namespace raywalk
