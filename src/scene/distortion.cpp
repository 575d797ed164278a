#include "scene/distortion.h"

#include <cmath>

namespace raywalk {
namespace {

using glm::dvec2;

constexpr int kNewtonSteps = 32;
constexpr int kFoldProbes = 64;

// These points are in OpenCV's axes, with y down. A fisheye's has its angle from the axis as its length.
struct BentPoint {
    dvec2 point;
    glm::dmat2 jacobian;
    double gain;
};

BentPoint bend(const Distortion& lens, dvec2 p) {
    const glm::dvec4 a = lens.numerator();
    const glm::dvec3 b = lens.denominator();
    const dvec2 t = lens.tangential();
    const double s = glm::dot(p, p);
    const double below = 1 + s * (b.x + s * (b.y + s * b.z));
    const double gain = (1 + s * (a.x + s * (a.y + s * (a.z + s * a.w)))) / below;
    const double slope =
        2 * (a.x + s * (2 * a.y + s * (3 * a.z + s * 4 * a.w)) - gain * (b.x + s * (2 * b.y + s * 3 * b.z))) / below;
    const double mixed = slope * p.x * p.y + 2 * (t.x * p.x + t.y * p.y);
    return {gain * p + 2 * (t.x * p.y + t.y * p.x) * p + s * dvec2(t.y, t.x),
            {gain + slope * p.x * p.x + 2 * t.x * p.y + 6 * t.y * p.x, mixed, mixed,
             gain + slope * p.y * p.y + 6 * t.x * p.y + 2 * t.y * p.x},
            gain};
}

dvec2 unskewed(const Distortion& lens, vec2 place) {
    return {place.x + double(lens.skew) * place.y, -place.y};
}

// By Newton's method from the axis, in steps too short to leap over a fold.
dvec2 unbend(const Distortion& lens, dvec2 target) {
    dvec2 point(0);
    for (int step = 0; step < kNewtonSteps; ++step) {
        const BentPoint bent = bend(lens, point);
        if (!(glm::determinant(bent.jacobian) > 0)) break;
        const dvec2 move = glm::inverse(bent.jacobian) * (target - bent.point);
        const double reach = 0.25 * (1 + glm::length(point));
        point += move * (reach / std::max(glm::length(move), reach));
        if (glm::length(move) < 1e-6 * reach) break;
    }
    return point;
}

bool foldsOnTheWayTo(const Distortion& lens, dvec2 point) {
    for (int probe = 1; probe <= kFoldProbes; ++probe) {
        const BentPoint bent = bend(lens, point * (double(probe) / kFoldProbes));
        if (!(bent.gain > 0 && glm::determinant(bent.jacobian) > 0)) return true;
    }
    return false;
}

}  // namespace

std::optional<vec2> Distortion::placeOf(vec3 direction) const {
    dvec2 point(direction.x, -direction.y);
    if (kind == DistortionKind::Fisheye) {
        const double aside = glm::length(point);
        if (aside > 0) point *= std::atan2(aside, double(direction.z)) / aside;
    } else if (direction.z > 0) {
        point /= direction.z;
    } else {
        return std::nullopt;
    }
    point = bend(*this, point).point;
    const vec2 place(point.x + skew * point.y, -point.y);
    return place * 0.0f == vec2(0) ? std::optional(place) : std::nullopt;
}

vec3 Distortion::directionAt(vec2 place) const {
    const dvec2 point = unbend(*this, unskewed(*this, place));
    const double angle = glm::length(point);
    if (kind != DistortionKind::Fisheye || angle == 0) return {point.x, -point.y, 1};
    return {dvec2(point.x, -point.y) * (std::sin(angle) / angle), std::cos(angle)};
}

bool Distortion::foldsBefore(vec2 place) const {
    const dvec2 target = unskewed(*this, place);
    const dvec2 point = unbend(*this, target);
    return !(glm::distance(bend(*this, point).point, target) < 1e-7 * (1 + glm::length(target))) ||
           (kind == DistortionKind::Fisheye && glm::length(point) > kPi) || foldsOnTheWayTo(*this, point);
}

}  // namespace raywalk
