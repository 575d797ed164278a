#include "formats/native/shape_fields.h"

#include "formats/native/values.h"

namespace raywalk::native {
namespace {

template <typename Kind>
ShapeType shapeType(std::string_view name, const Record<Kind>& record, const Kind& defaults = {}) {
    return {name, record.properties(Json::objectValue, defaults),
            [record, defaults](const JsonNode& node, Reading& reading) {
                Kind shape = defaults;
                record.readOwnKeys(node, shape, reading);
                return Shape(std::move(shape));
            },
            [record](const JsonNode& node, Shape& shape, Reading& reading) {
                Kind* const own = std::get_if<Kind>(&shape);
                if (own != nullptr) record.readOwnKeys(node, *own, reading);
                return own != nullptr;
            },
            [record, defaults](const Shape& shape, Json::Value& object, Writing& writing) {
                const Kind* const own = std::get_if<Kind>(&shape);
                if (own != nullptr) object = record.write(*own, writing, defaults, std::move(object));
                return own != nullptr;
            }};
}

template <typename Kind>
Field<Kind> shorthand(std::string_view key, const Json::Value& schema, std::string_view description,
                      void (*apply)(const JsonNode&, Kind&)) {
    return {key, described(schema, std::string("Shorthand: ").append(description)),
            [apply](const JsonNode& node, Kind& shape, Reading&) { apply(node, shape); }};
}

vec3 readDirection(const JsonNode& node) {
    const glm::dvec3 direction(readVector(node));
    if (direction == glm::dvec3(0)) node.fail("a normal cannot be zero");
    return glm::normalize(direction);
}

Record<Sphere> sphereRecord() {
    return {
        field("center", &Sphere::center, vector(), "Its middle."),
        field("radius", &Sphere::radius, coordinate(), "Negative turns it inside out."),
        field("pole", &Sphere::pole, vector(), "Where a texture's top row lies."),
        field("seam", &Sphere::seam, vector(), "Where a texture's left edge lies."),
    };
}

Record<Ellipsoid> ellipsoidRecord() {
    return {
        field("center", &Ellipsoid::center, vector(), "Its middle."),
        field("radii", &Ellipsoid::radii, factors(), "Along x, y and z."),
    };
}

Record<Plane> planeRecord() {
    const auto normal = finished(vector(), [](const JsonNode& node, vec3, Reading&) { readDirection(node); });
    return {
        field("point", &Plane::point, vector(), "Any point on it."),
        field("normal", &Plane::normal, normal, "The way that it faces."),
    };
}

Record<Quad> quadRecord() {
    return {
        field("corner", &Quad::corner, vector(), "Where a texture's bottom-left corner lies."),
        field("edge_u", &Quad::edgeU, vector(), "One edge. It faces edge_u x edge_v."),
        field("edge_v", &Quad::edgeV, vector(), "The other edge."),
    };
}

void turnDisc(const JsonNode& node, Disc& disc) {
    const vec3 normal = readDirection(node);
    const vec3 across = glm::normalize(glm::cross(std::abs(normal.y) > 0.99f ? vec3(0, 0, -1) : vec3(0, 1, 0), normal));
    disc.axisU = across * glm::length(disc.axisU);
    disc.axisV = glm::cross(normal, across) * glm::length(disc.axisV);
}

void resizeDisc(const JsonNode& node, Disc& disc) {
    const float radius = readCoordinate(node);
    for (vec3* axis : {&disc.axisU, &disc.axisV}) {
        if (glm::length(*axis) > 0) *axis = glm::normalize(*axis) * radius;
    }
}

void pierceDisc(const JsonNode& node, Disc& disc) {
    disc.hole = readCoordinate(node) / glm::length(disc.axisU);
    if (!(disc.hole >= 0 && disc.hole < 1)) node.expected("a number from 0 up to the radius");
}

Record<Disc> discRecord() {
    return {
        field("center", &Disc::center, vector(), "Its middle."),
        field("axis_u", &Disc::axisU, vector(), "From the middle to the rim. It faces axis_u x axis_v."),
        field("axis_v", &Disc::axisV, vector(), "The same, a quarter turn on."),
        field("hole", &Disc::hole, number(), "The hole's share of the radius."),
        shorthand("normal", vector().schema, "turns both axes to face this way.", turnDisc),
        shorthand("radius", number().schema, "the length of both axes.", resizeDisc),
        shorthand("inner_radius", number().schema, "the hole's radius.", pierceDisc),
    };
}

Record<Cone> coneRecord() {
    return {
        field("base", &Cone::base, vector(), "The middle of one end."),
        field("apex", &Cone::apex, vector(), "The middle of the other."),
        field("base_radius", &Cone::baseRadius, coordinate(), "Negative radii turn it inside out."),
        field("apex_radius", &Cone::apexRadius, coordinate(), "0 is a point."),
        field("capped", &Cone::capped, flag(), "Whether discs close its ends."),
    };
}

ShapeType coneType(std::string_view name, const Cone& defaults, void (*setRadius)(const JsonNode&, Cone&),
                   std::string_view description) {
    return shapeType(name, coneRecord().add(shorthand("radius", number().schema, description, setRadius)), defaults);
}

Record<Box> boxRecord() {
    const auto place = [](Box& box, vec3 center, vec3 size) { box = {center - 0.5f * size, center + 0.5f * size}; };
    return {
        field("min", &Box::lower, vector(), "Its lowest corner."),
        field("max", &Box::upper, vector(), "Its highest corner."),
        {"size", described(factors().schema, "Shorthand: its sides, about the same middle."),
         [place, read = factors().read](const JsonNode& node, Box& box, Reading& reading) {
             vec3 size;
             read(node, size, reading);
             place(box, 0.5f * (box.lower + box.upper), size);
         }},
        {"center", described(vector().schema, "Shorthand: moves its middle here."),
         [place](const JsonNode& node, Box& box, Reading&) { place(box, readVector(node), box.upper - box.lower); }},
    };
}

Record<WallGrid> wallsRecord() {
    const Codec<char> character{[](const JsonNode& node, char& value, Reading&) {
                                    if (node.text().size() != 1) node.expected("one ASCII character");
                                    value = node.text()[0];
                                },
                                [](char value, Writing&) { return jsonText({&value, 1}); },
                                jsonObject({{"type", "string"}, {"minLength", 1}, {"maxLength", 1}})};
    const auto rows =
        finished(listOf(text()), [](const JsonNode& node, const std::vector<std::string>& list, Reading&) {
            std::size_t columns = 0;
            for (const std::string& row : list) columns = std::max(columns, row.size());
            if (columns * list.size() <= limits::kInstances) return;
            node.fail("the grid has more than " + std::to_string(limits::kInstances) + " cells");
        });
    return {
        field("wall", &WallGrid::wall, character, "The character that stands for a block."),
        field("cell_size", &WallGrid::cellSize, positive(), "A cell's side."),
        field("height", &WallGrid::height, coordinate(), "Of the blocks, which stand on y = 0."),
        field("rows", &WallGrid::rows, rows, "Characters run along +x, and rows along +z."),
    };
}

}  // namespace

const std::vector<ShapeType>& shapeTypes() {
    static const std::vector<ShapeType> types{
        shapeType("sphere", sphereRecord()),
        shapeType("ellipsoid", ellipsoidRecord()),
        shapeType("plane", planeRecord()),
        shapeType("quad", quadRecord()),
        shapeType("disc", discRecord()),
        shapeType("ring", discRecord(), {.hole = 0.5f}),
        coneType(
            "cone", {}, [](const JsonNode& node, Cone& cone) { cone.baseRadius = readCoordinate(node); },
            "base_radius."),
        coneType(
            "cylinder", {.apexRadius = 1},
            [](const JsonNode& node, Cone& cone) { cone.baseRadius = cone.apexRadius = readCoordinate(node); },
            "both radii."),
        shapeType("box", boxRecord()),
        shapeType("walls", wallsRecord()),
    };
    return types;
}

}  // namespace raywalk::native
