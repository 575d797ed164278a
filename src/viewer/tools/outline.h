#pragma once

#include <functional>
#include <vector>

#include "viewer/studio/studio.h"
#include "viewer/tools/view_projection.h"

namespace raywalk {

using Segment = std::array<vec2, 2>;

// The edge of a region between two corners, by marching squares over cells of about that size. Each crossing is
// refined by bisection, so a coarse grid still lies on the edge. The rectangle's own sides count as outside.
[[nodiscard]] std::vector<Segment> traceContour(vec2 lower, vec2 upper, float cellSize,
                                                const std::function<bool(vec2)>& inside);

// The edge of what can be seen of the selected object. It is found with the picking rays, so it costs the
// renderers nothing and is the same on both.
class SelectionOutline {
public:
    // Coarse while anything moves, and fine from the next call after that.
    [[nodiscard]] const std::vector<Segment>& update(Studio& studio, const ViewProjection& view);

private:
    std::optional<ViewProjection> view_;
    std::uint64_t revision_ = 0;
    ClipTime clipTime_;
    std::vector<ObjectPart> parts_;
    bool fine_ = false;
    std::vector<Segment> segments_;
};

}  // namespace raywalk
