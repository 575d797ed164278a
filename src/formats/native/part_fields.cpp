#include <unordered_map>

#include <fmt/core.h>

#include "formats/native/fields.h"
#include "formats/native/values.h"
#include "formats/text/text_reader.h"
#include "scene/graph/part_tree.h"

namespace raywalk::native {
namespace {

const Record<PartOverride>& partRecord() {
    static const Codec<std::uint32_t> material{
        [](const JsonNode& node, std::uint32_t& value, Reading& reading) { value = readMaterialUse(node, reading); },
        [](std::uint32_t value, Writing& writing) {
            return writing.partMaterial ? writing.partMaterial(value) : Json::Value(writing.materialKeys.at(value));
        },
        materialUseSchema()};
    static const Record<PartOverride> record =
        Record<PartOverride>{field("hidden", &PartOverride::hidden, flag(), "Leaves it out, with all below it.")}
            .flatten(&PartOverride::transform, transformRecord())
            .add(field("material", &PartOverride::material, optional(material), "Replaces its materials."));
    return record;
}

}  // namespace

void readPartOverrides(const JsonNode& object, ModelUse& use, Reading& reading) {
    const std::optional<JsonNode> parts = object.find("parts");
    if (!parts) return;
    const Model& model = *use.model;
    std::unordered_multimap<std::string_view, std::uint32_t> named;
    for (std::uint32_t node = 0; node < model.nodes.size(); ++node) named.emplace(model.nodes[node].name, node);
    for (const JsonNode& member : parts->members()) {
        const auto change = [&](std::uint32_t entry) {
            PartOverride edit = partOverride(use, entry);
            partRecord().read(member, edit, reading);
            setPartOverride(use, edit);
        };
        const std::string key(member.name());
        const std::optional<std::int64_t> number = parseInteger(key);
        if (number && std::uint64_t(*number) < model.nodes.size() + model.submeshes.size()) {
            change(std::uint32_t(*number));
            continue;
        }
        const auto [first, end] = named.equal_range(key);
        for (auto node = first; node != end; ++node) change(node->second);
        if (first == end)
            reading.loaded.warnings.push_back(
                located(member.where(), fmt::format("the model has no part {}", quote(key))));
    }
}

Json::Value writePartOverrides(const ModelUse& use, Writing& writing) {
    if (use.parts.empty()) return {};
    const std::vector<std::string> keys = PartTree(*use.model).keys();
    Json::Value parts(Json::objectValue);
    const bool withDefaults = std::exchange(writing.withDefaults, false);
    for (const PartOverride& edit : use.parts) addMember(parts, keys[edit.entry], partRecord().write(edit, writing));
    writing.withDefaults = withDefaults;
    return parts;
}

Json::Value partOverridesSchema() {
    return described(mapSchema(closedSchema(partRecord().properties())),
                     "Changes to the model's nodes, by name or number. Each turns and scales about its own origin.");
}

}  // namespace raywalk::native
