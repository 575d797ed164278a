#include "scene/animation/track.h"

#include <algorithm>

#include <glm/gtc/quaternion.hpp>

#include "core/math.h"

namespace raywalk {
namespace {

// `element` is 0 for the in-tangent and 2 for the out-tangent.
std::span<const float> keyOf(const Track& track, std::size_t key, std::size_t element = 1) {
    const std::size_t width = track.width();
    return std::span(track.values)
        .subspan((track.interpolation == Interpolation::Hermite ? 3 * key + element : key) * width, width);
}

float slopeAt(const Track& track, std::size_t key, std::size_t element, std::size_t column) {
    if (track.interpolation == Interpolation::Hermite) return keyOf(track, key, element)[column];
    if (key == 0 || key + 1 == track.times.size()) return 0;
    return (keyOf(track, key + 1)[column] - keyOf(track, key - 1)[column]) /
           (track.times[key + 1] - track.times[key - 1]);
}

glm::quat unitQuaternion(std::span<const float> xyzw) {
    return glm::normalize(glm::quat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]));
}

}  // namespace

std::vector<float> Track::at(float seconds, std::vector<float> reused) const {
    const auto next = std::size_t(std::ranges::upper_bound(times, seconds) - times.begin());
    const std::size_t key = std::max<std::size_t>(next, 1) - 1;
    const std::span<const float> from = keyOf(*this, key);
    std::vector<float> value = std::move(reused);
    value.assign(from.begin(), from.end());
    if (next == 0 || next == times.size() || interpolation == Interpolation::Step) return value;

    const std::span<const float> to = keyOf(*this, next);
    const float length = times[next] - times[key];
    const float t = (seconds - times[key]) / length;
    const float eased = t * t * (3 - 2 * t);
    if (isRotation && interpolation != Interpolation::Hermite) {
        const glm::quat q =
            glm::slerp(unitQuaternion(from), unitQuaternion(to), interpolation == Interpolation::Smooth ? eased : t);
        value = {q.x, q.y, q.z, q.w};
        return value;
    }
    for (std::size_t column = 0; column < value.size(); ++column) {
        value[column] += (to[column] - from[column]) * (interpolation == Interpolation::Linear ? t : eased);
        if (interpolation == Interpolation::Linear) continue;
        value[column] +=
            length * t * (1 - t) * ((1 - t) * slopeAt(*this, key, 2, column) - t * slopeAt(*this, next, 0, column));
    }
    return value;
}

Track Track::columns(std::size_t first, std::size_t count) const {
    Track chosen{interpolation, times};
    for (std::size_t at = 0; at < values.size(); ++at) {
        if (at % width() >= first && at % width() < first + count) chosen.values.push_back(values[at]);
    }
    return chosen;
}

}  // namespace raywalk
