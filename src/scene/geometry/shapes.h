#pragma once

#include <optional>
#include <string>
#include <variant>

#include "scene/geometry/mesh.h"
#include "scene/parameters/parameter.h"

// A shape with parameters() is a type of object in scene files, under its name in lower case, and has a form in the
// window.
namespace raywalk {

// A texture's top row lies at `pole`; u starts at `seam` and runs counter-clockwise seen from the pole.
struct Sphere {
    vec3 center{0};
    float radius = 1;  // Negative turns it inside out.
    vec3 pole{0, 1, 0};
    vec3 seam{0, 0, -1};

    static constexpr const char* kName = "Sphere";
    [[nodiscard]] static Parameters<Sphere> parameters() {
        return {
            {"center", "Centre", &Sphere::center, Semantic::Point, "Its middle."},
            {"radius", "Radius", &Sphere::radius, Semantic::Radius, "Negative turns it inside out."},
            {"pole", nullptr, &Sphere::pole, Semantic::Direction, "Where a texture's top row lies."},
            {"seam", nullptr, &Sphere::seam, Semantic::Direction, "Where a texture's left edge lies."},
        };
    }
    [[nodiscard]] Aabb bounds() const { return Aabb::around(center, vec3(radius)); }
    bool operator==(const Sphere&) const = default;
};

struct Ellipsoid {
    vec3 center{0};
    vec3 radii{1};

    static constexpr const char* kName = "Ellipsoid";
    [[nodiscard]] static Parameters<Ellipsoid> parameters() {
        return {
            {"center", "Centre", &Ellipsoid::center, Semantic::Point, "Its middle."},
            {"radii", "Radii", &Ellipsoid::radii, Semantic::Extent, "Along x, y and z."},
        };
    }
    [[nodiscard]] Aabb bounds() const { return Aabb::around(center, radii); }
    bool operator==(const Ellipsoid&) const = default;
};

// Endless. Textures repeat every unit.
struct Plane {
    vec3 point{0};
    vec3 normal{0, 1, 0};

    static constexpr const char* kName = "Plane";
    [[nodiscard]] static Parameters<Plane> parameters() {
        return {
            {"point", "Point", &Plane::point, Semantic::Point, "Any point on it."},
            {"normal", "Normal", &Plane::normal, Semantic::Normal, "The way that it faces."},
        };
    }
    [[nodiscard]] static Aabb bounds() { return {}; }
    bool operator==(const Plane&) const = default;
};

// A parallelogram facing edgeU x edgeV. A texture's bottom-left corner lies at `corner`.
struct Quad {
    vec3 corner{0};
    vec3 edgeU{1, 0, 0};
    vec3 edgeV{0, 1, 0};

    static constexpr const char* kName = "Quad";
    [[nodiscard]] static Parameters<Quad> parameters() {
        return {
            {"corner", "Corner", &Quad::corner, Semantic::Point, "Where a texture's bottom-left corner lies."},
            {"edge_u", "Edge U", &Quad::edgeU, Semantic::Direction, "One edge. It faces edge_u x edge_v."},
            {"edge_v", "Edge V", &Quad::edgeV, Semantic::Direction, "The other edge."},
        };
    }
    [[nodiscard]] Aabb bounds() const {
        return Aabb::enclosing({corner, corner + edgeU, corner + edgeV, corner + edgeU + edgeV});
    }
    bool operator==(const Quad&) const = default;
};

// The points center + u axisU + v axisV with hole^2 <= u^2 + v^2 <= 1, facing axisU x axisV.
struct Disc {
    vec3 center{0};
    vec3 axisU{1, 0, 0};
    vec3 axisV{0, 0, -1};
    float hole = 0;

    static constexpr const char* kName = "Disc";
    [[nodiscard]] static Parameters<Disc> parameters() {
        return {
            {"center", "Centre", &Disc::center, Semantic::Point, "Its middle."},
            {"axis_u", "Axis U", &Disc::axisU, Semantic::Direction,
             "From the middle to the rim. It faces axis_u x axis_v."},
            {"axis_v", "Axis V", &Disc::axisV, Semantic::Direction, "The same, a quarter turn on."},
            {"hole", "Hole", &Disc::hole, Semantic::FractionBelowOne, "The hole's fraction of the radius."},
        };
    }
    [[nodiscard]] Aabb bounds() const { return Aabb::around(center, glm::sqrt(axisU * axisU + axisV * axisV)); }
    bool operator==(const Disc&) const = default;
};

// A cylinder where the radii are equal. Negative radii turn it inside out.
struct Cone {
    vec3 base{0};
    vec3 apex{0, 1, 0};
    float baseRadius = 1;
    float apexRadius = 0;
    bool capped = true;

    static constexpr const char* kName = "Cone";
    [[nodiscard]] static Parameters<Cone> parameters() {
        return {
            {"base", "Base", &Cone::base, Semantic::Point, "The middle of one end."},
            {"apex", "Apex", &Cone::apex, Semantic::Point, "The middle of the other."},
            {"base_radius", "Base radius", &Cone::baseRadius, Semantic::Length, "Negative radii turn it inside out."},
            {"apex_radius", "Apex radius", &Cone::apexRadius, Semantic::Length, "0 is a point."},
            {"capped", "Capped", &Cone::capped, Semantic::Switch, "Whether discs close its ends."},
        };
    }
    [[nodiscard]] Aabb bounds() const {
        if (apex == base) return {};
        const vec3 axis = glm::normalize(apex - base);
        const vec3 squared = axis * axis;
        const vec3 rim = glm::sqrt(vec3(squared.y + squared.z, squared.x + squared.z, squared.x + squared.y));
        Aabb box = Aabb::around(base, rim * baseRadius);
        box.add(Aabb::around(apex, rim * apexRadius));
        return box;
    }
    bool operator==(const Cone&) const = default;
};

struct Box {
    vec3 lower{-0.5f};
    vec3 upper{0.5f};

    static constexpr const char* kName = "Box";
    [[nodiscard]] static Parameters<Box> parameters() {
        return {
            {"min", "Lower", &Box::lower, Semantic::Point, "Its lowest corner."},
            {"max", "Upper", &Box::upper, Semantic::Point, "Its highest corner."},
        };
    }
    [[nodiscard]] Aabb bounds() const { return Aabb::enclosing({lower, upper}); }
    bool operator==(const Box&) const = default;
};

// Blocks standing on y = 0. The character at (column, row) covers x from column and z from row, times cellSize.
struct WallGrid {
    std::vector<std::string> rows;
    char wall = '#';
    float cellSize = 1;
    float height = 1;

    static constexpr const char* kName = "Walls";
    [[nodiscard]] Aabb bounds() const {
        std::size_t columns = 0;
        for (const std::string& row : rows) columns = std::max(columns, row.size());
        return Aabb::enclosing({vec3(0), vec3(float(columns) * cellSize, height, float(rows.size()) * cellSize)});
    }
    bool operator==(const WallGrid&) const = default;
};

struct ModelUse {
    std::shared_ptr<const Model> model;
    std::vector<std::uint32_t> materials;  // One for each slot; if empty, every slot takes the object's material.
    std::uint32_t variant = 0;             // An index into the model's variants, which `materials` follows already.
    std::optional<std::uint32_t> firstVariantMaterial;  // Where the scene has the materials that the variants name.
    std::optional<std::uint32_t> clip;  // One of the model's own, which poses it; without one it is at rest.
    float seconds = 0;
    std::vector<PartOverride> parts;  // In the order of their entries.

    static constexpr const char* kName = "Model";
    [[nodiscard]] Aabb bounds() const;
    bool operator==(const ModelUse&) const = default;
};

// Has no geometry of its own, and passes its transform on to its children.
struct Group {
    static constexpr const char* kName = "Group";
    [[nodiscard]] static Aabb bounds() { return {}; }
    bool operator==(const Group&) const = default;
};

using Shape = std::variant<Sphere, Ellipsoid, Plane, Quad, Disc, Cone, Box, WallGrid, ModelUse, Group>;

[[nodiscard]] inline const char* shapeName(const Shape& shape) {
    return std::visit([](const auto& own) { return own.kName; }, shape);
}

// What the window offers to add. Each fits a unit cube about the origin.
[[nodiscard]] inline std::vector<std::pair<const char*, Shape>> shapePresets() {
    const vec3 down(0, -0.5f, 0);
    return {
        {"Sphere", Sphere{.radius = 0.5f}},
        {"Ellipsoid", Ellipsoid{.radii = {0.3f, 0.5f, 0.3f}}},
        {"Box", Box{}},
        {"Cylinder", Cone{down, -down, 0.35f, 0.35f}},
        {"Cone", Cone{down, -down, 0.5f, 0}},
        {"Disc", Disc{.axisU = {0.5f, 0, 0}, .axisV = {0, 0, -0.5f}}},
        {"Quad", Quad{.corner = {-0.5f, -0.5f, 0}}},
        {"Plane", Plane{}},
    };
}

}  // namespace raywalk
