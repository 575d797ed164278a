#include "formats/native/schema.h"

#include "formats/native/fields.h"
#include "formats/native/print.h"
#include "formats/native/values.h"

namespace raywalk {
namespace native {
namespace {

Json::Value schemaDefinitions() {
    Json::Value definitions = valueDefinitions();
    addMember(
        definitions, "numbers",
        anySchema({typeSchema("string"), listSchema(anySchema({typeSchema("number"), referenceSchema("numbers")}))}));
    addMember(definitions, "image", imageSchema());
    addMember(definitions, "material", materialCodec().schema);
    addMember(definitions, "object", objectSchema());
    return definitions;
}

Json::Value rootSchema() {
    Json::Value properties = sceneRecord().properties(jsonObject({
        {"raywalk", described(jsonObject({{"const", kFormatVersion}}),
                              "Marks the file as a scene, and gives the format's version.")},
        {"$schema", described(typeSchema("string"), "Tells an editor where this schema is.")},
    }));
    addMember(properties, "materials",
              described(mapSchema(referenceSchema("material")), "By the keys that objects use."));
    addMember(properties, "material_overrides",
              described(listSchema(closedSchema(materialRecord().properties(foreignMaterialProperties()))),
                        "Changes single keys of the materials of models and included scenes."));
    addMember(properties, "objects", described(listSchema(referenceSchema("object")), "What there is to see."));
    addMember(properties, "meshes",
              described(mapSchema(closedSchema(meshProperties())), "Triangles that objects share, by their keys."));
    return jsonObject({{"$schema", "https://json-schema.org/draft/2020-12/schema"},
                       {"title", "A raywalk scene"},
                       {"type", "object"},
                       {"required", jsonList({"raywalk"})},
                       {"additionalProperties", false},
                       {"properties", properties},
                       {"$defs", schemaDefinitions()}});
}

}  // namespace
}  // namespace native

std::string nativeSchema() {
    std::string text;
    native::Block root(text, '{');
    root.addMembers(native::rootSchema());
    root.close();
    return text + '\n';
}

}  // namespace raywalk
