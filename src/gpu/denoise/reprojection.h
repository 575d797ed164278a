#pragma once

#include <array>
#include <map>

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

[[nodiscard]] Reprojection reprojectionOf(const FrameParams& now, const std::optional<FrameParams>& before);

// For a shader that reprojects.
[[nodiscard]] inline std::map<std::string, std::string> motionMacros(const FrameParams& params) {
    return {{"OBJECT_MOTION", params.aovs.motion ? "true" : "false"}};
}

// What a series of frames leaves behind: one value for the frame in progress, and one for the last that was finished.
template <typename Value>
class NowAndBefore {
public:
    [[nodiscard]] Value& now() { return values_.at(now_); }
    [[nodiscard]] Value& before() { return values_.at(1 - now_); }
    [[nodiscard]] const std::optional<FrameParams>& paramsBefore() const { return paramsBefore_; }

    void finish(const FrameParams& params) { paramsNow_ = params; }
    void startFrame() {
        if (!paramsNow_) return;
        paramsBefore_ = paramsNow_;
        paramsNow_.reset();
        now_ = 1 - now_;
    }
    void forget() { paramsNow_ = paramsBefore_ = std::nullopt; }

private:
    std::array<Value, 2> values_;
    std::size_t now_ = 0;
    std::optional<FrameParams> paramsNow_;
    std::optional<FrameParams> paramsBefore_;
};

}  // namespace raywalk
