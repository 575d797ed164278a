#include "render/history/reprojection.h"

#include "render/frame_record.h"

namespace raywalk {
namespace {

shader::FrameRecord unjitteredRecordOf(FrameParams params) {
    params.subpixel.reset();
    return recordOf(params);
}

}  // namespace

shader::Reprojection reprojectionOf(const FrameParams& now, const std::optional<FrameParams>& before) {
    const shader::FrameRecord from = unjitteredRecordOf(now);
    const shader::FrameRecord to = unjitteredRecordOf(before.value_or(now));
    const auto row = [&](vec3 axis) {
        return vec4(dot(axis, from.right), dot(axis, from.up), dot(axis, from.forward), dot(axis, from.eye - to.eye));
    };
    const Size size = now.settings.size;
    const Size sizeBefore = before ? before->settings.size : Size{};
    const vec2 scale = vec2(sizeBefore.width, sizeBefore.height) / vec2(size.width, size.height);
    return {.rowX = row(to.right),
            .rowY = row(to.up),
            .rowZ = row(to.forward),
            .window = {from.windowOrigin, from.windowStep},
            .windowBefore = {to.windowOrigin, to.windowStep},
            .sizeBefore = {sizeBefore.width, sizeBefore.height},
            .flags = (now.camera.projection == Projection::Parallel ? shader::kParallelViews : 0) |
                     (before ? shader::kHasPointsBefore : 0),
            .motionScale = now.aovs.motion ? 1.0f : 0.0f,
            .jitterChange = before ? before->pixelShift() - scale * now.pixelShift() : vec2(0)};
}

}  // namespace raywalk
