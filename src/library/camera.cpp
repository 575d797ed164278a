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

constexpr std::array kBrownOrder{&Distortion::k1, &Distortion::k2, &Distortion::p1, &Distortion::p2,
                                 &Distortion::k3, &Distortion::k4, &Distortion::k5, &Distortion::k6};
constexpr std::array kFisheyeOrder{&Distortion::k1, &Distortion::k2, &Distortion::k3, &Distortion::k4};

std::optional<Distortion> distortionOf(const Lens& lens, float skew) {
    const std::size_t count = lens.coefficients.size();
    library::requireNumbers(lens.coefficients, lens.isFisheye ? "fisheye" : "distortion");
    require(!lens.isFisheye || count == 4, fmt::format("fisheye has {} numbers; expected k1, k2, k3 and k4", count));
    require(count == 0 || count == 4 || count == 5 || count == 8,
            fmt::format("distortion has {} numbers; expected k1, k2, p1 and p2, and perhaps k3, or k3 to k6", count));
    Distortion own{.kind = lens.isFisheye ? DistortionKind::Fisheye : DistortionKind::Brown, .skew = skew};
    for (std::size_t i = 0; i < count; ++i)
        own.*(lens.isFisheye ? kFisheyeOrder.at(i) : kBrownOrder.at(i)) = lens.coefficients[i];
    return own == Distortion{} ? std::nullopt : std::optional(own);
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
    const raywalk::Camera camera = cameraOf(*scene_);
    const ScreenWindow window = cameraWindow(camera, size);
    const auto angleAt = [&](float height) {
        const vec3 direction = camera.distortion.value_or(Distortion{}).directionAt({0, height});
        return camera.distortion ? std::atan2(direction.y, direction.z) : std::atan(height);
    };
    return glm::degrees(angleAt(window.top) - angleAt(window.bottom));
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
    const float skew = camera.distortion.value_or(Distortion{}).skew;
    return {focal.x, skew * focal.x, -window.left * focal.x - 0.5f, 0, focal.y, window.top * focal.y - 0.5f, 0, 0, 1};
}

Lens Camera::lens() const {
    const Distortion own = cameraOf(*scene_).distortion.value_or(Distortion{});
    Lens lens{.isFisheye = own.kind == DistortionKind::Fisheye};
    const std::size_t count = lens.isFisheye ? 4 : own.denominator() == vec3(0) ? 5 : 8;
    for (std::size_t i = 0; i < count && own != Distortion{.skew = own.skew}; ++i)
        lens.coefficients.push_back(own.*(lens.isFisheye ? kFisheyeOrder.at(i) : kBrownOrder.at(i)));
    return lens;
}

void Camera::setIntrinsics(const Mat3& intrinsics, Size size, const Lens& lens) {
    library::requireNumbers(intrinsics, "intrinsics");
    const vec2 focal(intrinsics[0], intrinsics[4]);
    require(std::min(focal.x, focal.y) >= 1e-3f &&
                intrinsics == Mat3{focal.x, intrinsics[1], intrinsics[2], 0, focal.y, intrinsics[5], 0, 0, 1},
            "intrinsics: expected [[fx, skew, cx], [0, fy, cy], [0, 0, 1]], with fx and fy above 0");
    const raywalk::Size own = library::sizeOf(size);
    const vec2 first = -(vec2(intrinsics[2], intrinsics[5]) + 0.5f) / focal;
    const vec2 last = first + vec2(size.width, size.height) / focal;
    require(first.x < last.x && first.y < last.y, "intrinsics: the principal point is too far outside the picture");
    const raywalk::Camera optics{.window = ScreenWindow{first.x, last.x, -last.y, -first.y},
                                 .distortion = distortionOf(lens, intrinsics[1] / focal.x)};
    locked(*scene_, [&] {
        checkDistortion(optics, own);
        raywalk::Camera& camera = scene_->touchCamera();
        camera.projection = Projection::Perspective;
        camera.window = optics.window;
        camera.distortion = optics.distortion;
        scene_->loaded.scene.settings.size = own;
        scene_->loaded.scene.settings.rows.reset();
    });
}

}  // namespace raywalk::api
