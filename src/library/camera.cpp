#include "library/scene_state.h"

namespace raywalk::api {
namespace {

using library::require;

// That of the picture.
raywalk::Camera cameraOf(SceneState& state) {
    return locked(state, [&] {
        const raywalk::Camera camera = state.touchCamera();
        const raywalk::Scene& scene = state.settle();
        return posedCamera(scene, scene.settings.clipTime, camera);
    });
}

void place(SceneState& state, vec3 eye, vec3 target, vec3 up) {
    raywalk::Camera& camera = state.touchCamera();
    freeCamera(state, {"eye", "look_at", "up", "near_clip"});
    camera.eye = eye;
    camera.lookAt = target;
    camera.up = up;
    camera.nearClip = 0;  // It was chosen for another place.
}

// On the camera's y and z axes, against OpenGL's.
float signOf(Convention convention) {
    return convention == Convention::OpenGL ? 1 : -1;
}

}  // namespace

Scene Camera::scene() const {
    return Scene(scene_);
}

void Camera::lookAt(const Vec3& eye, const Vec3& target, const Vec3& up) {
    require(eye != target, "the eye is at the point that it looks at");
    require(up != Vec3{}, "up: expected a direction");
    locked(*scene_, [&] {
        place(*scene_, library::vectorOf(eye, "eye"), library::vectorOf(target, "target"), library::vectorOf(up, "up"));
    });
}

Mat4 Camera::pose(Convention convention) const {
    const raywalk::Camera camera = cameraOf(*scene_);
    const CameraAxes axes = cameraAxes(camera);
    const float sign = signOf(convention);
    return library::rowsOf(
        {vec4(axes.right, 0), vec4(sign * axes.up, 0), vec4(-sign * axes.forward, 0), vec4(camera.eye, 1)});
}

void Camera::setPose(const Mat4& pose, Convention convention) {
    const mat4 matrix = library::affineOf(pose, "pose");
    const mat3 excess = glm::transpose(mat3(matrix)) * mat3(matrix) - mat3(1);
    require(glm::length(excess[0]) + glm::length(excess[1]) + glm::length(excess[2]) < 1e-2f &&
                glm::determinant(matrix) > 0,
            "pose: its upper 3 x 3 must be a rotation");
    const vec3 eye = matrix[3];
    const float sign = signOf(convention);
    // Far enough ahead for floats to keep the direction.
    const vec3 target = eye - sign * std::max(glm::length(eye), 1.0f) * vec3(matrix[2]);
    locked(*scene_, [&] { place(*scene_, eye, target, sign * vec3(matrix[1])); });
}

float Camera::fov() const {
    const raywalk::Size size = locked(*scene_, [&] { return scene_->loaded.scene.settings.size; });
    const ScreenWindow window = cameraWindow(cameraOf(*scene_), size);
    return glm::degrees(std::atan(window.top) - std::atan(window.bottom));
}

void Camera::setFov(float degrees) {
    require(degrees >= 0.01f && degrees <= 179, fmt::format("fov is {}; expected degrees from 0.01 to 179", degrees));
    locked(*scene_, [&] {
        freeCamera(*scene_, {"fov"});
        setVerticalFov(scene_->touchCamera(), degrees);
    });
}

Mat3 Camera::intrinsics(Size size) const {
    const raywalk::Camera camera = cameraOf(*scene_);
    require(camera.projection == Projection::Perspective, "only a perspective camera has intrinsics");
    const ScreenWindow window = cameraWindow(camera, library::sizeOf(size));
    const vec2 focal = vec2(size.width, size.height) / vec2(window.right - window.left, window.top - window.bottom);
    return {focal.x, 0, -window.left * focal.x - 0.5f, 0, focal.y, window.top * focal.y - 0.5f, 0, 0, 1};
}

void Camera::setIntrinsics(const Mat3& intrinsics, Size size) {
    library::requireNumbers(intrinsics, "intrinsics");
    const vec2 focal(intrinsics[0], intrinsics[4]);
    require(std::min(focal.x, focal.y) >= 1e-3f &&
                intrinsics == Mat3{focal.x, 0, intrinsics[2], 0, focal.y, intrinsics[5], 0, 0, 1},
            "intrinsics: expected [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], with fx and fy above 0");
    const raywalk::Size own = library::sizeOf(size);
    const vec2 first = -(vec2(intrinsics[2], intrinsics[5]) + 0.5f) / focal;
    const vec2 last = first + vec2(size.width, size.height) / focal;
    require(first.x < last.x && first.y < last.y, "intrinsics: the principal point is too far outside the picture");
    locked(*scene_, [&] {
        raywalk::Camera& camera = scene_->touchCamera();
        camera.projection = Projection::Perspective;
        camera.window = {first.x, last.x, -last.y, -first.y};
        scene_->loaded.scene.settings.size = own;
        scene_->loaded.scene.settings.rows.reset();
    });
}

}  // namespace raywalk::api
