#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/math.h"

namespace raywalk {

enum class Projection { Perspective, Parallel };
enum class Axis { Vertical, Horizontal };
enum class LensShape { Disc, Square };
enum class FocusShape { Plane, Sphere };

// The picture's edges on the plane at distance 1; in scene units for a parallel projection.
struct Window {
    float left = -1, right = 1, bottom = -1, top = 1;

    bool operator==(const Window&) const = default;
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
    bool spansPixelCenters = false;  // The angle or length runs between the outer pixels' centres, not their edges.
    std::optional<Window> window;    // Replaces the four fields above, and is stretched over any picture size.
    float aperture = 0;              // The lens's radius or half side; 0 is a pinhole.
    float focusDistance = 5;
    LensShape lens = LensShape::Disc;
    FocusShape focus = FocusShape::Plane;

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

// Orthonormal. An `up` that is zero or along the view gives way to the world axis least aligned with the view.
[[nodiscard]] CameraAxes cameraAxes(const Camera& camera);

// The edges of a picture of this size.
[[nodiscard]] Window cameraWindow(const Camera& camera, Size size);

struct CameraRay {
    vec3 origin, direction;
};

// Through a position in pixels from the top-left corner (centres at half-integers), ignoring the lens.
[[nodiscard]] CameraRay cameraRay(const Camera& camera, Size size, vec2 position);

}  // namespace raywalk
