#include "scene/camera.h"

#include <algorithm>
#include <cmath>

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

Window cameraWindow(const Camera& camera, Size size) {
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

CameraRay cameraRay(const Camera& camera, Size size, vec2 position) {
    const CameraAxes axes = cameraAxes(camera);
    const Window window = cameraWindow(camera, size);
    const vec3 across = glm::mix(window.left, window.right, position.x / float(size.width)) * axes.right +
                        glm::mix(window.top, window.bottom, position.y / float(size.height)) * axes.up;
    if (camera.projection == Projection::Parallel)
        return {camera.eye + across + camera.nearClip * axes.forward, axes.forward};
    return {camera.eye + camera.nearClip * (axes.forward + across), glm::normalize(axes.forward + across)};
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
