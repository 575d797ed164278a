#include "scene/camera.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"

namespace raywalk {

CameraAxes cameraAxes(const Camera& camera) {
    const glm::dvec3 view = glm::dvec3(camera.lookAt) - glm::dvec3(camera.eye);
    const glm::dvec3 forward = view == glm::dvec3(0) ? glm::dvec3(0, 0, -1) : glm::normalize(view);
    glm::dvec3 right = glm::cross(forward, glm::dvec3(camera.up));
    if (glm::length(right) <= 1e-6 * glm::length(glm::dvec3(camera.up))) {
        const glm::dvec3 along = glm::abs(forward);
        glm::dvec3 up(0);
        up[along.y <= std::min(along.x, along.z) ? 1 : along.z <= along.x ? 2 : 0] = 1;
        right = glm::cross(forward, up);
    }
    right = glm::normalize(right);
    return {vec3(right), vec3(glm::cross(right, forward)), vec3(forward)};
}

ScreenWindow cameraWindow(const Camera& camera, Size size) {
    if (camera.projection == Projection::Panorama) return {-kPi, kPi, -kPi / 2, kPi / 2};
    if (camera.window) return *camera.window;
    const double extent = camera.projection == Projection::Parallel
                              ? camera.parallelExtent
                              : 2 * std::tan(glm::radians(double(camera.fovDegrees)) / 2);
    const int pixels = camera.fovAxis == Axis::Vertical ? size.height : size.width;
    double pitch = extent / std::max(1, camera.spansPixelCenters ? pixels - 1 : pixels);
    const double frameWidth = double(camera.aspect) * size.height;
    if (camera.fovAxis == Axis::Vertical && std::round(frameWidth) > size.width) pitch *= frameWidth / size.width;
    const auto halfWidth = float(pitch * size.width / 2);
    const auto halfHeight = float(pitch * size.height / 2);
    return {-halfWidth, halfWidth, -halfHeight, halfHeight};
}

void checkDistortion(const Camera& camera, Size size) {
    constexpr int kStepsOnEdge = 32;
    const Distortion* lens = camera.activeDistortion();
    const auto [left, right, bottom, top] = cameraWindow(camera, size);
    for (int step = 0; lens != nullptr && step <= kStepsOnEdge; ++step) {
        const vec2 along = glm::mix(vec2(left, bottom), vec2(right, top), float(step) / kStepsOnEdge);
        for (const vec2 place :
             {vec2(along.x, bottom), vec2(along.x, top), vec2(left, along.y), vec2(right, along.y)}) {
            if (!lens->foldsBefore(place)) continue;
            throw InputError(
                "the lens's distortion folds over within the picture, so some pixels have no ray; check the order of "
                "its coefficients, or use a narrower picture");
        }
    }
}

Camera blendedCamera(Camera camera, const Camera& other, float fraction) {
    for (const auto field : {&Camera::eye, &Camera::lookAt, &Camera::up})
        camera.*field += fraction * (other.*field - camera.*field);
    for (const auto field : {&Camera::fovDegrees, &Camera::parallelExtent, &Camera::aperture, &Camera::focusDistance}) {
        camera.*field += fraction * (other.*field - camera.*field);
    }
    return camera;
}

void setVerticalFov(Camera& camera, float degrees) {
    camera.fovDegrees = degrees;
    camera.projection = Projection::Perspective;
    camera.fovAxis = Axis::Vertical;
    camera.spansPixelCenters = false;
    camera.window.reset();
    camera.aspect = 0;
    camera.distortion.reset();
}

void setProjection(Camera& camera, Projection projection) {
    if (camera.projection == Projection::Perspective && projection == Projection::Parallel) {
        const float distance = glm::distance(camera.eye, camera.lookAt);
        camera.parallelExtent = 2 * distance * std::tan(glm::radians(camera.fovDegrees) / 2);
    }
    if (camera.projection != projection) camera.window.reset();
    camera.projection = projection;
}

CameraRay cameraRay(const Camera& camera, Size size, vec2 position) {
    const CameraAxes axes = cameraAxes(camera);
    const ScreenWindow window = cameraWindow(camera, size);
    const vec2 place = glm::mix(vec2(window.left, window.top), vec2(window.right, window.bottom),
                                position / vec2(size.width, size.height));
    if (camera.projection == Projection::Panorama) {
        const vec3 level = std::cos(place.x) * axes.forward + std::sin(place.x) * axes.right;
        const vec3 direction = std::cos(place.y) * level + std::sin(place.y) * axes.up;
        return {camera.eye + camera.nearClip * direction, direction};
    }
    if (const Distortion* lens = camera.activeDistortion()) {
        const vec3 view = mat3(axes.right, axes.up, axes.forward) * lens->directionAt(place);
        return {camera.eye + camera.nearClip * view, glm::normalize(view)};
    }
    const vec3 across = place.x * axes.right + place.y * axes.up;
    if (camera.projection == Projection::Parallel)
        return {camera.eye + across + camera.nearClip * axes.forward, axes.forward};
    return {camera.eye + camera.nearClip * (axes.forward + across), glm::normalize(axes.forward + across)};
}

std::optional<vec2> cameraPixel(const Camera& camera, Size size, vec4 point) {
    const CameraAxes axes = cameraAxes(camera);
    const vec3 seen = (vec3(point) - point.w * camera.eye) * mat3(axes.right, axes.up, axes.forward);
    vec2 place(seen);
    if (camera.projection == Projection::Panorama) {
        place = {std::atan2(seen.x, seen.z), std::atan2(seen.y, std::hypot(seen.x, seen.z))};
    } else if (const Distortion* lens = camera.activeDistortion()) {
        const std::optional<vec2> bent = lens->placeOf(seen);
        if (!bent) return std::nullopt;
        place = *bent;
    } else if (!(seen.z > 0)) {
        return std::nullopt;
    } else if (camera.projection == Projection::Perspective) {
        place /= seen.z;
    }
    const ScreenWindow window = cameraWindow(camera, size);
    return (place - vec2(window.left, window.top)) / vec2(window.right - window.left, window.bottom - window.top) *
           vec2(size.width, size.height);
}

Camera axisCamera(Camera camera, AxisView view, const Aabb& bounds, Size size) {
    constexpr std::array<vec3, 6> kToEye{{{0, 0, 1}, {0, 0, -1}, {-1, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, -1, 0}}};
    const vec3 toEye = kToEye.at(std::size_t(view));
    const vec3 extent = bounds.empty() || bounds.extent() == vec3(0) ? vec3(1) : bounds.extent();
    camera = {.lookAt = bounds.empty() ? vec3(0) : bounds.center(),
              .projection = Projection::Parallel,
              .fovDegrees = camera.fovDegrees};
    camera.focusDistance = 2 * glm::length(extent);
    camera.eye = camera.lookAt + camera.focusDistance * toEye;
    if (toEye.y != 0) camera.up = {0, 0, -toEye.y};
    const CameraAxes axes = cameraAxes(camera);
    const float width = glm::dot(glm::abs(axes.right), extent) * float(size.height) / float(size.width);
    camera.parallelExtent = 1.15f * std::max({width, glm::dot(glm::abs(axes.up), extent), 1e-3f * glm::length(extent)});
    return camera;
}

vec3 uprightAxis(const Camera& camera) {
    const CameraAxes axes = cameraAxes(camera);
    const bool usable = glm::length(glm::cross(camera.up, axes.forward)) > 1e-6f * glm::length(camera.up);
    const vec3 up = usable ? glm::normalize(camera.up) : axes.up;
    const vec3 along = glm::abs(up);
    const int index = along.y > 0.3f ? 1 : along.z > along.x ? 2 : 0;
    vec3 axis(0);
    axis[index] = up[index] < 0 ? -1.0f : 1.0f;
    const bool level = std::abs(glm::dot(axes.right, axis)) < 1e-3f && glm::dot(axes.up, axis) > 0;
    return level ? axis : up;
}

}  // namespace raywalk
