#include "scene/scene.h"

namespace raywalk {

Aabb sceneBounds(const Scene& scene) {
    Aabb bounds;
    for (const Object& object : scene.objects) bounds.add(objectBounds(object));
    return bounds;
}

}  // namespace raywalk
