#include "formats/native/far_scene.h"

#include <algorithm>

#include "formats/geometry/survey.h"

namespace raywalk::native {

glm::dvec3 farSceneOrigin(const Scene& scene) {
    const Aabb bounds = sceneBounds(scene);
    const auto isSurveyFile = [](const Node& node) {
        const auto* use = std::get_if<ModelUse>(&node.shape);
        return use != nullptr && !use->model->file.empty() &&
               (use->model->origin != glm::dvec3(0) || surveyOrigin(use->model->bounds) != glm::dvec3(0));
    };
    if (!isTooCoarseForFloats(bounds) || std::ranges::any_of(scene.nodes, isSurveyFile)) return glm::dvec3(0);
    glm::dvec3 origin = surveyOrigin(bounds);
    // Heights stay as they are, since patterns such as snow go by them.
    for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(origin[axis]) < 0.01 * glm::length(origin) && std::abs(origin[axis]) < 1e4) origin[axis] = 0;
    }
    return origin;
}

bool hasCoarseObjects(const Scene& scene) {
    return isTooCoarseForFloats(sceneBounds(scene)) || std::ranges::any_of(scene.nodes, [](const Node& node) {
               return isTooCoarseForFloats(shapeBounds(node.shape));
           });
}

}  // namespace raywalk::native
