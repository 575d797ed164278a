#pragma once

#include <array>

#include "render/renderer.h"

namespace raywalk {

// What finds a pixel's surface in an earlier film. As in shaders/denoise/reprojection.glsl.
struct Reprojection {
    std::array<vec4, 3> beforeFromNow{};  // Rows; a camera's space has x to the right, y up and z forward.
    vec4 window{0};                       // Where the film's corner lies on the window, and a pixel's step.
    vec4 windowBefore{0};
    Size sizeBefore;  // Empty if there is no earlier film.
    std::uint32_t parallel = 0;
    std::uint32_t hasDepthBefore = 1;
};

static_assert(sizeof(Reprojection) == 96);

[[nodiscard]] Reprojection reprojectionOf(const Shot& now, const std::optional<Shot>& before);

// What a series of shots leaves behind: one value for the shot in progress, and one for the last that was finished.
template <typename Value>
class NowAndBefore {
public:
    [[nodiscard]] Value& now() { return values_.at(now_); }
    [[nodiscard]] Value& before() { return values_.at(1 - now_); }
    [[nodiscard]] const std::optional<Shot>& shotBefore() const { return shotBefore_; }

    void finish(const Shot& shot) { shotNow_ = shot; }
    void startShot() {
        if (!shotNow_) return;
        shotBefore_ = shotNow_;
        shotNow_.reset();
        now_ = 1 - now_;
    }
    void forget() { shotNow_ = shotBefore_ = std::nullopt; }

private:
    std::array<Value, 2> values_;
    std::size_t now_ = 0;
    std::optional<Shot> shotNow_;
    std::optional<Shot> shotBefore_;
};

}  // namespace raywalk
