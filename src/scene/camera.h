#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/math.h"
#include "core/named.h"
#include "scene/distortion.h"
#include "scene/parameters/parameter.h"

namespace raywalk {

enum class Projection { Perspective, Parallel, Panorama };
inline constexpr auto kProjections = std::to_array<Named<Projection>>({
    {Projection::Perspective, "perspective", "Perspective"},
    {Projection::Parallel, "parallel", "Parallel"},
    {Projection::Panorama, "panorama", "Panorama"},
});

enum class Axis { Vertical, Horizontal };
inline constexpr auto kAxes = std::to_array<Named<Axis>>({
    {Axis::Vertical, "vertical"},
    {Axis::Horizontal, "horizontal"},
});

enum class LensShape { Disc, Square };
inline constexpr auto kLensShapes = std::to_array<Named<LensShape>>({
    {LensShape::Disc, "disc"},
    {LensShape::Square, "square"},
});

enum class FocusShape { Plane, Sphere };
inline constexpr auto kFocusShapes = std::to_array<Named<FocusShape>>({
    {FocusShape::Plane, "plane"},
    {FocusShape::Sphere, "sphere"},
});

// The picture's edges on the plane at distance 1; in scene units for a parallel projection, and radians for a panorama.
struct ScreenWindow {
    float left = -1, right = 1, bottom = -1, top = 1;

    [[nodiscard]] static const Parameters<ScreenWindow>& parameters();
    bool operator==(const ScreenWindow&) const = default;
};

// Right-handed: the picture's right is (lookAt - eye) x up.
struct Camera {
    vec3 eye{0, 1, 5};
    vec3 lookAt{0, 1, 0};
    vec3 up{0, 1, 0};
    Projection projection = Projection::Perspective;
    float fovDegrees = 45;     // Perspective: the full angle along fovAxis.
    float parallelExtent = 2;  // Parallel: the full length along fovAxis.
    Axis fovAxis = Axis::Vertical;
    bool spansPixelCenters = false;      // The angle or length runs between the outer pixels' centres, not their edges.
    std::optional<ScreenWindow> window;  // Replaces the four fields above, and is stretched over any picture size.
    float aperture = 0;                  // The lens's radius or half side; 0 is a pinhole.
    float focusDistance = 5;
    LensShape lens = LensShape::Disc;
    FocusShape focus = FocusShape::Plane;
    float nearClip = 0;  // Eye rays start this far ahead, measured along the view's axis.
    float aspect = 0;    // Of a frame that is never cropped: a narrower picture shows more above and below. 0 is none.
    std::optional<Distortion> distortion;

    // Null unless it acts, which it does only in a perspective projection.
    [[nodiscard]] const Distortion* activeDistortion() const {
        return distortion && projection == Projection::Perspective ? &*distortion : nullptr;
    }
    // Whether a matrix takes points to the picture, which the window's history and a video's filter need.
    [[nodiscard]] bool isProjective() const {
        return projection != Projection::Panorama && activeDistortion() == nullptr;
    }

    [[nodiscard]] static const Parameters<Camera>& parameters();
    bool operator==(const Camera&) const = default;
};

struct Bookmark {
    std::string name;
    Camera camera;

    bool operator==(const Bookmark&) const = default;
};

struct CameraKey {
    float seconds = 0;
    vec3 eye{0};
    vec3 lookAt{0, 0, -1};
    vec3 up{0, 1, 0};
    float fovDegrees = 45;

    bool operator==(const CameraKey&) const = default;
};

struct CameraPath {
    std::vector<CameraKey> keys;  // In order of time.
    float framesPerSecond = 30;

    bool operator==(const CameraPath&) const = default;
};

enum class MoveMode { Fly, Orbit, Walk };
inline constexpr auto kMoveModes = std::to_array<Named<MoveMode>>({
    {MoveMode::Fly, "fly", "Fly"},
    {MoveMode::Orbit, "orbit", "Orbit"},
    {MoveMode::Walk, "walk", "Walk"},
});

// How the window and the terminal move. A length or speed of 0 is derived from the scene's size.
struct Navigation {
    MoveMode mode = MoveMode::Fly;
    float speed = 0;         // Units a second.
    float turnSpeed = 1.5f;  // Radians a second, for keys.
    float eyeHeight = 0;
    float bodyRadius = 0;

    bool operator==(const Navigation&) const = default;
};

struct CameraAxes {
    vec3 right, up, forward;
};

// Orthonormal. An `up` that is zero or along the view is replaced by the world axis least aligned with the view.
[[nodiscard]] CameraAxes cameraAxes(const Camera& camera);

// The direction that turning keeps upright: the camera's `up`, or the world axis that it is pitched away from.
[[nodiscard]] vec3 uprightAxis(const Camera& camera);

// The edges of a picture of this size.
[[nodiscard]] ScreenWindow cameraWindow(const Camera& camera, Size size);

// Throws InputError if its distortion folds a picture of this size over.
void checkDistortion(const Camera& camera, Size size);

// A fraction of the way from one to the other; it may lie outside 0 to 1.
[[nodiscard]] Camera blendedCamera(Camera camera, const Camera& other, float fraction);

// Makes it a plain perspective camera.
void setVerticalFov(Camera& camera, float degrees);

// What is at the camera's target keeps its size.
void setProjection(Camera& camera, Projection projection);

struct CameraRay {
    vec3 origin, direction;
};

// Through a position in pixels from the top-left corner (centres at half-integers), ignoring the aperture.
[[nodiscard]] CameraRay cameraRay(const Camera& camera, Size size, vec2 position);
// The inverse of cameraRay(). Nothing if the point is behind the camera. With a w of 0, it is a direction.
[[nodiscard]] std::optional<vec2> cameraPixel(const Camera& camera, Size size, vec4 point);

enum class AxisView { Front, Back, Left, Right, Top, Bottom };

inline constexpr auto kAxisViews = std::to_array<Named<AxisView>>({
    {AxisView::Front, "front", "Front"},
    {AxisView::Back, "back", "Back"},
    {AxisView::Left, "left", "Left"},
    {AxisView::Right, "right", "Right"},
    {AxisView::Top, "top", "Top"},
    {AxisView::Bottom, "bottom", "Bottom"},
});

// A parallel projection that the box fills. The front faces +z.
[[nodiscard]] Camera axisCamera(Camera camera, AxisView view, const Aabb& bounds, Size size);

}  // namespace raywalk
