#pragma once

#include <fmt/core.h>

#include "viewer/driven_viewer.h"

// A small scene for the window, and what tests read back from it.
namespace raywalk::test {

inline constexpr vec3 kBallCenter(-1, 0, 0);
inline constexpr vec3 kLampPlace(-2, 1, 1);

// A ball before a black sky, which is quick to trace. The ball is on line 6.
inline std::string ballScene(std::string_view color = "[1, 0, 0]", std::string_view moreObjects = "") {
    return fmt::format(R"({{"raywalk": 1,
        "camera": {{"eye": [0, 0, 8], "look_at": [0, 0, 0], "fov": 40}},
        "render": {{"samples": 1, "depth": 3}}, "sky": {{"color": 0}},
        "lights": [{{"type": "point", "position": [-2, 1, 1], "intensity": 3}}],
        "materials": {{"paint": {{"color": 0.1, "mirror": 0.25,
            "emission": {}}}}},
        "objects": [{{"type": "sphere", "center": [-1, 0, 0], "radius": 0.7, "material": "paint"}}{}]}})",
                       color, moreObjects);
}

inline void selectBall(DrivenViewer& viewer) {
    viewer.click(viewer.placeOf(kBallCenter));
    viewer.await("the ball selected", [](Studio& studio) { return studio.selection.isObject(); });
}

inline std::string awaitText(DrivenViewer& viewer, std::string Notices::* notice) {
    viewer.await("an error", [&](Studio& studio) { return !(studio.notices.*notice).empty(); });
    return viewer.read([&](Studio& studio) { return studio.notices.*notice; });
}

inline Rgba8 shownAt(DrivenViewer& viewer, vec3 point) {
    const ivec2 place = viewer.placeOf(point);
    return viewer.barePicture().at(place.x, place.y);
}

inline bool samePicture(const Image8& first, const Image8& second) {
    return first.size == second.size && compare(first, second).worstError == 0;
}

}  // namespace raywalk::test
