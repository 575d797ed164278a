#include "gpu/denoise/reprojection.h"

#include "render/frame_record.h"

namespace raywalk {

Reprojection reprojectionOf(const FrameParams& now, const std::optional<FrameParams>& before) {
    const shader::FrameRecord from = recordOf(now);
    const shader::FrameRecord to = recordOf(before.value_or(now));
    const auto row = [&](vec3 axis) {
        return vec4(dot(axis, from.right), dot(axis, from.up), dot(axis, from.forward), dot(axis, from.eye - to.eye));
    };
    return {.beforeFromNow = {row(to.right), row(to.up), row(to.forward)},
            .window = {from.windowOrigin, from.windowStep},
            .windowBefore = {to.windowOrigin, to.windowStep},
            .sizeBefore = before ? before->settings.size : Size{},
            .parallel = now.camera.projection == Projection::Parallel ? 1u : 0u};
}

}  // namespace raywalk
