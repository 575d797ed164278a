#include "scene/node.h"

#include <algorithm>

#include <glm/ext/matrix_transform.hpp>

#include "core/overloaded.h"

namespace raywalk {
namespace {

Aabb around(vec3 center, vec3 reach) {
    return {center - glm::abs(reach), center + glm::abs(reach)};
}

Aabb enclosing(std::initializer_list<vec3> points) {
    Aabb box;
    for (const vec3 point : points) box.add(point);
    return box;
}

Aabb coneBounds(const Cone& cone) {
    if (cone.apex == cone.base) return {};
    const vec3 axis = glm::normalize(cone.apex - cone.base);
    const vec3 squared = axis * axis;
    const vec3 rim = glm::sqrt(vec3(squared.y + squared.z, squared.x + squared.z, squared.x + squared.y));
    Aabb box = around(cone.base, rim * cone.baseRadius);
    box.add(around(cone.apex, rim * cone.apexRadius));
    return box;
}

Aabb gridBounds(const WallGrid& grid) {
    std::size_t columns = 0;
    for (const std::string& row : grid.rows) columns = std::max(columns, row.size());
    return enclosing(
        {vec3(0), vec3(float(columns) * grid.cellSize, grid.height, float(grid.rows.size()) * grid.cellSize)});
}

}  // namespace

Aabb shapeBounds(const Shape& shape) {
    const Overloaded bounds{
        [](const Sphere& sphere) { return around(sphere.center, vec3(sphere.radius)); },
        [](const Ellipsoid& ellipsoid) { return around(ellipsoid.center, ellipsoid.radii); },
        [](const Plane&) { return Aabb{}; },
        [](const Group&) { return Aabb{}; },
        [](const Quad& quad) {
            const vec3 corner = quad.corner;
            return enclosing({corner, corner + quad.edgeU, corner + quad.edgeV, corner + quad.edgeU + quad.edgeV});
        },
        [](const Disc& disc) {
            return around(disc.center, glm::sqrt(disc.axisU * disc.axisU + disc.axisV * disc.axisV));
        },
        [](const Cone& cone) { return coneBounds(cone); },
        [](const Box& box) { return enclosing({box.lower, box.upper}); },
        [](const WallGrid& grid) { return gridBounds(grid); },
        [](const ModelUse& use) { return use.model->bounds; },
    };
    return std::visit(bounds, shape);
}

Aabb objectBounds(const Node& object) {
    return transformBounds(object.transform.matrix(), shapeBounds(object.shape));
}

}  // namespace raywalk
