#pragma once

#include <string>
#include <variant>

#include "scene/mesh.h"
#include "scene/transform.h"

namespace raywalk {

// A texture's top row lies at `pole`; u starts at `seam` and runs counter-clockwise seen from the pole.
struct Sphere {
    vec3 center{0};
    float radius = 1;  // Negative turns it inside out.
    vec3 pole{0, 1, 0};
    vec3 seam{0, 0, -1};

    bool operator==(const Sphere&) const = default;
};

struct Ellipsoid {
    vec3 center{0};
    vec3 radii{1};

    bool operator==(const Ellipsoid&) const = default;
};

// Endless. Textures repeat every unit.
struct Plane {
    vec3 point{0};
    vec3 normal{0, 1, 0};

    bool operator==(const Plane&) const = default;
};

// A parallelogram facing edgeU x edgeV. A texture's bottom-left corner lies at `corner`.
struct Quad {
    vec3 corner{0};
    vec3 edgeU{1, 0, 0};
    vec3 edgeV{0, 1, 0};

    bool operator==(const Quad&) const = default;
};

// The points center + u axisU + v axisV with hole^2 <= u^2 + v^2 <= 1, facing axisU x axisV.
struct Disc {
    vec3 center{0};
    vec3 axisU{1, 0, 0};
    vec3 axisV{0, 0, -1};
    float hole = 0;

    bool operator==(const Disc&) const = default;
};

// A cylinder where the radii are equal. Negative radii turn it inside out.
struct Cone {
    vec3 base{0};
    vec3 apex{0, 1, 0};
    float baseRadius = 1;
    float apexRadius = 0;
    bool capped = true;

    bool operator==(const Cone&) const = default;
};

struct Box {
    vec3 lower{-0.5f};
    vec3 upper{0.5f};

    bool operator==(const Box&) const = default;
};

// Blocks standing on y = 0. The character at (column, row) covers x from column and z from row, times cellSize.
struct WallGrid {
    std::vector<std::string> rows;
    char wall = '#';
    float cellSize = 1;
    float height = 1;

    bool operator==(const WallGrid&) const = default;
};

struct ModelUse {
    std::shared_ptr<const Model> model;
    std::vector<std::uint32_t> materials;  // One for each slot; if empty, every slot takes the object's material.

    bool operator==(const ModelUse&) const = default;
};

// Has no geometry of its own, and passes its transform on to its children.
struct Group {
    bool operator==(const Group&) const = default;
};

using Shape = std::variant<Sphere, Ellipsoid, Plane, Quad, Disc, Cone, Box, WallGrid, ModelUse, Group>;

// A group, or an object: any node that is not a group.
struct Node {
    std::string name;
    Shape shape;
    Transform transform;         // To its parent's space.
    std::uint32_t material = 0;  // An index into Scene::materials.
    std::uint32_t depth = 0;     // How many groups it is in.

    [[nodiscard]] bool isGroup() const { return std::holds_alternative<Group>(shape); }
    bool operator==(const Node&) const = default;
};

// Before the node's transform. Empty for a plane and a group.
[[nodiscard]] Aabb shapeBounds(const Shape& shape);
// In its parent's space.
[[nodiscard]] Aabb objectBounds(const Node& object);

}  // namespace raywalk
