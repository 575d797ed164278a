#include "formats/ply/fields.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

namespace raywalk::ply {
namespace {

Field fieldOf(const Property& property) {
    using Name = std::pair<std::string_view, Field>;
    constexpr auto kNames = std::to_array<Name>({
        {"x", X},
        {"y", Y},
        {"z", Z},
        {"nx", NormalX},
        {"ny", NormalY},
        {"nz", NormalZ},
        {"normal_x", NormalX},
        {"normal_y", NormalY},
        {"normal_z", NormalZ},
        {"s", U},
        {"t", V},
        {"u", U},
        {"v", V},
        {"texture_u", U},
        {"texture_v", V},
        {"texture_s", U},
        {"texture_t", V},
        {"red", Red},
        {"green", Green},
        {"blue", Blue},
        {"r", Red},
        {"g", Green},
        {"b", Blue},
        {"diffuse_red", Red},
        {"diffuse_green", Green},
        {"diffuse_blue", Blue},
    });
    const auto* found = std::ranges::find(kNames, property.name, &Name::first);
    return found == kNames.end() || property.lengthType ? Unused : found->second;
}

}  // namespace

std::vector<Field> fieldsOf(const Element& element) {
    std::vector<Field> fields;
    fields.reserve(element.properties.size());
    for (const Property& property : element.properties) fields.push_back(fieldOf(property));
    return fields;
}

bool hasAll(std::span<const Field> fields, std::initializer_list<Field> wanted) {
    return std::ranges::all_of(wanted, [&](Field field) { return std::ranges::count(fields, field) > 0; });
}

void failUnusable(const Values& values, double value, std::size_t line) {
    values.failAt(line, fmt::format("found {:g}; expected a finite number within {:g}", value, limits::kCoordinate));
}

}  // namespace raywalk::ply
