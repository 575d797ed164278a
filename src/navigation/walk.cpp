#include "navigation/walk.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/rotation.h"

namespace raywalk {
namespace {

constexpr float kStepFraction = 1.0f / 3;  // The highest step, relative to the eye's height.
constexpr float kWalkableCosine = 0.64f;   // Slopes up to 50 degrees.
constexpr int kMaxSubsteps = 200;
constexpr int kFeelers = 8;

class Walker {
public:
    Walker(const SceneProbe& probe, const Body& body, vec3 eye) : probe_(probe), body_(body), eye_(eye) {}

    [[nodiscard]] vec3 eye() const { return eye_; }

    void slide(vec3 stride) {
        const vec3 wished = stride;
        for (int wall = 0; wall < 3 && glm::length(stride) > 1e-4f * body_.radius; ++wall) {
            const float length = glm::length(stride);
            const vec3 direction = stride / length;
            const auto obstacle = nearestWall(direction, length + 4 * body_.radius);
            const float facing = obstacle ? -glm::dot(obstacle->normal, direction) : 0;
            const float room = facing > 0 ? std::max(0.0f, obstacle->distance - body_.radius / facing) : length;
            advance(direction, std::min(room, length));
            if (room >= length) return;
            stride = (length - room) * (direction + facing * obstacle->normal);
            if (glm::dot(stride, wished) <= 0) return;
        }
    }

    // Walls beside the path are missed by the ray along it.
    void keepClear(vec3 heading) {
        for (int feeler = 0; feeler < kFeelers; ++feeler) {
            const vec3 direction = rotated(heading, body_.up, 2 * kPi * float(feeler) / kFeelers);
            const auto wall = nearestWall(direction, 1.1f * body_.radius);
            if (!wall) continue;
            const float overlap = body_.radius + wall->distance * glm::dot(wall->normal, direction);
            if (overlap > 0.01f * body_.radius) advance(wall->normal, std::min(overlap, 0.5f * body_.radius));
        }
    }

    void followFloor(float seconds) {
        auto floor = probe_.cast(eye_, -body_.up);
        const float overGround = body_.ground ? glm::dot(eye_, body_.up) - *body_.ground : -1;
        if (!floor && overGround > 0) floor = ProbeHit{.distance = overGround};
        legs_ = body_.eyeHeight;
        if (!floor) return;
        const float gap = floor->distance - body_.eyeHeight;
        float drop = 0;
        if (std::abs(gap) > 1e-3f * body_.eyeHeight) {
            // Eased, so that stairs feel like a ramp, with a least speed so that it ends.
            drop = std::abs(gap) * (1 - std::exp(-8 * seconds)) + body_.eyeHeight * seconds;
            drop = std::min(drop, std::abs(gap));
            drop = gap > 0 ? advance(-body_.up, drop) : -advance(body_.up, drop);
        }
        legs_ = std::min(floor->distance - drop, body_.eyeHeight);
    }

private:
    // The nearest wall at the height of the eye, the waist or just above a step, with its normal made level.
    [[nodiscard]] std::optional<ProbeHit> nearestWall(vec3 direction, float reach) const {
        const float knee = std::max(0.0f, legs_ - kStepFraction * body_.eyeHeight);
        std::optional<ProbeHit> nearest;
        for (const float below : std::array{0.0f, knee / 2, knee}) {
            auto hit = probe_.cast(eye_ - below * body_.up, direction, nearest ? nearest->distance : reach);
            if (!hit || glm::dot(hit->normal, body_.up) > kWalkableCosine) continue;
            const vec3 level = hit->normal - glm::dot(hit->normal, body_.up) * body_.up;
            hit->normal = glm::length(level) > 1e-4f ? glm::normalize(level) : -direction;
            nearest = hit;
        }
        return nearest;
    }

    // The only way that the eye moves. Returns how far it went.
    float advance(vec3 direction, float distance) {
        const float margin = 0.25f * body_.radius;
        if (const auto hit = probe_.cast(eye_, direction, distance + margin)) {
            distance = hit->distance - margin;
            if (distance < 1e-3f * body_.radius) return 0;
        }
        eye_ += distance * direction;
        return distance;
    }

    const SceneProbe& probe_;
    const Body& body_;
    vec3 eye_;
    float legs_ = 0;  // From the eye to the feet, which is less than its height just after stepping up.
};

}  // namespace

vec3 walked(const SceneProbe& probe, const Body& body, vec3 eye, vec3 stride, float seconds) {
    Walker walker(probe, body, eye);
    const float length = glm::length(stride);
    const int substeps = int(std::clamp(std::ceil(2 * length / body.radius), 1.0f, float(kMaxSubsteps)));
    walker.followFloor(0);
    for (int substep = 0; substep < substeps; ++substep) {
        if (length > 0) {
            walker.slide(stride / float(substeps));
            walker.keepClear(stride / length);
        }
        walker.followFloor(seconds / float(substeps));
    }
    return walker.eye();
}

}  // namespace raywalk
