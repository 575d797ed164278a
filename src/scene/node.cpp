#include "scene/node.h"

#include <algorithm>

#include <glm/ext/matrix_transform.hpp>

namespace raywalk {

Aabb shapeBounds(const Shape& shape) {
    return std::visit([](const auto& own) { return own.bounds(); }, shape);
}

Aabb objectBounds(const Node& object) {
    return object.hidden ? Aabb{} : transformBounds(object.transform.matrix(), shapeBounds(object.shape));
}

}  // namespace raywalk
