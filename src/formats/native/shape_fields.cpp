#include "formats/native/shape_fields.h"

#include "core/text.h"
#include "formats/native/parameter_fields.h"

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
    return recordOfParameters<Disc>()
        .add(shorthand("normal", vector().schema, "turns both axes to face this way.", turnDisc))
        .add(shorthand("radius", number().schema, "the length of both axes.", resizeDisc))
        .add(shorthand("inner_radius", number().schema, "the hole's radius.", pierceDisc));
}

ShapeType coneType(std::string_view name, const Cone& defaults, void (*setRadius)(const JsonNode&, Cone&),
                   std::string_view description) {
    return shapeType(name, recordOfParameters<Cone>().add(shorthand("radius", number().schema, description, setRadius)),
                     defaults);
}

Record<Box> boxRecord() {
    const auto place = [](Box& box, vec3 center, vec3 size) { box = {center - 0.5f * size, center + 0.5f * size}; };
    return recordOfParameters<Box>()
        .add({"size", described(factors().schema, "Shorthand: its sides, about the same middle."),
              [place, read = factors().read](const JsonNode& node, Box& box, Reading& reading) {
                  vec3 size;
                  read(node, size, reading);
                  place(box, 0.5f * (box.lower + box.upper), size);
              }})
        .add({"center", described(vector().schema, "Shorthand: moves its middle here."),
              [place](const JsonNode& node, Box& box, Reading&) {
                  place(box, readVector(node), box.upper - box.lower);
              }});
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

template <typename Kind>
void addTypesOf(std::vector<ShapeType>& types, std::type_identity<Kind> /*kind*/) {
    if constexpr (HasParameters<Kind>) {
        static const std::string name = lowerCase(Kind::kName);
        types.push_back(shapeType(name, recordOfParameters<Kind>()));
    }
}

// The shapes below have shorthands, or a second name, and so an overload each.
void addTypesOf(std::vector<ShapeType>& types, std::type_identity<Disc> /*kind*/) {
    types.push_back(shapeType("disc", discRecord()));
    types.push_back(shapeType("ring", discRecord(), {.hole = 0.5f}));
}

void addTypesOf(std::vector<ShapeType>& types, std::type_identity<Cone> /*kind*/) {
    const auto setBase = [](const JsonNode& node, Cone& cone) { cone.baseRadius = readCoordinate(node); };
    const auto setBoth = [](const JsonNode& node, Cone& cone) {
        cone.baseRadius = cone.apexRadius = readCoordinate(node);
    };
    types.push_back(coneType("cone", {}, setBase, "base_radius."));
    types.push_back(coneType("cylinder", {.apexRadius = 1}, setBoth, "both radii."));
}

void addTypesOf(std::vector<ShapeType>& types, std::type_identity<Box> /*kind*/) {
    types.push_back(shapeType("box", boxRecord()));
}

void addTypesOf(std::vector<ShapeType>& types, std::type_identity<WallGrid> /*kind*/) {
    types.push_back(shapeType("walls", wallsRecord()));
}

}  // namespace

const std::vector<ShapeType>& shapeTypes() {
    static const std::vector<ShapeType> types = []<typename... Kinds>(std::type_identity<std::variant<Kinds...>>) {
        std::vector<ShapeType> all;
        (addTypesOf(all, std::type_identity<Kinds>()), ...);
        return all;
    }(std::type_identity<Shape>());
    return types;
}

}  // namespace raywalk::native
