#include <algorithm>

#include <fmt/core.h>

#include "formats/native/fields.h"
#include "formats/native/placing.h"
#include "formats/native/shape_fields.h"
#include "formats/native/values.h"
#include "formats/setup/choices.h"
#include "formats/text/text_reader.h"

namespace raywalk::native {
namespace {

Codec<Rotation> degreesCodec() {
    return {[](const JsonNode& node, Rotation& value, Reading&) { value = Rotation::fromDegrees(readVector(node)); },
            [write = vector().write](const Rotation& value, Writing& writing) {
                return value.isEuler() ? write(value.degrees(), writing) : Json::Value();
            },
            vector().schema};
}

Codec<Rotation> quaternionCodec() {
    return {[](const JsonNode& node, Rotation& value, Reading&) {
                vec4 xyzw;
                node.numbers({&xyzw.x, 4});
                if (xyzw == vec4(0)) node.fail("a quaternion cannot be zero");
                value = Rotation(glm::quat(xyzw.w, xyzw.x, xyzw.y, xyzw.z));
            },
            [](const Rotation& value, Writing&) {
                const glm::quat q = value.quaternion();
                return value.isEuler() ? Json::Value() : jsonList({q.x, q.y, q.z, q.w});
            },
            listSchema(typeSchema("number"), 4)};
}

Codec<OptionalMatrix> matrixCodec() {
    return {[](const JsonNode& node, OptionalMatrix& value, Reading&) {
                mat4 matrix;
                node.numbers({&matrix[0].x, 16});
                if (glm::transpose(matrix)[3] != vec4(0, 0, 0, 1))
                    node.fail("a matrix's last row must be 0, 0, 0, 1; it is written column by column");
                value = OptionalMatrix(matrix);
            },
            [](const OptionalMatrix& value, Writing&) {
                const mat4 matrix = value.value();
                return value ? numberList({&matrix[0].x, 16}) : Json::Value();
            },
            listSchema(typeSchema("number"), 16)};
}

const Record<Node>& commonRecord() {
    static const Record<Node> record =
        Record<Node>{field("name", &Node::name, text(), "Shown in the viewer, and usable in --set."),
                     field("hidden", &Node::hidden, flag(), "Leaves an object out of the picture.")}
            .flatten(&Node::transform, transformRecord());
    return record;
}

std::uint32_t defaultMaterial(Reading& reading) {
    if (!reading.defaultMaterial) {
        Collection<Material>& materials = reading.loaded.scene.materials;
        reading.defaultMaterial = std::uint32_t(materials.size());
        materials.push_back({.name = "default"});
    }
    return *reading.defaultMaterial;
}

}  // namespace

const Record<Transform>& transformRecord() {
    static const auto scale = finished(factors(), [](const JsonNode& node, vec3 value, Reading&) {
        if (value.x == 0 || value.y == 0 || value.z == 0) node.fail("a scale cannot be zero");
    });
    static const Record<Transform> record{
        field("matrix", &Transform::base, matrixCodec(), "Column by column. Applied first."),
        field("scale", &Transform::scale, scale, "Applied before the rotation."),
        field("rotate", &Transform::rotation, degreesCodec(), "Degrees about x, then y, then z."),
        field("quaternion", &Transform::rotation, quaternionCodec(), "In place of rotate: x, y, z and w."),
        field("translate", &Transform::translation, vector(), "Applied last."),
    };
    return record;
}

Json::Value materialUseSchema() {
    return anySchema({typeSchema("string"), referenceSchema("material"), closedSchema(foreignMaterialProperties())});
}

std::uint32_t readMaterialUse(const JsonNode& node, Reading& reading) {
    if (node.isObject() && node.find("file")) {
        node.warnOfUnknownKeys(kForeignMaterialKeys, reading.unknownKeys);
        const std::optional<std::uint32_t> foreign = foreignMaterial(node, reading);
        return foreign ? *foreign : defaultMaterial(reading);
    }
    if (node.isObject()) return addMaterial(node, "", reading);
    const auto entry = reading.materials.find(node.text());
    if (entry != reading.materials.end()) return entry->second;
    std::vector<std::string_view> names;
    names.reserve(reading.materials.size());
    for (const auto& [name, index] : reading.materials) names.push_back(name);
    node.fail(fmt::format("\"materials\" has no {}{}", quote(node.text()),
                          names.empty() ? "" : "; the nearest is " + quote(nearestWord(node.text(), names))));
}

namespace {

std::uint32_t materialOrDefault(const Placing& placing, Reading& reading) {
    return placing.material ? *placing.material : defaultMaterial(reading);
}

// A slot that "materials" does not fill keeps the material that it has in `use`.
void overrideSlots(const JsonNode& node, ModelUse& use, const std::filesystem::path& file, Reading& reading) {
    if (node.isList()) {
        const std::vector<JsonNode> items = node.items();
        if (items.size() != use.materials.size()) {
            reading.loaded.warnings.push_back(located(
                node.where(), fmt::format("there are {} materials for {} slots", items.size(), use.materials.size())));
        }
        for (std::size_t slot = 0; slot < std::min(items.size(), use.materials.size()); ++slot) {
            if (!items[slot].isNull()) use.materials[slot] = readMaterialUse(items[slot], reading);
        }
        return;
    }
    if (file.empty()) node.expected("a list, with a material for each slot");
    const std::vector<std::uint32_t> own = reading.models.withMaterials(file, node.where(), use.model->scene).materials;
    const Collection<Material>& materials = reading.loaded.scene.materials;
    std::vector<std::string_view> names;
    names.reserve(own.size());
    for (const std::uint32_t material : own) names.push_back(materials[material].name);
    node.warnOfUnknownKeys(names, reading.unknownKeys);
    for (std::size_t slot = 0; slot < own.size(); ++slot) {
        const std::string name = materials[own[slot]].name;
        if (const auto member = node.find(name)) use.materials[slot] = readMaterialUse(*member, reading);
    }
}

void readVariant(const JsonNode& object, ModelUse& use) {
    const std::optional<JsonNode> node = object.find("variant");
    if (!node) return;
    const std::string name = node->isText() ? std::string(node->text()) : fmt::format("{}", node->number());
    try {
        chooseVariant(use, variantIndex(*use.model, name));
    } catch (const InputError& error) {
        node->fail(error.what());
    }
}

void readModelKeys(const JsonNode& object, ModelUse& use, Reading& reading) {
    readVariant(object, use);
    readModelClip(object, use, reading);
    if (!use.model->file.empty()) readPartOverrides(object, use, reading);
}

// `file` is empty for a mesh, which has no materials of its own.
void placeModel(const JsonNode& node, Node object, const Placing& placing, std::shared_ptr<const Model> model,
                const std::filesystem::path& file, Reading& reading) {
    ModelUse use{std::move(model)};
    const std::optional<JsonNode> slots = node.find("materials");
    const bool allGiven = slots && slots->isList() && slots->items().size() >= use.model->slotCount &&
                          std::ranges::none_of(slots->items(), &JsonNode::isNull);
    if (!allGiven && !placing.material && !file.empty()) {
        use = reading.models.withMaterials(file, node.where(), modelScene(node));
    } else {
        object.material = allGiven ? placing.material.value_or(0) : materialOrDefault(placing, reading);
        if (slots) {
            reading.context.countCopy(use.model->slotCount * sizeof(std::uint32_t), node.where());
            use.materials.assign(use.model->slotCount, object.material);
        }
    }
    if (!file.empty()) readModelKeys(node, use, reading);
    if (slots) overrideSlots(*slots, use, file, reading);
    object.shape = std::move(use);
    placeNode(std::move(object), placing, node, reading);
}

void placeModelFile(const JsonNode& node, Node object, const Placing& placing, Reading& reading) {
    const std::filesystem::path& file = reading.file(node.at("file"));
    const std::string scene = modelScene(node);
    std::shared_ptr<const Model>& model = reading.heldModels[{file, scene}];
    if (!model) model = reading.models.geometry(file, node.where(), scene);
    placeModel(node, std::move(object), placing, model, file, reading);
}

void placeMesh(const JsonNode& node, Node object, const Placing& placing, Reading& reading) {
    const std::optional<JsonNode> name = node.find("mesh");
    placeModel(node, std::move(object), placing, name ? namedMesh(*name, reading) : readMesh(node, reading), {},
               reading);
}

void placeTriangle(const JsonNode& node, Node object, const Placing& placing, Reading& reading) {
    Mesh mesh{.triangles = {{0, 1, 2}}};
    for (const JsonNode& corner : node.at("corners").items()) mesh.positions.push_back(readVector(corner));
    if (mesh.positions.size() != 3) node.at("corners").expected("a list of 3 points");
    placeModel(node, std::move(object), placing, reading.context.reused(makeModel(std::move(mesh))), {}, reading);
}

void placeAny(const JsonNode& node, const Placing& outer, Reading& reading);

struct ObjectType {
    std::string_view name;
    Json::Value properties;
    std::function<void(const JsonNode&, Node, const Placing&, Reading&)> place;
    std::vector<std::string> keyTexts;
    std::vector<std::string_view> keys;
};

Json::Value commonProperties() {
    const Json::Value material =
        described(materialUseSchema(), "A key of materials, a material itself, or one of another file's.");
    return commonRecord().properties(jsonObject({{"material", material}}));
}

std::vector<ObjectType> makeObjectTypes() {
    std::vector<ObjectType> types;
    for (const ShapeType& shape : shapeTypes()) {
        types.push_back({shape.name, shape.properties,
                         [&shape](const JsonNode& node, Node object, const Placing& placing, Reading& reading) {
                             object.shape = shape.read(node, reading);
                             object.material = materialOrDefault(placing, reading);
                             placeNode(std::move(object), placing, node, reading);
                         }});
    }
    const Json::Value slotList = listSchema(anySchema({typeSchema("null"), materialUseSchema()}));
    const Json::Value string = typeSchema("string");
    const Json::Value changes = mapSchema(anySchema({typeSchema("null"), typeSchema("object")}));
    types.push_back(
        {"triangle",
         jsonObject({{"corners", described(listSchema(vector().schema, 3), "Counter-clockwise from the front.")}}),
         placeTriangle});
    types.push_back(
        {"mesh",
         meshProperties(jsonObject({{"mesh", described(string, "A key of meshes, in place of the mesh's own keys.")},
                                    {"materials", described(slotList, "One for each slot.")}})),
         placeMesh});
    types.push_back({"model",
                     jsonObject({{"file", described(string, "A model file, such as OBJ, glTF or FBX.")},
                                 {"scene", modelSceneSchema()},
                                 {"parts", partOverridesSchema()},
                                 {"variant", described(string, "One of a glTF file's material variants.")},
                                 {"clip", described(anySchema({string, typeSchema("integer")}),
                                                    "One of the model's clips, which poses it.")},
                                 {"time", described(typeSchema("number"),
                                                    "In that clip, in seconds. Past its end, it starts again.")},
                                 {"materials", described(anySchema({slotList, mapSchema(materialUseSchema())}),
                                                         "Replaces the file's materials, by slot or by name.")}}),
                     placeModelFile});
    types.push_back(
        {"scene",
         jsonObject({{"file", described(string, "A scene in any format, whose objects and lights are added.")},
                     {"origin", described(vector().schema, "Subtracted from a native file's coordinates, in doubles.")},
                     {"overrides",
                      described(closedSchema(jsonObject({{"objects", changes}, {"lights", changes}})),
                                "Keys to change, or null to leave it out, by the number of an object or a light.")}}),
         [](const JsonNode& node, Node group, const Placing& placing, Reading& reading) {
             group.shape = Group{};
             placeNode(std::move(group), placing, node, reading);
             placeScene(node, placing, reading);
         }});
    types.push_back(
        {"group",
         jsonObject({{"objects", described(listSchema(referenceSchema("object")),
                                           "They take its transform, and its material unless they have one.")}}),
         [](const JsonNode& node, Node group, Placing placing, Reading& reading) {
             group.shape = Group{};
             placeNode(std::move(group), placing, node, reading);
             ++placing.depth;
             for (const JsonNode& item : node.at("objects").items()) placeAny(item, placing, reading);
         }});
    for (ObjectType& type : types) {
        type.keyTexts = type.properties.getMemberNames();
        std::ranges::move(commonProperties().getMemberNames(), std::back_inserter(type.keyTexts));
        type.keyTexts.emplace_back("type");
        type.keys.assign(type.keyTexts.begin(), type.keyTexts.end());
    }
    return types;
}

const std::vector<ObjectType>& objectTypes() {
    static const std::vector<ObjectType> types = makeObjectTypes();
    return types;
}

std::vector<std::string_view> objectTypeNames() {
    std::vector<std::string_view> names;
    for (const ObjectType& type : objectTypes()) names.push_back(type.name);
    return names;
}

void placeAny(const JsonNode& node, const Placing& outer, Reading& reading) {
    static const std::vector<std::string_view> names = objectTypeNames();
    const ObjectType& type = objectTypes()[readChoice(node.at("type"), names)];
    node.warnOfUnknownKeys(type.keys, reading.unknownKeys);
    Node object;
    commonRecord().readOwnKeys(node, object, reading);
    Placing placing{combined(outer.world, object.transform), outer.material, outer.depth};
    if (const auto material = node.find("material")) placing.material = readMaterialUse(*material, reading);
    type.place(node, std::move(object), placing, reading);
}

void writeModelUse(const ModelUse& use, Json::Value& json, Writing& writing) {
    const bool inFile = !use.model->file.empty();
    addMember(json, "type", inFile ? "model" : "mesh");
    addMember(json, inFile ? "file" : "mesh",
              inFile ? writing.fileName(use.model->file) : writing.meshKeys.at(use.model.get()));
    if (!use.model->scene.empty()) addMember(json, "scene", use.model->scene);
    if (use.variant > 0 || (writing.withDefaults && !use.model->variants.empty())) {
        addMember(json, "variant", use.model->variants[use.variant].name);
    }
    if (use.clip) {
        addMember(json, "clip", *use.clip);
        addMember(json, "time", use.seconds);
    }
    Json::Value slots;
    for (const std::uint32_t material : use.materials) slots.append(writing.materialKeys.at(material));
    addMember(json, "materials", std::move(slots));
    if (inFile) addMember(json, "parts", writePartOverrides(use, writing));
}

void writeShape(const Shape& shape, Json::Value& json, Writing& writing) {
    const Cone* const cone = std::get_if<Cone>(&shape);
    const bool isCylinder = cone != nullptr && cone->baseRadius == cone->apexRadius;
    for (const ShapeType& type : shapeTypes()) {
        if (isCylinder && type.name == "cone") continue;
        if (!type.write(shape, json, writing)) continue;
        addMember(json, "type", jsonText(type.name));
        return;
    }
}

}  // namespace

void overrideObject(const JsonNode& node, Node& object, Reading& reading) {
    commonRecord().readOwnKeys(node, object, reading);
    ModelUse* const use = std::get_if<ModelUse>(&object.shape);
    if (const auto material = node.find("material")) {
        object.material = readMaterialUse(*material, reading);
        if (use) use->materials.clear();
    }
    if (use) readModelKeys(node, *use, reading);
    if (const auto slots = use ? node.find("materials") : std::nullopt) {
        use->materials.resize(use->model->slotCount, object.material);
        overrideSlots(*slots, *use, use->model->file, reading);
    }
    const auto shape = std::ranges::find_if(
        shapeTypes(), [&](const ShapeType& type) { return type.change(node, object.shape, reading); });
    const std::string_view name = shape == shapeTypes().end() ? "model" : shape->name;
    node.warnOfUnknownKeys(std::ranges::find(objectTypes(), name, &ObjectType::name)->keys, reading.unknownKeys);
}

void addObjects(const JsonNode& node, Reading& reading) {
    placeAny(node, {}, reading);
}

Json::Value writeObject(const Node& object, Writing& writing) {
    Json::Value json(Json::objectValue);
    const ModelUse* const use = std::get_if<ModelUse>(&object.shape);
    if (use != nullptr) {
        writeModelUse(*use, json, writing);
    } else if (object.isGroup()) {
        addMember(json, "type", "group");
    } else {
        writeShape(object.shape, json, writing);
    }
    if (!object.isGroup() && (use == nullptr || use->materials.empty() || object.material != 0)) {
        addMember(json, "material", writing.materialKeys.at(object.material));
    }
    json = commonRecord().write(object, writing, {}, std::move(json));
    json["type"].setOffsetStart(-2);
    if (json.isMember("name")) json["name"].setOffsetStart(-1);
    return json;
}

Json::Value objectSchema() {
    Json::Value cases(Json::arrayValue);
    for (const ObjectType& type : objectTypes()) {
        const Json::Value isType =
            jsonObject({{"properties", jsonObject({{"type", jsonObject({{"const", jsonText(type.name)}})}})}});
        cases.append(jsonObject({{"if", isType}, {"then", jsonObject({{"properties", type.properties}})}}));
    }
    Json::Value properties = commonProperties();
    addMember(properties, "type", described(choiceSchema(objectTypeNames()), "What it is."));
    return jsonObject({{"type", "object"},
                       {"required", jsonList({"type"})},
                       {"properties", properties},
                       {"allOf", cases},
                       {"unevaluatedProperties", false}});
}

}  // namespace raywalk::native
