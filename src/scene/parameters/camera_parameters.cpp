#include "scene/camera.h"

namespace raywalk {

// clang-format off
const Parameters<ScreenWindow>& ScreenWindow::parameters() {
    const auto edge = [](const char* key, float ScreenWindow::* member, const char* description) {
        return Parameter<ScreenWindow>{.key = key, .member = member, .semantic = Semantic::Length, .description = description,
                                 .alwaysWritten = true};
    };
    static const Parameters<ScreenWindow> rows{
        edge("left", &ScreenWindow::left, "The left edge."), edge("right", &ScreenWindow::right, "The right edge."),
        edge("bottom", &ScreenWindow::bottom, "The bottom edge."), edge("top", &ScreenWindow::top, "The top edge."),
    };
    return rows;
}

const Parameters<Distortion>& Distortion::parameters() {
    const auto term = [](const char* key, float Distortion::* member, const char* description) {
        return Parameter<Distortion>{.key = key, .member = member, .description = description, .range = kAnyCoordinate};
    };
    static const Parameters<Distortion> rows{
        {.key = "type", .member = {&Distortion::kind, kDistortionKinds}, .description = "OpenCV's usual model, or its fisheye."},
        term("k1", &Distortion::k1, "The first radial coefficient."), term("k2", &Distortion::k2, "The second."),
        term("k3", &Distortion::k3, "The third."),
        term("k4", &Distortion::k4, "A fisheye's fourth; or the first of the rational model's divisor."),
        term("k5", &Distortion::k5, "The second of that divisor."), term("k6", &Distortion::k6, "Its third."),
        term("p1", &Distortion::p1, "The first tangential coefficient; a fisheye has none."),
        term("p2", &Distortion::p2, "The second."), term("skew", &Distortion::skew, "K[0][1] over fx."),
    };
    return rows;
}

const Parameters<Camera>& Camera::parameters() {
    static const Parameters<Camera> rows{
        {.key = "eye", .label = "Eye", .member = &Camera::eye, .semantic = Semantic::Point,
         .description = "Where the camera stands.", .flag = {"--eye", "X,Y,Z"}, .alwaysWritten = true},
        {.key = "look_at", .label = "Look at", .member = &Camera::lookAt, .semantic = Semantic::Point,
         .description = "The point in the picture's middle.", .flag = {"--look-at", "X,Y,Z"}, .alwaysWritten = true},
        {.key = "up", .label = "Up", .member = &Camera::up, .semantic = Semantic::Direction,
         .description = "The direction that points up in the picture.", .flag = {"--up", "X,Y,Z"}},
        {.key = "projection", .label = "Projection", .member = {&Camera::projection, kProjections},
         .description = "How rays leave the camera.",
         .flag = {"--projection", "", "A panorama is equirectangular, 360 by 180 degrees"}},
        {.key = "fov", .label = "Field of view", .member = &Camera::fovDegrees, .description = "The field of view.",
         .shownIf = [](const Camera& camera) { return camera.projection == Projection::Perspective; },
         .range = {0, 180, true}, .unit = kInDegrees, .slider = {1, 170, 1},
         .flag = {"--fov", "DEGREES", "The vertical field of view"}},
        {.key = "extent", .label = "Extent", .member = &Camera::parallelExtent,
         .description = "The length that a parallel projection covers.",
         .shownIf = [](const Camera& camera) { return camera.projection == Projection::Parallel; },
         .range = kAnyCoordinate},
        {.key = "fov_axis", .member = {&Camera::fovAxis, kAxes}, .description = "The axis of fov and extent."},
        {.key = "spans_pixel_centers", .member = &Camera::spansPixelCenters,
         .description = "Whether fov and extent run between the outer pixels' centres, not their edges."},
        {.key = "window", .member = &Camera::window,
         .description = "The picture's edges at distance 1. It replaces fov and extent."},
        {.key = "aperture", .label = "Aperture", .member = &Camera::aperture,
         .description = "The lens's radius; 0 is a pinhole.", .range = kAnyCoordinate},
        {.key = "focus_distance", .label = "Focus distance", .member = &Camera::focusDistance,
         .description = "The distance that is sharp.", .shownWith = &Camera::aperture, .range = kAnyCoordinate},
        {.key = "lens", .member = {&Camera::lens, kLensShapes},
         .description = "The shape of the lens, and so of blurred highlights."},
        {.key = "focus", .member = {&Camera::focus, kFocusShapes}, .description = "The shape of the surface that is sharp."},
        {.key = "near_clip", .label = "Near clip", .member = &Camera::nearClip, .semantic = Semantic::Length,
         .description = "Nothing nearer is seen, measured along the view's axis. It still casts shadows and shows in mirrors.",
         .range = kNotNegative},
        {.key = "aspect", .member = &Camera::aspect,
         .description = "With a vertical fov_axis, the width over the height of a frame that is never cropped: a "
                        "narrower picture shows more above and below. 0 is none.",
         .range = kNotNegative},
        {.key = "distortion", .member = &Camera::distortion,
         .description = "A real lens, for a perspective projection. The window's edges are then those of the distorted picture."},
    };
    return rows;
}
// clang-format on

}  // namespace raywalk
